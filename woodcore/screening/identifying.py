"""Running a model on pictures that are not in the collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from woodcore.collection.reader import pages_in, scale_in
from woodcore.collection.sources import SourceFile, page_of
from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.jobs.runs import Run
from woodcore.learning.evidence import Evidence
from woodcore.learning.features import one_image_per_core
from woodcore.learning.manifest import ManifestRow, one_per_specimen
from woodcore.learning.prediction import Prediction, Predictor
from woodcore.progress import Progress, silent
from woodcore.screening.answers import RETAKE, Answer, Rule, likeliest
from woodcore.screening.identifications import Candidate, Identification, Picture
from woodcore.screening.scales import OutOfScale, tiles_of

CANDIDATES = 3
REFERENCES = 3
MOST_OF_A_PIECE = 50


@dataclass(frozen=True)
class _Look:
    picture: Picture
    prediction: Prediction | None = None
    um_per_px: float | None = None
    counts: bool = False
    too_narrow: bool = False


class Identifier:
    """Slow to make and quick to use. Threads may share one."""

    def __init__(self, run: Run) -> None:
        self._settings = settings = run.folder.settings
        self._rule = Rule(settings.classes, settings.rank, run.folder.calibration.limits)
        self._predict = Predictor(run.folder)
        self._learnt = run.folder.learnt_rows
        self._learnt_labels = np.array(run.folder.labels_of(self._learnt))

    def identify(
        self,
        files: Sequence[SourceFile],
        progress: Progress = silent,
        *,
        um_per_px: float | None = None,
        piece: bool = False,
    ) -> list[Identification]:
        """One result for each file, or with `piece` one for them all."""
        look = partial(self._looks, um_per_px)
        if not piece:
            return one_image_per_core(
                lambda file: self._conclude(look(file)), files, "Identifying", progress
            )
        if len(files) > MOST_OF_A_PIECE:
            raise WoodcoreError(
                f"One piece can have up to {MOST_OF_A_PIECE} pictures, and these are "
                f"{len(files):,}. Choose only the pictures of that piece."
            )
        looks = one_image_per_core(look, files, "Identifying", progress)
        return [self._conclude([own for pages in looks for own in pages])] if files else []

    def _looks(self, um_per_px: float | None, file: SourceFile) -> list[_Look]:
        """The pages of one file show one piece."""
        try:
            pages = enumerate(pages_in(content := file.read()))
            return [
                self._look(file if page is content else page_of(file, index), page, um_per_px)
                for index, page in pages
            ]
        except UnreadableFile as error:
            return [_Look(Picture(file, False, f"Not read, because {error}."))]

    def _look(self, file: SourceFile, content: bytes, um_per_px: float | None) -> _Look:
        framing, fields = self._predict.model.features.framing, self._settings.fields_of_view
        scale = (um_per_px or scale_in(content)) if fields else None
        try:
            tiles = tiles_of(content, framing, scale, fields)
        except OutOfScale as error:
            picture = Picture(file, fault=f"Not used, because {error}.")
            return _Look(picture, self._predict(content), scale)
        each = [self._predict.of_pixels(tile) for tile in tiles.pixels]
        evidence = Evidence.pooled([own.evidence for own in each])
        alone = self._rule.decide(evidence)
        picture = Picture(file, fault=alone.reason if alone.doubt in RETAKE else None)
        return _Look(picture, Prediction(evidence, _nearest(each)), scale, True, tiles.too_narrow)

    def _conclude(self, looks: Sequence[_Look]) -> Identification:
        pictures = [look.picture for look in looks]
        counted = [look.prediction for look in looks if look.prediction and look.counts]
        seen = counted or [look.prediction for look in looks if look.prediction]
        if not seen:
            return Identification(pictures, [], Answer())
        answer, evidence = self._rule.decide_piece([own.evidence for own in seen])
        if answer.doubt in ("unfamiliar", "stranger") and any(look.too_narrow for look in looks):
            answer = Answer(doubt="narrow")
        chances, likeness = evidence.probabilities, _nearest(seen)
        top = [
            Candidate(
                self._settings.classes[i][self._settings.rank],
                float(chances[i]),
                self._references(i, likeness),
            )
            for i in likeliest(evidence, CANDIDATES)
        ]
        scale = next((look.um_per_px for look in looks if look.um_per_px), None)
        return Identification(pictures, top, answer if counted else Answer(), scale)

    def _references(self, label: int, likeness: np.ndarray) -> list[ManifestRow]:
        own = np.flatnonzero(self._learnt_labels == label)
        nearest_first = (self._learnt[index] for index in own[np.argsort(-likeness[own])])
        return one_per_specimen(nearest_first, REFERENCES)


def _nearest(predictions: Sequence[Prediction]) -> np.ndarray:
    return np.max([prediction.likeness for prediction in predictions], 0)
