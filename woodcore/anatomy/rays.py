"""The rays of a picture, or the reason that they cannot be measured."""

from dataclasses import dataclass

import cv2
import numpy as np

from woodcore.anatomy.ray_direction import likely_directions
from woodcore.anatomy.ray_spacing import count_lines
from woodcore.anatomy.spots import Spots
from woodcore.anatomy.surface import Surface

NO_LINES = "No fine parallel lines stand out as rays."
TWO_WAYS = "Lines run in more than one direction, and the rays cannot be told from the others."
TOO_FAINT = "The rays are too faint or too close together to count."
NOT_KNOWN_AS_RAYS = "Without vessels, these lines cannot be told from the grain of a board."

_MOST_PIXELS = 1_200_000
# Fewer lines than this across a picture are cracks or scratches as often as rays.
_FEWEST_RAYS = 6


@dataclass(frozen=True)
class Rays:
    angle: float | None = None
    spacing: float | None = None
    remark: str = ""
    """Why one of them is not known."""


def find_rays(surface: Surface, vessels: Spots | None) -> Rays:
    tissue, zoom = _tissue(surface, vessels)
    angles = likely_directions(tissue, vessels)
    if len(angles) != 1:
        return Rays(remark=TWO_WAYS if angles else NO_LINES)
    lines = count_lines(tissue, angles[0])
    # A board's grain is dark or uneven.
    if vessels is None and not (lines and lines.pale and lines.quality > 3.2):
        return Rays(remark=NOT_KNOWN_AS_RAYS)
    if lines is None or lines.spacing > min(tissue.shape) / _FEWEST_RAYS:
        return Rays(angles[0], remark=TOO_FAINT)
    return Rays(angles[0], lines.spacing * zoom)


def _tissue(surface: Surface, vessels: Spots | None) -> tuple[np.ndarray, float]:
    """The picture without its lighting and its vessels, and how much smaller it was made."""
    tissue = ((surface.grey - surface.ground) / surface.spread).clip(-5, 5) * surface.wood
    if vessels is not None:
        tissue = vessels.blanked(tissue)
    zoom = max(1, (tissue.size / _MOST_PIXELS) ** 0.5)
    return cv2.resize(tissue, None, None, 1 / zoom, 1 / zoom, cv2.INTER_AREA), zoom
