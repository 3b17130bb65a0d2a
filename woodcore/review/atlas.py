"""The collection on a plane, where images lie close if a run's network finds them alike."""

from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.files import cached_json, digest_of
from woodcore.jobs.runs import Run
from woodcore.learning.originals import Original
from woodcore.loading import loading_library
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

MOST_POINTS = 5000
_FEWEST_POINTS = 4
_COMPONENTS = 50


@dataclass(frozen=True)
class Atlas:
    workspace: Workspace
    run: Run
    images: list[Row]
    total: int

    @classmethod
    def of(cls, workspace: Workspace, run: Run) -> Atlas:
        """A large collection is sampled: the run's mistakes first, then each wood in turn."""
        with connect(workspace) as catalog:
            every = sorted(images.find(catalog), key=lambda image: image["hash"])
        if len(every) <= MOST_POINTS:
            return cls(workspace, run, every, len(every))
        scoring, piles = evaluate(run).at(), dict[object, list[Row]]()
        wrong = {scoring.rows[i].hash for i in np.flatnonzero(scoring.truth != scoring.predicted)}
        for image in every:
            pile = "wrong" if image["hash"] in wrong else (image["taxon"], image["source"])
            piles.setdefault(pile, []).append(image)
        first = piles.pop("wrong", [])[: MOST_POINTS // 2]
        in_turn = filter(None, chain.from_iterable(zip_longest(*piles.values())))
        return cls(workspace, run, list(islice(chain(first, in_turn), MOST_POINTS)), len(every))

    @property
    def file(self) -> Path:
        digest = digest_of(
            [self.run.folder.settings.created, *(own["hash"] for own in self.images)]
        )
        return self.workspace.run_cache(self.run.name) / f"atlas-{digest}.json"

    def points(self, progress: Progress = silent) -> np.ndarray:
        if len(self.images) < _FEWEST_POINTS:
            raise WoodcoreError(f"A map needs at least {_FEWEST_POINTS} images. Import more.")
        return np.array(cached_json(self.file, lambda: self._lay_out(progress).round(3).tolist()))

    def _lay_out(self, progress: Progress) -> np.ndarray:
        progress("Loading the model", 0, 1)
        with loading_library:  # a map that is drawn needs neither these nor torch
            from sklearn.decomposition import PCA
            from sklearn.manifold import TSNE

            from woodcore.learning.prediction import directions_of

        originals = [Original.of(image) for image in self.images]
        workspace, count = self.workspace, len(originals)
        features = directions_of(
            self.run.folder, originals, workspace.images, workspace.cache, progress
        )
        progress("Laying out the map", 0, 1)
        reduced = PCA(min(_COMPONENTS, *features.shape), random_state=0).fit_transform(features)
        tsne = TSNE(perplexity=min(30, (count - 1) / 3), max_iter=500, random_state=0)
        return tsne.fit_transform(reduced).astype(float)
