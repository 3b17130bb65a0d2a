"""What a model finds in one picture, and the limits that it is held against. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np


class Clarity(NamedTuple):
    burnt: float
    """The share of the picture that is white."""
    brightness: float
    sharpness: float


@dataclass(frozen=True)
class Evidence:
    log_probabilities: np.ndarray
    """Of each class."""
    distances: np.ndarray
    """From each class's mean, along the directions that tell the classes apart."""
    likeness: float
    """To the most similar learnt image, from -1 to 1."""
    clarity: Clarity

    @classmethod
    def of(
        cls,
        log_probabilities: np.ndarray,
        distances: np.ndarray,
        likeness: np.ndarray,
        clarity: np.ndarray,
    ) -> "Evidence":
        """From a network's outputs."""
        return cls(log_probabilities, distances, float(likeness), Clarity(*clarity.tolist()))

    @classmethod
    def pooled(cls, every: Sequence["Evidence"]) -> "Evidence":
        """Means, not products: pictures of one piece share its oddities, so they add no certainty.

        Averaging features instead would smooth a stranger into looking familiar.
        """
        logs, *others = (
            np.mean(parts, 0) for parts in zip(*(vars(own).values() for own in every), strict=True)
        )
        return cls.of(logs - np.logaddexp.reduce(logs), *others)

    @property
    def probabilities(self) -> np.ndarray:
        return np.exp(self.log_probabilities)


@dataclass(frozen=True)
class Bar:
    least_likeness: float
    most_distance: float

    def is_met(self, likeness: float, distance: float) -> bool:
        return likeness >= self.least_likeness and distance <= self.most_distance


@dataclass(frozen=True)
class Limits:
    species: Bar
    genus: Bar
    """The lower bar, which also serves a model of genera or families."""
    most_burnt: float = 1.0
    least_brightness: float = 0.0
    least_sharpness: float = 0.0

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Limits":
        return replace(cls(**saved), species=Bar(**saved["species"]), genus=Bar(**saved["genus"]))
