"""What a run's model says of the collection's images. What it has said once needs no model."""

import io
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np

from woodcore.explain.deletion import Deletion, score_by_deletion
from woodcore.explain.heat import Heat
from woodcore.explain.questions import Question
from woodcore.files import cache, cached_json, digest_of
from woodcore.jobs.runs import Run
from woodcore.learning.framing import Box
from woodcore.learning.originals import Original, from_original
from woodcore.loading import loading_library
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

if TYPE_CHECKING:
    from woodcore.explain.explainer import Explainer, Look

# Raise it when a map, or a figure taken from one, may change.
VERSION = 1
_NEAREST_OF_A_CLASS = 12


@dataclass(frozen=True)
class Opinion:
    probabilities: list[float]
    nearest: list[int]
    """The first few learnt images of each class, the most similar first."""


class Witness:
    """Threads may share one."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run = workspace, run
        self._loading = threading.Lock()
        self._explainer: Explainer | None = None

    def explainer(self, progress: Progress = silent) -> Explainer:
        if self._explainer is None:
            progress("Loading the model", 0, 1)
        with self._loading:
            with loading_library:  # a cached map needs no torch
                from woodcore.explain.explainer import Explainer

            self._explainer = self._explainer or Explainer(self.run.folder, self.workspace.images)
            return self._explainer

    def look(self, image: Original, progress: Progress = silent) -> Look:
        return from_original(self.explainer(progress).look, self.workspace.images, image)

    def opinion(self, image: Original, progress: Progress = silent) -> Opinion:
        def form() -> dict[str, Any]:
            look, folder = self.look(image, progress), self.run.folder
            labels, nearest = folder.labels_of(folder.learnt_rows), []
            room = [_NEAREST_OF_A_CLASS] * len(folder.settings.classes)
            for place in look.nearest.tolist():
                room[labels[place]] -= 1
                nearest += [place] * (room[labels[place]] >= 0)
            return {"probabilities": look.probabilities.tolist(), "nearest": nearest}

        return Opinion(**self.remembered(image, "opinion", form))

    def heat(self, image: Original, question: Question, progress: Progress = silent) -> Heat:
        file = self.file(image, question).with_suffix(".npz")
        with suppress(FileNotFoundError, EOFError, BadZipFile, ValueError), np.load(file) as saved:
            *place, width, height = saved["frame"].tolist()
            return Heat(saved["cells"].astype(np.float32), Box(*place), width, height)
        heat = self.explainer(progress).heat(self.look(image), question)
        frame, stream = [*heat.place, heat.width, heat.height], io.BytesIO()
        np.savez(stream, cells=heat.cells.astype(np.float16), frame=frame)
        cache(file, stream.getvalue())
        return heat

    def deletion(
        self, image: Original, question: Question, progress: Progress = silent
    ) -> Deletion:
        def score() -> dict[str, Any]:
            judge = partial(self.explainer(progress).confidence, question)
            cells = self.heat(image, question).cells
            return vars(score_by_deletion(judge, self.look(image).sight, cells, progress))

        return Deletion(**self.remembered(image, ("deletion", question), score))

    def remembered(self, image: Original, asked: object, answer: Callable[[], Any]) -> Any:
        return cached_json(self.file(image, asked), answer)

    def file(self, image: Original, asked: object) -> Path:
        digest = digest_of((VERSION, self.run.folder.settings.created, asked))
        return self.workspace.run_cache(self.run.name) / f"{image.hash}-{digest}.json"
