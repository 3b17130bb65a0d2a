"""What was found in one picture, in the upright original's pixels. A person may correct it."""

from dataclasses import dataclass

# Raise it when any picture's layer may change.
VERSION = 5

Outline = list[tuple[float, float]]
"""A polygon. Where the picture's edge cuts a vessel, it goes on beyond the edge."""


@dataclass(frozen=True)
class Layer:
    width: int
    height: int
    vessels: list[Outline] | None
    """None where they could not be found."""
    ray_angle: float | None
    """Degrees clockwise from the picture's vertical, from -90 to 90."""
    ray_spacing: float | None
    """From one ray to the next. It may be unknown although the direction is known."""
    no_vessels: str = ""
    """Why they could not be found."""
    no_rays: str = ""
    """Why the direction or the spacing could not be found."""
    caution: str = ""
    """What to check before the vessels' figures are trusted."""
    wood_share: float = 1.0
    """Of the picture's area: the rest is a frame, a caption or a background."""
