"""Which of a picture's spots are vessels."""

import numpy as np
from scipy.spatial import KDTree

from woodcore.anatomy.spots import Spots, find_spots


def find_vessels(grey: np.ndarray) -> Spots:
    spots = find_spots(grey)
    spots = spots[(_form(spots) > 0.4) & (spots.depth > 4 * spots.noise)]
    return _apart(spots, _form(spots) * spots.contrast)


def _ramp(values: np.ndarray, bad: float, good: float) -> np.ndarray:
    return ((values - bad) / (good - bad)).clip(0, 1)


def _form(spots: Spots) -> np.ndarray:
    """From 0 to 1: how like a vessel a spot is in shape."""
    return (
        _ramp(spots.closure, 0, 0.6)
        * _ramp(spots.raggedness, 0.16, 0.03)
        * _ramp(spots.stretch, 3, 1.5)
        * _ramp(spots.mottling, 0.9, 0.15)
    )


def _apart(spots: Spots, merit: np.ndarray) -> Spots:
    """Of spots that overlap, the best."""
    tree, free, kept = KDTree(spots.centre), np.ones(len(spots), bool), []
    for index in np.argsort(-merit):
        if free[index]:
            kept.append(index)
            free[tree.query_ball_point(spots.centre[index], spots.radius[index])] = False
    return spots[np.array(kept, int)]
