"""The likeliest woods for pictures that are not in the collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from woodcore.collection.sources import SourceFile
from woodcore.errors import UnreadableFile
from woodcore.jobs.runs import Run
from woodcore.learning.features import one_image_per_core
from woodcore.learning.manifest import ManifestRow, one_per_specimen
from woodcore.learning.prediction import Predictor
from woodcore.progress import Progress, silent
from woodcore.screening.answers import Answer, decide

CANDIDATES = 3
REFERENCES = 3


@dataclass(frozen=True)
class Candidate:
    taxon: str
    probability: float
    references: list[ManifestRow]
    """The taxon's learnt images that are most like the picture, each of another specimen."""


@dataclass(frozen=True)
class Identification:
    file: str
    top: list[Candidate]
    """Empty if the file could not be read."""
    answer: Answer

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "top": [{"taxon": c.taxon, "probability": c.probability} for c in self.top],
            "answer": self.answer.taxon,
            "reason": self.answer.reason,
            "verdict": None,
        }


class Identifier:
    """Slow to make and quick to use. Threads may share one."""

    def __init__(self, run: Run) -> None:
        self._folder = run.folder
        self._predict = Predictor(run.folder)
        self._learnt = run.folder.learnt_rows
        self._learnt_labels = np.array([row.label for row in self._learnt])

    def identify(
        self, files: Sequence[SourceFile], progress: Progress = silent
    ) -> list[Identification]:
        return one_image_per_core(self._identify, files, "Identifying", progress)

    def _identify(self, file: SourceFile) -> Identification:
        try:
            prediction = self._predict(file.read())
        except UnreadableFile as error:
            return Identification(file.path, [], Answer(None, f"Not read, because {error}."))
        settings, chances = self._folder.settings, prediction.probabilities
        labels = settings.labels
        top = [
            Candidate(
                labels[i], float(chances[i]), self._references(labels[i], prediction.likeness)
            )
            for i in np.argsort(-chances, kind="stable")[:CANDIDATES]
        ]
        nearest, familiar_from = prediction.likeness.max(), self._folder.calibration.familiar_from
        return Identification(file.path, top, decide(chances, nearest, settings, familiar_from))

    def _references(self, label: str, likeness: np.ndarray) -> list[ManifestRow]:
        own = np.flatnonzero(self._learnt_labels == label)
        nearest_first = (self._learnt[index] for index in own[np.argsort(-likeness[own])])
        return one_per_specimen(nearest_first, REFERENCES)
