"""An identification with its verdict on a claim and its CITES listings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Row, connect
from woodcore.collection.names import tidy
from woodcore.curation.marking import archetypes_of_classes
from woodcore.jobs.runs import Run
from woodcore.screening.cites import table_in
from woodcore.screening.claims import Claim, Judge, Verdict
from woodcore.screening.identifications import Candidate, Identification
from woodcore.screening.meanings import is_common
from woodcore.workspace import Workspace

SCREENING_ONLY = (
    "This is a screening result. It can give cause for a closer look, and is not a forensic "
    "identification."
)
SCALE_UNUSED = (
    "The scale was not used, since the model's own images have none. Set theirs, and train again."
)


@dataclass(frozen=True)
class Reference:
    stored: str
    taxon: str
    caption: str


@dataclass(frozen=True)
class Screening:
    identification: Identification
    claim: Claim | None
    verdict: Verdict | None
    cites: list[str]
    """Of the answer and the claim, never of a refused guess."""

    def as_json(self) -> dict[str, Any]:
        return self.identification.as_json() | {
            "claim": self.claim and self.claim.text,
            "verdict": self.verdict and self.verdict.name,
            "verdict_reason": self.verdict and self.verdict.why,
            "cites": self.cites,
        }


class Screener:
    """A run, with the workspace's names and listings as they are now."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run = workspace, run
        other_names: dict[str, list[str]] = {}
        with connect(workspace) as catalog:
            genera, families = images.genera(catalog), images.families(catalog)
            for taxon, names in decisions.present(catalog, "alias").items():
                for name in names:
                    other_names.setdefault(name, []).append(taxon)
            self.cites = table_in(catalog)
        self.judge = Judge(run.folder, {genus: families[genus] for genus in genera}, other_names)

    def claim(self, text: str | None) -> Claim | None:
        return self.judge.claim(text) if text and tidy(text) else None

    def screen(self, identification: Identification, claim: Claim | None = None) -> Screening:
        answer = identification.answer
        woods = self.judge.woods(answer.taxon, answer.rank)
        woods += [wood for wood in (claim.woods if claim else []) if not is_common(wood)]
        verdict = self.judge.verdict(claim, answer) if claim else None
        return Screening(identification, claim, verdict, self.cites.sentences(woods))

    def references(self, candidate: Candidate, most: int) -> list[Reference]:
        """Its archetypes, and then its learnt images that are most like the picture."""
        chosen = {
            image["stored"]: " ".join(filter(None, ("Archetype", image["accession"])))
            for image in self._archetypes.get(candidate.taxon, [])
        }
        for row in candidate.references:
            chosen.setdefault(row.stored, "Similar" + f", {row.specimen}" * (not row.provisional))
        every = [Reference(stored, candidate.taxon, caption) for stored, caption in chosen.items()]
        return every[:most]

    @cached_property
    def _archetypes(self) -> dict[str, list[Row]]:
        folder = self.run.folder
        return archetypes_of_classes(self.workspace, folder.manifest, folder.settings.rank)
