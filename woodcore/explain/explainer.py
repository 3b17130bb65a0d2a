"""A run's model, loaded to be asked why."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from woodcore.collection.reader import inspect_image
from woodcore.errors import WoodcoreError
from woodcore.explain.attention import attention_map
from woodcore.explain.cams import class_activation
from woodcore.explain.heat import Heat
from woodcore.explain.questions import Question
from woodcore.explain.sight import Confidence, Sight
from woodcore.explain.tracing import Cells, Tracer
from woodcore.learning.originals import from_original
from woodcore.learning.prediction import Predictor
from woodcore.learning.run_folder import RunFolder

RIVALS = 3


@dataclass(frozen=True)
class Look:
    """One image, and what the model makes of it."""

    sight: Sight
    probabilities: np.ndarray
    nearest: np.ndarray
    """The places of the run's learnt images, the most similar first, without the image itself."""


class Explainer:
    """Slow to make and quick to use. Threads may share one."""

    def __init__(self, folder: RunFolder, images: Path) -> None:
        self._predictor = Predictor(folder)
        self._tracer, self._images = Tracer(self._predictor.model), images
        self._learnt = folder.learnt_rows
        self._labels = np.array(folder.labels_of(self._learnt))
        self._hashes = np.array([row.hash for row in self._learnt])
        self.look = lru_cache(2)(self._look)
        self._cells = lru_cache(4 * RIVALS)(self._cells_of_learnt)

    def heat(self, look: Look, question: Question) -> Heat:
        method, sight = question.method, look.sight
        rivals = self._rivals(look, question) if method.baseline == "rivals" else []
        trace = self._tracer.trace(sight, rivals)
        if method.cam:
            cells = class_activation(self._tracer, trace, question)
        else:
            cells = attention_map(self._tracer, trace, rollout=method.name == "rollout")
        return Heat(cells / (np.nanmax(cells) or 1), sight.place, *sight.size)

    def confidence(self, question: Question, sight: Sight) -> Confidence:
        # The maps are of the first head.
        scores = self._predictor.of_pixels(sight.pixels, guessing=False).evidence.log_probabilities
        own, others = question.sides(np.arange(len(scores)))
        log_odds = logsumexp(scores[own]) - logsumexp(scores[others])
        return Confidence(float(log_odds), bool(own[scores.argmax()]))

    def _look(self, content: bytes) -> Look:
        sight = self._sight(content)
        prediction = self._predictor.of_pixels(sight.pixels)
        nearest = np.argsort(-prediction.likeness)
        others = self._hashes[nearest] != hashlib.sha256(content).hexdigest()
        return Look(sight, prediction.probabilities, nearest[others])

    def _sight(self, content: bytes) -> Sight:
        facts, framing = inspect_image(content), self._predictor.model.features.framing
        return Sight(framing, framing.decode(content), (facts.width, facts.height))

    def _rivals(self, look: Look, question: Question) -> list[Cells]:
        """The most similar learnt images of other woods."""
        (_, others), found = question.sides(self._labels[look.nearest]), []
        for place in look.nearest[others].tolist():
            with suppress(WoodcoreError):  # the next one stands in for a lost original
                found.append(self._cells(place))
            if len(found) == RIVALS:
                break
        if not found:
            raise WoodcoreError(
                f"{question.method.title} needs a training image of the other wood, and none can "
                "be read. Choose another method."
            )
        return found

    def _cells_of_learnt(self, place: int) -> Cells:
        sight = from_original(self._sight, self._images, self._learnt[place])
        return self._tracer.cells_to_match(sight)
