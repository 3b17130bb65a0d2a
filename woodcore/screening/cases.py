"""Screening results that are kept. A case never changes: people can only add to it."""

from dataclasses import asdict, dataclass
from typing import Any

from woodcore import __version__
from woodcore.catalog import cases
from woodcore.catalog.connection import Row, connect
from woodcore.collection.arrivals import examine
from woodcore.collection.importing import store_originals
from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.evaluation.caveats import limits_in_the_field
from woodcore.screening.claims import VERDICTS
from woodcore.screening.screener import Screener, Screening
from woodcore.workspace import Workspace

REFERRAL, OPINION = "referral", "opinion"
LONGEST_REFERENCE, LONGEST_NOTE = 100, 600
_REFERENCES = 3


@dataclass(frozen=True)
class Case:
    number: int
    reference: str
    run: str
    result: dict[str, Any]
    """All that was shown, as it stood on the day."""
    person: str
    made: float
    notes: list[Row]
    """Referrals and opinions, oldest first."""

    @property
    def waits(self) -> bool:
        """For an anatomist."""
        return bool(self.notes) and self.notes[-1]["kind"] == REFERRAL

    @property
    def state(self) -> str:
        return "referred" if self.waits else "examined" if self.notes else "screened"

    @property
    def outcome(self) -> str:
        return VERDICTS.get(self.result["verdict"], "No claim")

    def as_json(self) -> dict[str, Any]:
        about = {name: own for name, own in vars(self).items() if name not in ("number", "result")}
        return {"case": self.number, "state": self.state} | about | self.result


def checked_reference(reference: str) -> str:
    if not 0 < len(tidy(reference)) <= LONGEST_REFERENCE:
        raise WoodcoreError(
            f"Give the case a reference of up to {LONGEST_REFERENCE} characters, such as the "
            "shipment's number."
        )
    return tidy(reference)


def open_case(screener: Screener, screening: Screening, reference: str) -> Case:
    """Saving the same screening under the same reference again gives the same case."""
    screener.workspace.require("screen")
    reference, found, run = checked_reference(reference), screening.identification, screener.run
    pictures = []
    for picture in found.pictures:
        if isinstance(pages := examine(picture.file), list):
            store_originals(screener.workspace, pages)
            kept = {"hash": pages[0].hash, "stored": pages[0].stored, "fault": picture.fault}
            pictures.append({"file": picture.file.path} | kept)
    if not pictures:
        raise WoodcoreError("A case needs at least one picture that can be read.")
    shown = screener.references(found.top[0], _REFERENCES) if found.answer.taxon else []
    result = screening.as_json() | {
        "headline": found.headline,
        "pictures": pictures,
        "references": list(map(asdict, shown)),
        "model": run.description,
        "limits": limits_in_the_field(run.folder),
        "synthetic": run.folder.settings.synthetic,
        "woodcore": __version__,
    }
    with connect(screener.workspace) as catalog:
        if not run.folder.path.exists():
            raise WoodcoreError(f"{run.title} has just been deleted. Identify the pictures again.")
        number = cases.add(catalog, reference, run.name, result)
    return find_case(screener.workspace, number)


def list_cases(workspace: Workspace) -> list[Case]:
    """Newest first."""
    with connect(workspace) as catalog:
        return [Case(**row) for row in cases.find(catalog)]


def find_case(workspace: Workspace, number: int) -> Case:
    with connect(workspace) as catalog:
        if found := cases.find(catalog, number):
            return Case(**found[0])
    raise WoodcoreError(f"There is no case {number}. `woodcore cases` lists them.")


def refer(workspace: Workspace, number: int, question: str = "") -> Case:
    return _add_note(workspace, number, REFERRAL, question)


def give_opinion(workspace: Workspace, number: int, opinion: str) -> Case:
    if not opinion.strip():
        raise WoodcoreError("The opinion is empty. Say what the wood is, or why that is unclear.")
    return _add_note(workspace, number, OPINION, opinion)


def _add_note(workspace: Workspace, number: int, kind: str, text: str) -> Case:
    workspace.require("screen")
    if len(text := tidy(text)) > LONGEST_NOTE:
        raise WoodcoreError(f"Shorten it to {LONGEST_NOTE} characters, to fit the printed page.")
    notes = find_case(workspace, number).notes
    if not notes or (notes[-1]["kind"], notes[-1]["text"]) != (kind, text):  # a double click
        with connect(workspace) as catalog:
            cases.add_note(catalog, number, kind, text)
    return find_case(workspace, number)
