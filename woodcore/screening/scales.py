"""Bringing a picture of known scale to the scale that a model has learnt."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from woodcore.collection.reader import inspect_image, read_image
from woodcore.errors import UnreadableFile
from woodcore.learning.framing import Framing

_CLOSE_ENOUGH = 1.1
_MOST_TILES_ACROSS = 3
_LEAST_SHARE_OF_SIDE = 0.3
_FEWEST_PIXELS = 48


class OutOfScale(UnreadableFile):
    pass


def tiles_of(
    content: bytes, framing: Framing, um_per_px: float | None, fields: Sequence[Sequence[float]]
) -> list[np.ndarray]:
    """Decoded pictures that each show as much wood as the nearest of `fields` (µm wide and high).

    A wider view is cut into tiles from its middle. A narrower one is mirrored out to fill one.
    """
    if not um_per_px or not fields:
        return [framing.decode(content)]
    facts = inspect_image(content)
    shown = facts.width * um_per_px, facts.height * um_per_px
    field = min(fields, key=lambda own: abs(math.log(math.prod(shown) / math.prod(own))))
    shares = [own / usual for own, usual in zip(sorted(shown), sorted(field), strict=True)]
    if all(1 / _CLOSE_ENOUGH <= share <= _CLOSE_ENOUGH for share in shares):
        return [framing.decode(content)]
    if shares[0] < _LEAST_SHARE_OF_SIDE:
        raise OutOfScale(
            f"at that scale it shows {_millimetres(shown)} of wood, and the model needs about "
            f"{_millimetres(field)}: check the scale, or take a wider view"
        )
    if min(field) / um_per_px < _FEWEST_PIXELS:
        raise OutOfScale(
            f"at that scale {_millimetres(field)} of wood is too few pixels to show its anatomy: "
            "check the scale, or come closer"
        )
    image = read_image(content, math.ceil(max(framing.height, framing.width) * max(shares)))
    decoded_um_per_px = shown[0] / image.width
    wide, high = (round(side / decoded_um_per_px) for side in field)
    return [
        framing.resize(_filled(image, left, top, wide, high))
        for top in _starts(image.height, high)
        for left in _starts(image.width, wide)
    ]


def _starts(length: int, tile: int) -> list[int]:
    count = min(max(round(length / tile), 1), _MOST_TILES_ACROSS)
    first = max(length - count * tile, 0) / 2
    return np.linspace(first, max(length - tile - first, 0), count).round().astype(int).tolist()


def _filled(image: Image.Image, left: int, top: int, wide: int, high: int) -> Image.Image:
    part = image.crop((left, top, min(left + wide, image.width), min(top + high, image.height)))
    missing = ((0, high - part.height), (0, wide - part.width), (0, 0))
    return Image.fromarray(np.pad(np.asarray(part), missing, "symmetric"))


def _millimetres(sides: Sequence[float]) -> str:
    return " × ".join(f"{round(side / 1000, 2):,g}" for side in sides) + " mm"
