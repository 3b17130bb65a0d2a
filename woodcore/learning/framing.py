"""How an image is resized for a network, and which parts of it the network is shown."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from PIL import Image

from woodcore.collection.reader import read_image

LONGEST_ASPECT = 4


class Box(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    def of[Pixels: Any](self, pixels: Pixels) -> Pixels:
        return pixels[self.top : self.top + self.height, self.left : self.left + self.width]


def kept_part(width: int, height: int) -> Box:
    """All of an image, or the middle of a very long one."""
    wide, high = (min(side, LONGEST_ASPECT * min(width, height)) for side in (width, height))
    return Box((height - high) // 2, (width - wide) // 2, high, wide)


@dataclass(frozen=True)
class Framing:
    height: int
    width: int
    """With `height`, the shape of what the network is trained on."""
    fit: Literal["squeeze", "patches", "whole"]
    """Only `squeeze` changes an image's shape: squeezed vessels mislead."""
    views: int = 1
    multiple: int = 1
    """The sides of a resized image are multiples of this."""

    def decode(self, content: bytes) -> np.ndarray:
        """An image file, resized to cover the frame: height × width × RGB bytes."""
        return self.resize(read_image(content, max(self.height, self.width)))

    def resize(self, image: Image.Image) -> np.ndarray:
        if self.fit == "squeeze":
            return np.array(image.resize((self.width, self.height), Image.Resampling.BILINEAR))
        top, left, height, width = kept_part(image.width, image.height)
        scale = max(self.width / width, self.height / height) / self.multiple
        resized = image.resize(
            (round(width * scale) * self.multiple, round(height * scale) * self.multiple),
            Image.Resampling.BICUBIC,
            box=(left, top, left + width, top + height),
        )
        return np.array(resized)

    def box(self, shape: tuple[int, ...], along: float) -> Box:
        """The frame, slid from 0 to 1 across a decoded image."""
        top, left = (
            round(along * room) for room in (shape[0] - self.height, shape[1] - self.width)
        )
        return Box(top, left, self.height, self.width)

    def views_of(self, pixels: np.ndarray) -> np.ndarray:
        return np.stack([box.of(pixels) for box in self.boxes(pixels.shape)])

    def boxes(self, shape: tuple[int, ...]) -> list[Box]:
        """The views from which a decoded image is identified."""
        if self.fit == "whole":
            return [Box(0, 0, shape[0], shape[1])]
        if self.views == 1:
            return [self.box(shape, 0.5)]
        return [self.box(shape, view / (self.views - 1)) for view in range(self.views)]
