"""The place, width and neighbours of outlines, each an array of corners."""

import cv2
import numpy as np
from scipy.spatial import KDTree
from scipy.special import bdtrc

# The widest gap that is still a shared wall: a blurred line, plus a share of the diameter.
_BLUR_PX, _THIN_WALL, _THICK_WALL = 1.5, 0.1, 0.5
_RADIAL_BY_CHANCE = 0.4


def centre_of(shape: np.ndarray) -> tuple[float, float]:
    moments = cv2.moments(shape)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def diameter_of(shape: np.ndarray, ray_angle: float | None) -> float:
    if ray_angle is None:
        return 2 * float(np.sqrt(cv2.contourArea(shape) / np.pi))
    turn = np.radians(ray_angle)
    return float(np.ptp(shape @ [np.cos(turn), np.sin(turn)]))


def which_solitary(
    shapes: list[np.ndarray], centres: np.ndarray, ray_angle: float | None
) -> np.ndarray:
    widths = np.array([diameter_of(shape, None) for shape in shapes])
    reach = 2.5 * widths.max(initial=0) + _BLUR_PX
    pairs = KDTree(centres).query_pairs(reach, output_type="ndarray")
    joins = centres[pairs[:, 1]] - centres[pairs[:, 0]]
    joins /= np.linalg.norm(joins, axis=1, keepdims=True).clip(1e-6)
    gaps = [
        (shapes[other] @ join).min() - (shapes[one] @ join).max()
        for (one, other), join in zip(pairs, joins, strict=True)
    ]
    walls = (np.array(gaps) - _BLUR_PX) / widths[pairs].mean(axis=1)
    shared, near = walls <= _THIN_WALL, (walls > _THIN_WALL) & (walls <= _THICK_WALL)
    radial = _radial(joins[near], ray_angle)
    # A cut surface shows walls thick. Chance neighbours would lie in every direction.
    by_chance = bdtrc(radial.sum() - 1, len(radial), _RADIAL_BY_CHANCE)
    if radial.sum() > shared.sum() and by_chance < 0.07:
        shared[near] = radial
    return ~np.isin(np.arange(len(shapes)), pairs[shared])


def _radial(joins: np.ndarray, ray_angle: float | None) -> np.ndarray:
    """Within 30° of the rays, or else of the joins' own usual direction."""
    doubled = (-joins[:, 1] + 1j * joins[:, 0]) ** 2
    twice = np.angle(doubled.sum()) if ray_angle is None else 2 * np.radians(ray_angle)
    return (doubled * np.exp(-1j * twice)).real > 0.5
