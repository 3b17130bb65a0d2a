"""Testing a map: painting out its hottest parts should cost more than painting out others."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from woodcore.explain.sight import Judge, Sight
from woodcore.progress import Progress, silent
from woodcore.wording import change_in_odds

# Larger holes upset a model of texture wherever they lie.
SHARES = (0.03, 0.08, 0.2)
RANDOM_MAPS = 9


@dataclass(frozen=True)
class Deletion:
    """Each figure is a fall in log odds, as the mean over `SHARES` of the picture."""

    hottest: float
    coldest: float
    random: list[float]

    @property
    def chance(self) -> float:
        return float(np.mean(self.random))

    @property
    def better(self) -> bool:
        """A useless map beats all the random ones one time in ten."""
        return self.hottest > max(*self.random, self.coldest)

    def sentence(self) -> str:
        beaten = f"It beats {sum(self.hottest > own for own in self.random)} of {len(self.random)}."
        verdict = (
            f"This map does better than a random one. {beaten}"
            if self.better
            else f"This map does no better than a random one could, so do not rely on it. {beaten}"
        )
        return (
            f"{verdict} The odds of this wood {change_in_odds(self.hottest)} without its hottest "
            f"parts, {change_in_odds(self.chance)} without random ones, and "
            f"{change_in_odds(self.coldest)} without its coldest."
        )

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"random": self.chance, "better": self.better}


def score_by_deletion(
    judge: Judge, sight: Sight, heat: np.ndarray, progress: Progress = silent
) -> Deletion:
    """A random map is this one moved elsewhere, so that its blobs are just as large."""
    rng = np.random.default_rng(0)
    # Many maps are zero over most of the picture. Smooth noise puts those parts in some order.
    heat = heat + 1e-5 * cv2.resize(rng.random((8, 8)), heat.shape[::-1])
    maps = [heat, -heat, *(sight.elsewhere(heat, rng) for _ in range(RANDOM_MAPS))]
    whole, falls = judge(sight).log_odds, []
    for done, own in enumerate(maps):
        progress("Painting out parts of the picture", done, len(maps))
        floors = np.quantile(own[sight.seen], [1 - share for share in SHARES])
        left = [judge(sight.painted_out(sight.seen & (own >= floor))) for floor in floors]
        falls.append(whole - float(np.mean([each.log_odds for each in left])))
    return Deletion(falls[0], falls[1], falls[2:])
