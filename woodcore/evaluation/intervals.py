"""95% intervals that count specimens, since the images of one block are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from woodcore.loading import loading_library
from woodcore.wording import percent

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def interval(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"


@dataclass(frozen=True)
class Share(Estimate):
    """Of images, with what lies behind it."""

    count: int
    images: int
    specimens: int

    def as_json(self) -> dict[str, object]:
        counts = {"count": self.count, "n": self.images, "specimens": self.specimens}
        return {"share": self.value, "interval": [self.low, self.high]} | counts


def share_of(chosen: np.ndarray, specimens: Sequence[str]) -> Share | None:
    if not specimens:
        return None
    names, owners = np.unique(specimens, return_inverse=True)
    estimate = over_specimens(float(chosen.mean()), owners, np.ones(len(owners)))
    return Share(
        **vars(estimate), count=int(chosen.sum()), images=len(owners), specimens=len(names)
    )


@dataclass(frozen=True)
class Mean:
    """Of a figure that is not a share."""

    value: float
    reach: float | None
    """Half of the interval. One specimen gives none."""
    images: int
    specimens: int

    def could_be(self, other: float) -> bool:
        return self.reach is None or abs(self.value - other) <= self.reach + 1e-6


def mean_over_specimens(values: Sequence[float], specimens: Sequence[str]) -> Mean | None:
    """Student's interval. Each specimen counts once, with the mean of its images."""
    with loading_library:  # every command would wait for it
        from scipy.special import stdtrit

    if not values:
        return None
    _, owners, images = np.unique(specimens, return_inverse=True, return_counts=True)
    means, n = np.bincount(owners, values) / images, len(images)
    reach = float(stdtrit(n - 1, 0.975) * means.std(ddof=1) / n**0.5) if n > 1 else None
    return Mean(float(means.mean()), reach, len(values), n)


def over_specimens(value: float, specimens: np.ndarray, weights: np.ndarray) -> Estimate:
    """A Wilson interval round `value`, a mean of images that have these specimens and weights.

    The images of a specimen are taken to stand or fall together. Specimens that weigh more than
    others leave fewer effective ones (Kish's effective sample size).
    """
    totals = np.bincount(specimens, weights)
    n = float(totals.sum() ** 2 / np.square(totals).sum()) if totals.any() else 1.0
    centre = (value + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * (value * (1 - value) / n + _Z**2 / (4 * n**2)) ** 0.5 / (1 + _Z**2 / n)
    return Estimate(
        value, max(0.0, min(centre - reach, value)), min(1.0, max(centre + reach, value))
    )
