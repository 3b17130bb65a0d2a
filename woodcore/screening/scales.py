"""Bringing a picture of known scale to the scale that a model has learnt."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from woodcore.collection.reader import inspect_image, read_image
from woodcore.errors import UnreadableFile
from woodcore.learning.framing import Framing

# Of the learnt side. A view that is a little narrower does better as it is than repeated.
_LEFT_ALONE_FROM, _LEFT_ALONE_TO = 0.75, 1.1
_MOST_TILES_ACROSS = 3
_LEAST_SHARE_OF_SIDE = 0.3
_FEWEST_PIXELS = 48


class OutOfScale(UnreadableFile):
    pass


class Tiles(NamedTuple):
    pixels: list[np.ndarray]
    too_narrow: bool = False


def tiles_of(
    content: bytes, framing: Framing, um_per_px: float | None, fields: Sequence[Sequence[float]]
) -> Tiles:
    """Decoded pictures that each show as much wood as the nearest of `fields` (µm wide and high).

    A wider view is cut into tiles from its middle. A narrower one is repeated to fill one.
    """
    if not um_per_px or not fields:
        return Tiles([framing.decode(content)])
    facts = inspect_image(content)
    shown = facts.width * um_per_px, facts.height * um_per_px
    field = min(fields, key=lambda own: abs(math.log(math.prod(shown) / math.prod(own))))
    shares = [own / usual for own, usual in zip(sorted(shown), sorted(field), strict=True)]
    if all(_LEFT_ALONE_FROM <= share <= _LEFT_ALONE_TO for share in shares):
        return Tiles([framing.decode(content)])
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
    pixels = [
        framing.resize(_filled(image, left, top, wide, high))
        for top in _starts(image.height, high)
        for left in _starts(image.width, wide)
    ]
    return Tiles(pixels, shares[0] < _LEFT_ALONE_FROM)


def _starts(length: int, tile: int) -> list[int]:
    count = min(max(round(length / tile), 1), _MOST_TILES_ACROSS)
    first = max(length - count * tile, 0) / 2
    return np.linspace(first, max(length - tile - first, 0), count).round().astype(int).tolist()


def _filled(image: Image.Image, left: int, top: int, wide: int, high: int) -> Image.Image:
    part = image.crop((left, top, min(left + wide, image.width), min(top + high, image.height)))
    missing = ((0, high - part.height), (0, wide - part.width), (0, 0))
    return Image.fromarray(np.pad(np.asarray(part), missing, "wrap"))


def _millimetres(sides: Sequence[float]) -> str:
    return " × ".join(f"{round(side / 1000, 2):,g}" for side in sides) + " mm"
