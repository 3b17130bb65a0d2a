"""The place, width and neighbours of outlines, each an array of corners."""

import cv2
import numpy as np
from scipy.spatial import KDTree

# The widest gap that is still a shared wall: a blurred line, plus a share of the diameter.
_WALL_PX, _WALL_SHARE = 1.5, 0.1


def centre_of(shape: np.ndarray) -> tuple[float, float]:
    moments = cv2.moments(shape)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def diameter_of(shape: np.ndarray, ray_angle: float | None) -> float:
    if ray_angle is None:
        return 2 * float(np.sqrt(cv2.contourArea(shape) / np.pi))
    turn = np.radians(ray_angle)
    return float(np.ptp(shape @ [np.cos(turn), np.sin(turn)]))


def which_solitary(shapes: list[np.ndarray], centres: np.ndarray) -> np.ndarray:
    solitary = np.ones(len(shapes), bool)
    widths = [diameter_of(shape, None) for shape in shapes]
    reach = 2 * max(widths, default=0) + _WALL_PX
    for one, other in KDTree(centres).query_pairs(reach):
        towards = centres[other] - centres[one]
        towards /= np.linalg.norm(towards) or 1
        gap = (shapes[other] @ towards).min() - (shapes[one] @ towards).max()
        if gap <= _WALL_PX + _WALL_SHARE * (widths[one] + widths[other]) / 2:
            solitary[[one, other]] = False
    return solitary
