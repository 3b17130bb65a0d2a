"""Thin pale lines that run over the lumina, as scratches or a drawing's rays may."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from woodcore.anatomy.spots import Spots
from woodcore.anatomy.surface import Surface

_HALF_WIDTH = 3
_LEAST_PAIRS, _LEAST_SHARE = 2, 0.08


def are_split(spots: Spots, angle: float) -> bool:
    """Whether many spots are halves, side by side. A multiple's walls run the other way."""
    across, along = _axes(angle)
    lengths = np.ptp(spots.outline @ along, axis=1)
    reach = 0.75 * lengths.max()
    one, other = KDTree(spots.centre).query_pairs(reach, output_type="ndarray").T
    join, length = spots.centre[other] - spots.centre[one], (lengths[one] + lengths[other]) / 2
    halves = (abs(join @ across) < 0.8 * length) & (abs(join @ along) < 0.15 * length)
    return bool(halves.sum() >= max(_LEAST_PAIRS, _LEAST_SHARE * len(spots)))


def without_streaks(surface: Surface, angle: float) -> Surface:
    x, y = (_HALF_WIDTH * _axes(angle)[0]).round().astype(int).tolist()
    brush = np.zeros((2 * _HALF_WIDTH + 1,) * 2, np.uint8)
    cv2.line(brush, (_HALF_WIDTH - x, _HALF_WIDTH - y), (_HALF_WIDTH + x, _HALF_WIDTH + y), 1)
    return Surface.of(cv2.morphologyEx(surface.grey, cv2.MORPH_OPEN, brush), surface.wood)


def _axes(angle: float) -> np.ndarray:
    """Across the lines, and along them."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.array([[cosine, sine], [sine, -cosine]])
