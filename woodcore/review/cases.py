"""The images that an anatomist is to review, in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.reviews import findings_of
from woodcore.evaluation.scoring import Confusion, Scoring
from woodcore.jobs.runs import Run
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Case:
    image: str
    taxon: str | None
    """Its name in the collection when the doubt arose."""
    label: str | None
    """That name at the rank under review."""
    rival: str | None = None
    """The wood to compare it with. By default, the model's likeliest other one."""


@dataclass(frozen=True)
class Docket:
    title: str
    run: str
    rank: str
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Tally:
    """Findings by cause."""

    mistakes: Counter[str]
    others: Counter[str]
    """On images that are not test mistakes, such as the audit's doubts."""
    waiting: int


def in_collection(workspace: Workspace, docket: Docket) -> Docket:
    """A run keeps images whose import has been undone, but nothing can be said of them."""
    with connect(workspace) as catalog:
        hashes = images.held_among(catalog, (case.image for case in docket.cases))
    return replace(docket, cases=tuple(case for case in docket.cases if case.image in hashes))


def of_mistakes(run: Run, scoring: Scoring) -> Docket:
    wrong = scoring.truth != scoring.predicted
    return _surest_first("Mistakes, the most confident first", run, scoring, wrong)


def of_cell(run: Run, scoring: Scoring, truth: str, predicted: str) -> Docket:
    title = f"{truth} " + ("named rightly" if truth == predicted else f"taken for {predicted}")
    return _surest_first(title, run, scoring, scoring.in_cell(truth, predicted))


def of_confusions(title: str, run: Run, scoring: Scoring, cells: Sequence[Confusion]) -> Docket:
    inside = np.any([scoring.in_cell(own.truth, own.predicted) for own in cells], 0)
    return _surest_first(title, run, scoring, inside)


def of_images(
    title: str, run: Run, rank: str, images: Sequence[Row], suggested: str | None = None
) -> Docket:
    """Any of the collection's, under today's names."""
    class_of = classes_of_taxa(run, rank)
    rival = class_of.get(suggested, suggested)
    cases = (
        Case(image["hash"], image["taxon"], class_of.get(image["taxon"], image["taxon"]), rival)
        for image in images
    )
    return Docket(title, run.name, rank, tuple(cases))


@lru_cache(maxsize=4)
def classes_of_taxa(run: Run, rank: str) -> dict[str | None, str]:
    """The run's name at `rank` for each taxon of its images. It may be a group's."""
    return {row.taxon: row.name_at(rank) for row in run.folder.manifest}


def tally(workspace: Workspace, mistakes: Docket) -> Tally:
    with connect(workspace) as catalog:
        found = findings_of(catalog, mistakes.run)
    own = Counter(found.pop(case.image) for case in mistakes.cases if case.image in found)
    return Tally(own, Counter(found.values()), len(mistakes.cases) - own.total())


def _surest_first(title: str, run: Run, scoring: Scoring, chosen: np.ndarray) -> Docket:
    names, rows = scoring.names, scoring.rows
    cases = (
        Case(rows[i].hash, rows[i].taxon, names[scoring.truth[i]], names[scoring.predicted[i]])
        for i in scoring.surest_first(chosen)
    )
    return Docket(title, run.name, scoring.rank, tuple(cases))
