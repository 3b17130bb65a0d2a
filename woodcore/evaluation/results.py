"""The evaluation of a finished run, as pages and commands show it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from woodcore.errors import WoodcoreError
from woodcore.evaluation.caveats import caveats
from woodcore.evaluation.intervals import Estimate
from woodcore.evaluation.scoring import Scoring, score
from woodcore.jobs.runs import Run
from woodcore.learning.evidence import Evidence
from woodcore.learning.manifest import ManifestRow
from woodcore.vocabulary import RANKS
from woodcore.wording import listed


@dataclass(frozen=True)
class Evaluation:
    run: Run
    rows: list[ManifestRow]
    probabilities: np.ndarray
    caveats: list[str]
    measures: list[np.ndarray]
    """The rest of each image's `Evidence`."""
    patches: tuple[list[ManifestRow], np.ndarray] | None = None
    """For a recipe that cuts patches: the image of each, and its probabilities."""
    _scorings: dict[tuple[str, bool], Scoring] = field(default_factory=dict, init=False)

    def at(self, rank: str | None = None, *, by_sum: bool = False) -> Scoring:
        """By default at the rank that the model was trained on."""
        settings = self.run.folder.settings
        way = rank or settings.rank, by_sum
        if way not in self._scorings:
            self._scorings[way] = score(
                self.rows, self.probabilities, settings.classes, way[0], by_sum=by_sum
            )
        return self._scorings[way]

    def evidence(self) -> list[Evidence]:
        logs = np.log(self.probabilities.clip(1e-30))
        return list(map(Evidence.of, logs, *self.measures, strict=True))

    def patches_at(self, rank: str | None = None) -> Scoring | None:
        settings = self.run.folder.settings
        return self.patches and score(*self.patches, settings.classes, rank or settings.rank)

    def as_json(self) -> dict[str, Any]:
        settings = self.run.folder.settings
        by_rank: dict[str, Any] = {rank: dict(_UNTESTED) for rank in RANKS}
        for rank in settings.ranks:
            by_rank[rank] = _rank_json(self.at(rank))
            if rank != settings.rank:
                by_rank[rank]["summed"] = _rank_json(self.at(rank, by_sum=True))
            if (patches := self.patches_at(rank)) and patches.figures:
                accuracy = patches.figures.accuracy.value
                by_rank[rank]["patches"] = {"accuracy": accuracy, "n": patches.figures.images}
        about = {"run": self.run.name, "synthetic": settings.synthetic, "caveats": self.caveats}
        return about | by_rank


_UNTESTED = {"accuracy": None, "n": 0}


def evaluate(run: Run, source: str | None = None) -> Evaluation:
    """Read from the run's folder alone, so later edits to the collection change nothing."""
    predictions = run.folder.predictions
    return _evaluate(run, source, predictions.exists() and predictions.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _evaluate(run: Run, source: str | None, written: int) -> Evaluation:
    rows = run.folder.test_rows
    try:
        predictions = load_file(run.folder.predictions)
        measures = [predictions[name] for name in ("distances", "likeness", "clarity")]
    except (FileNotFoundError, SafetensorError, KeyError) as error:
        raise WoodcoreError(f"{run.title} has lost its predictions. Train again.") from error
    kept = [index for index, row in enumerate(rows) if source in (None, row.source)]
    if source is not None and not kept:
        sources = listed(sorted({row.source for row in rows})) or "none"
        raise WoodcoreError(
            f"{run.title} has no test images from '{source}'. Its sources are: {sources}. "
            "Without a source, a new camera's examples are judged too."
        )
    tested = [rows[index] for index in kept]
    patches = None
    if "patch_images" in predictions:
        wanted = np.isin(predictions["patch_images"], kept)
        cut_from = [rows[index] for index in predictions["patch_images"][wanted]]
        patches = cut_from, predictions["patch_probabilities"][wanted]
    probabilities, *measures = (
        own[kept] if source else own for own in (predictions["probabilities"], *measures)
    )
    return Evaluation(run, tested, probabilities, caveats(run.folder, tested), measures, patches)


def _rank_json(scoring: Scoring) -> dict[str, Any]:
    figures = scoring.figures
    if figures is None:
        return dict(_UNTESTED)
    overall = {name: getattr(figures, name) for name in ("accuracy", "precision", "recall", "f1")}
    return {
        **{name: estimate.value for name, estimate in overall.items()},
        "n": figures.images,
        "specimens": figures.specimens,
        "intervals": {name: _interval(estimate) for name, estimate in overall.items()},
        "classes": [
            {
                "taxon": name,
                "n": own.images,
                "specimens": own.specimens,
                "recall": own.recall.value if own.recall else None,
                "recall_interval": _interval(own.recall) if own.recall else None,
                "precision": own.precision,
                "f1": own.f1,
            }
            for name, own in zip(scoring.names, figures.classes, strict=True)
        ],
        "confusions": [vars(confusion) for confusion in scoring.confusions()],
    }


def _interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]
