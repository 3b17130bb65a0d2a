"""How like a vessel a spot is, taken by itself."""

import numpy as np
from scipy.spatial import KDTree

from woodcore.anatomy.spots import Spots


def ramp(values: np.ndarray, nothing: float, full: float) -> np.ndarray:
    return ((values - nothing) / (full - nothing)).clip(0, 1)


def form(spots: Spots) -> np.ndarray:
    """From 0 to 1, for its shape."""
    return (
        ramp(spots.closure, 0, 0.6)
        * ramp(spots.raggedness, 0.18, 0.04)
        * ramp(spots.stretch, 3, 1.5)
        * ramp(spots.mottling, 1, 0.15)
    )


def strength(spots: Spots) -> np.ndarray:
    """How far it stands out, in units of the tissue's own variation."""
    return (0.4 * spots.contrast + 0.6 * spots.depth) / spots.spread


def merit(spots: Spots) -> np.ndarray:
    """Specks stand out by chance more often than wide spots do."""
    return form(spots) * strength(spots) * spots.radius / (spots.radius + 2)


def apart(spots: Spots, favour: np.ndarray | float = 1) -> Spots:
    """Of spots that overlap, the best."""
    tree, free, kept = KDTree(spots.centre), np.ones(len(spots), bool), []
    widest = spots.radius.max(initial=0)
    for index in np.argsort(-merit(spots) * favour):
        if free[index]:
            kept.append(index)
            centre, radius = spots.centre[index], spots.radius[index]
            near = np.array(tree.query_ball_point(centre, radius + widest))
            distance = np.linalg.norm(spots.centre[near] - centre, axis=1)
            radii = spots.radius[near]
            free[near] &= distance > 0.9 * radii.clip(radius) + 0.35 * radii.clip(0, radius)
    return spots[np.array(kept, int)]
