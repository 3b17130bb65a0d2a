"""Random turns and colours for a whole batch at once, each image with its own, on its device."""

import math
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample

DRAWS = 7
LUMA = (0.299, 0.587, 0.114)


@dataclass(frozen=True)
class Augmentation:
    degrees: float
    closest: float
    """The smallest share of its side that an image is zoomed to."""
    jitter: float
    """Of brightness, contrast and saturation."""
    hue: float
    """As a share of the colour circle."""
    corners: Literal["zeros", "reflection"]

    def __call__(self, pixels: Tensor, draws: Tensor) -> Tensor:
        """`pixels` are square and from 0 to 1. Each has a row of DRAWS numbers from -1 to 1."""
        flip, turn, zoom, brightness, contrast, saturation, hue = draws.T
        pixels = self._moved(pixels, flip, turn, zoom)
        pixels = self._jittered(pixels, pixels.new_zeros(()), brightness)
        pixels = self._jittered(pixels, _grey(pixels).mean((2, 3), keepdim=True), contrast)
        pixels = self._jittered(pixels, _grey(pixels), saturation)
        return _hue_turned(pixels, 2 * math.pi * self.hue * hue)

    def _moved(self, pixels: Tensor, flip: Tensor, turn: Tensor, zoom: Tensor) -> Tensor:
        angle, scale = math.radians(self.degrees) * turn, self.closest ** ((zoom + 1) / 2)
        cos, sin, mirror = scale * angle.cos(), scale * angle.sin(), torch.where(flip < 0, -1, 1)
        centred = torch.zeros_like(cos)
        matrices = torch.stack([mirror * cos, -mirror * sin, centred, sin, cos, centred], 1)
        grid = affine_grid(matrices.view(-1, 2, 3), list(pixels.shape), align_corners=False)
        return grid_sample(pixels, grid, padding_mode=self.corners, align_corners=False)

    def _jittered(self, pixels: Tensor, without: Tensor, draw: Tensor) -> Tensor:
        factor = 1 + self.jitter * draw.view(-1, 1, 1, 1)
        return (without + factor * (pixels - without)).clamp(0, 1)


AUGMENTATIONS = {
    "kilic": Augmentation(degrees=20, closest=1, jitter=0.2, hue=0.2, corners="zeros"),
    # A block can lie any way round under the lens, but its colour is a clue worth keeping.
    "wood": Augmentation(degrees=180, closest=0.6, jitter=0.25, hue=0.02, corners="reflection"),
}


def _grey(pixels: Tensor) -> Tensor:
    red, green, blue = pixels.split(1, 1)
    return LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue


def _hue_turned(pixels: Tensor, angles: Tensor) -> Tensor:
    """A rotation about the grey axis, by Rodrigues' formula."""
    angles = angles.view(-1, 1, 1, 1)
    grey = pixels.mean(1, keepdim=True)
    across = (pixels.roll(1, 1) - pixels.roll(-1, 1)) / math.sqrt(3)
    return (grey + (pixels - grey) * angles.cos() + across * angles.sin()).clamp(0, 1)
