"""A run's cues against hand-lens features: weighing them in each of the collection's images."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from woodcore.anatomy.layer import VERSION
from woodcore.annotation.layers import corrected, found_layer
from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Row, connect
from woodcore.evaluation.scoring import Scoring
from woodcore.explain.cues import Cue, Polygon, weigh_cues
from woodcore.explain.methods import find_method
from woodcore.explain.questions import Question
from woodcore.jobs.runs import Run
from woodcore.learning.originals import Original
from woodcore.loading import loading_library
from woodcore.progress import Progress, silent
from woodcore.review.cases import classes_of_taxa
from woodcore.review.witness import Witness
from woodcore.vocabulary import ARTIFACTS
from woodcore.workspace import Workspace

ARTIFACT = "artifacts"


@dataclass(frozen=True)
class Subject:
    """An image, and what people have drawn on it."""

    image: Row
    regions: dict[str, Any]
    corrections: dict[str, Any]

    @property
    def original(self) -> Original:
        return Original.of(self.image)

    @property
    def artifacts(self) -> list[str]:
        return sorted({own["label"] for own in self.regions.values()} & set(ARTIFACTS))


@dataclass(frozen=True)
class Weighing:
    subject: Subject
    answer: str
    """The model's, whose map and odds the cues are of."""
    cues: dict[str, Cue]


def subjects_of(workspace: Workspace, hashes: Iterable[str], *, and_drawn: bool) -> list[Subject]:
    """`and_drawn` adds every image that has a region."""
    with connect(workspace) as catalog:
        regions, corrections = (decisions.present(catalog, kind) for kind in ("region", "layer"))
        found = images.with_hashes(catalog, {*hashes, *(regions if and_drawn else ())})
    found.sort(key=lambda image: image["hash"])
    return [Subject(own, regions[own["hash"]], corrections[own["hash"]]) for own in found]


def subjects_by_wood(workspace: Workspace, run: Run, scoring: Scoring) -> dict[str, list[Subject]]:
    """The test images and those with a region, of the run's woods, under today's names."""
    class_of = classes_of_taxa(run, scoring.rank)
    by_wood: dict[str, list[Subject]] = {name: [] for name in scoring.names}
    for subject in subjects_of(workspace, (row.hash for row in scoring.rows), and_drawn=True):
        by_wood.get(class_of.get(subject.image["taxon"], ""), []).append(subject)
    return {name: own for name, own in by_wood.items() if own}


def is_weighed(witness: Witness, subject: Subject, method: str | None = None) -> bool:
    return witness.file(subject.original, _asked(witness, subject, method)).exists()


def weigh(
    witness: Witness, subject: Subject, method: str | None = None, progress: Progress = silent
) -> Weighing:
    settings, image = witness.run.folder.settings, subject.original

    def measure() -> dict[str, Any]:
        explainer, look = witness.explainer(progress), witness.look(image)
        answer = int(np.argmax(look.probabilities))
        question = Question(find_method(settings.recipe, method), (answer,))
        progress("Painting out each kind of region", 0, 1)
        cues = weigh_cues(
            partial(explainer.confidence, question),
            look.sight,
            explainer.heat(look, question).cells,
            _polygons(witness.workspace, subject),
        )
        return {"answer": answer, "cues": {kind: vars(cue) for kind, cue in cues.items()}}

    saved = witness.remembered(image, _asked(witness, subject, method), measure)
    cues = {kind: Cue(**cue) for kind, cue in saved["cues"].items()}
    return Weighing(subject, settings.labels[saved["answer"]], cues)


def weigh_all(
    witness: Witness, subjects: Sequence[Subject], progress: Progress = silent
) -> list[Weighing]:
    """Each image's result is kept, so it goes on from where it was stopped."""
    if all(is_weighed(witness, subject) for subject in subjects):
        return [weigh(witness, subject) for subject in subjects]
    witness.explainer(progress)
    with loading_library:  # cached results need no torch
        from woodcore.learning.features import one_image_per_core

    return one_image_per_core(partial(weigh, witness), subjects, "Weighing the cues", progress)


def _asked(witness: Witness, subject: Subject, method: str | None) -> object:
    chosen = find_method(witness.run.folder.settings.recipe, method)
    return "cues", chosen, VERSION, subject.regions, subject.corrections


def _polygons(workspace: Workspace, subject: Subject) -> dict[str, list[Polygon]]:
    layer = corrected(found_layer(workspace, subject.image), subject.corrections)
    kinds: dict[str, list[Polygon]] = {"vessels": list(layer.vessels or [])}
    for region in subject.regions.values():
        points = region["points"]
        if region["shape"] == "box":
            (left, top), (right, bottom) = points
            points = [(left, top), (right, top), (right, bottom), (left, bottom)]
        kind = ARTIFACT if region["label"] in ARTIFACTS else region["label"]
        kinds.setdefault(kind, []).append(points)
    return kinds
