"""A run's report for a manager: the summary first, and then what it rests on."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from woodcore.evaluation.caveats import one_source_notes
from woodcore.evaluation.intervals import Share
from woodcore.evaluation.results import evaluate
from woodcore.jobs.retraining import changes_since
from woodcore.jobs.runs import Run
from woodcore.reports.accuracy import accuracy_section
from woodcore.reports.advice import Step, next_steps
from woodcore.reports.confidence import confidence_section
from woodcore.reports.listings import Crossings, crossings
from woodcore.reports.parts import Section, Table
from woodcore.reports.readiness import (
    GENUS_ONLY,
    NOT_READY,
    READY,
    RULE,
    UNTESTED,
    Readiness,
    readiness,
)
from woodcore.reports.work import Work
from woodcore.screening.cites import CitesTable
from woodcore.screening.screener import Screener
from woodcore.screening.trial import CLAIM_TITLES, Trial, answer_titles
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace

_ESCAPES = "A CITES-listed wood passes as an unlisted one"
_SNARED = "An unlisted wood is taken for a listed one"
_STANDINGS = {
    "listed": "Listed",
    "by origin": "By origin",
    "unlisted": "No listing",
    "unknown": "Unknown",
}


@dataclass(frozen=True)
class Report:
    run: Run
    made: float
    trial: Trial
    qualifications: list[str]
    headline: dict[str, Share | None]
    woods: dict[str, list[str]]
    """By readiness."""
    crossings: Crossings
    steps: list[Step]
    sections: list[Section]

    @cached_property
    def unnumbered(self) -> bool:
        return any(row.provisional for row in self.trial.rows)

    @property
    def risks(self) -> dict[str, Share | None]:
        cites, claims = self.crossings, self.trial.claim_shares
        return {
            _ESCAPES: cites.listed_as_unlisted,
            _SNARED: cites.unlisted_as_listed,
            **{CLAIM_TITLES[key]: claims[key] for key in ("false_alarms", "missed_substitutions")},
        }

    @property
    def tables(self) -> list[Table]:
        steps = Table("What to do next", [{"Step": s.action, "Why": s.why} for s in self.steps])
        limits = Table("Read first", [{"Qualification": words} for words in self.qualifications])
        every = [limits, steps, *(table for section in self.sections for table in section.tables)]
        return [table for table in every if table.rows]


def build_report(workspace: Workspace, run: Run) -> Report:
    evaluation, screener = evaluate(run), Screener(workspace, run)
    trial, work, settings = Trial(evaluation), Work.in_(workspace, evaluation), run.folder.settings
    woods, cites, changes = (
        readiness(trial),
        crossings(trial, screener),
        changes_since(workspace, run),
    )
    titles = answer_titles(settings.rank)
    headline = {titles[key]: share for key, share in trial.answer_shares().items() if key in titles}
    states = (READY, *[GENUS_ONLY] * (settings.rank == "species"), NOT_READY, UNTESTED)
    return Report(
        run=run,
        made=time.time(),
        trial=trial,
        qualifications=[
            *[SYNTHETIC_NOTICE] * settings.synthetic,
            *evaluation.caveats,
            *one_source_notes(run.folder),
            *filter(None, [changes]),
        ],
        headline=headline,
        woods={state: [own.wood for own in woods if own.state == state] for state in states},
        crossings=cites,
        steps=list(next_steps(run.folder, woods, cites, work, bool(changes))),
        sections=[
            _readiness_section(woods, cites),
            _screening_section(trial, headline, cites, screener.cites),
            accuracy_section(workspace, evaluation),
            confidence_section(trial),
            work.section(),
        ],
    )


def _readiness_section(woods: Sequence[Readiness], cites: Crossings) -> Section:
    table = Table(
        "Readiness of each wood",
        [
            {
                "Wood": own.wood,
                "State": own.state,
                "CITES": _STANDINGS[cites.standings[own.wood]],
                "Got its name": own.right,
                "Remark": own.why,
            }
            for own in woods
        ],
    )
    return Section("Each wood", [RULE], tables=[table])


def _screening_section(
    trial: Trial, headline: dict[str, Share | None], cites: Crossings, table: CitesTable
) -> Section:
    answers = Table("Answers", [{"Answer": name, "Share": own} for name, own in headline.items()])
    claims = Table(
        "Claims",
        [{"Verdict": CLAIM_TITLES[key], "Share": own} for key, own in trial.claim_shares.items()],
        "Each test image was claimed under its own name, and then under that of the wood that it "
        "most resembles. The rest were inconclusive. A substitute that the model has never learnt "
        "is not tested here.",
    )
    mistakes = {
        _ESCAPES: cites.listed_as_unlisted,
        _SNARED: cites.unlisted_as_listed,
        "A wood listed from everywhere passes as one listed by origin": cites.listed_as_by_origin,
    }
    note = (
        f"By {table.title}. A wood that is listed by origin counts as listed, since a picture does "
        "not show where it grew."
    )
    if unknown := [wood for wood, own in cites.standings.items() if own == "unknown"]:
        note += (
            f" Left out, for want of a genus, {counted(len(unknown), 'wood')}: {listed(unknown)}."
        )
    listings = Table("CITES", [{"Mistake": k, "Share": own} for k, own in mistakes.items()], note)
    return Section("Screening", tables=[listings, claims, answers])
