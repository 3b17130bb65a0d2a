"""How much one kind of region matters to a model in one image: by heat, and by painting it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from woodcore.explain.sight import Confidence, Judge, Sight

Polygon = Sequence[Sequence[float]]
RANDOM_AREAS = 3
# Beyond this, a random area of the same size is mostly the region itself.
_MOST_PAINTED = 0.5
_OVERSAMPLING = 4


@dataclass(frozen=True)
class Cue:
    area: float
    """Its share of what the model saw."""
    heat: float | None
    """Its share of the heat. None where the map has none."""
    fall: float | None = None
    """In the log odds of the answer, once it is painted out. None where it is too large."""
    random_fall: float | None = None
    decisive: bool = False
    """Painting it out overturns the answer or halves its probability, and random areas do not."""

    @property
    def times_chance(self) -> float | None:
        return None if self.heat is None else self.heat / self.area

    @property
    def extra_fall(self) -> float | None:
        return (
            None if self.fall is None or self.random_fall is None else self.fall - self.random_fall
        )


def weigh_cues(
    judge: Judge, sight: Sight, heat: np.ndarray, regions: Mapping[str, Sequence[Polygon]]
) -> dict[str, Cue]:
    """`regions` are in the original's pixels. A kind that the model never saw is left out."""
    whole, rng, cues = judge(sight), np.random.default_rng(0), {}
    heat = np.nan_to_num(heat)
    for kind, polygons in regions.items():
        cover = _cover(sight, polygons) * sight.seen
        if not cover.any():
            continue
        area = float(cover.sum() / sight.seen.sum())
        share = float((heat * cover).sum() / heat.sum()) if heat.any() else None
        # A margin, or the region's rim would be painted back into it.
        grown = cv2.dilate(
            (cover > 0.1).astype(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        )
        mask = grown.astype(bool) & sight.seen
        if not 0 < mask.sum() <= _MOST_PAINTED * sight.seen.sum():
            cues[kind] = Cue(area, share)
            continue
        masks = [mask, *(sight.elsewhere(mask, rng) for _ in range(RANDOM_AREAS))]
        own, *random = (judge(sight.painted_out(each)) for each in masks)
        by_chance = sum(_shaken(whole, each) for each in random) > RANDOM_AREAS / 2
        cues[kind] = Cue(
            area,
            share,
            whole.log_odds - own.log_odds,
            whole.log_odds - float(np.mean([each.log_odds for each in random])),
            _shaken(whole, own) and not by_chance,
        )
    return cues


def _shaken(whole: Confidence, left: Confidence) -> bool:
    return bool(whole.leads > left.leads or expit(left.log_odds) < expit(whole.log_odds) / 2)


def _cover(sight: Sight, polygons: Sequence[Polygon]) -> np.ndarray:
    """The share of each of the network's pixels: a vessel may be smaller than one."""
    (rows, columns), place = sight.seen.shape, sight.place
    fine = np.zeros((rows * _OVERSAMPLING, columns * _OVERSAMPLING), np.uint8)
    zoom = np.array(fine.shape[::-1]) / (place.width, place.height)
    for polygon in polygons:
        points = (np.array(polygon) - (place.left, place.top)) * zoom - 0.5
        cv2.fillPoly(fine, [np.rint(points).astype(np.int32)], 255)
    return cv2.resize(fine, (columns, rows), interpolation=cv2.INTER_AREA) / 255
