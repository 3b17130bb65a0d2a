"""Views that keep a wood's anatomy and lose the camera's colour, lighting and sharpness."""

import math
import zlib

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from woodcore.learning.augmentation import LUMA
from woodcore.learning.framing import Framing
from woodcore.learning.networks import Features

# Raise it when the views change.
VERSION = 1
ZOOMS = (1, 0.7, 0.5, 0.35, 0.25)
"""Shares of an image's side, which stand in for cameras that come closer."""
_SHARE_OF_SIZE = 11 / 16
_JITTER, _MOST_NOISE = 0.15, 0.3
# In shares of the side. Detail finer than this differs between lenses, and coarser is lighting.
_FINEST, _COARSEST = 1 / 123, 1 / 8
_DECODED = Framing(448, 448, "whole")


def zoomed_views(content: bytes, network: Features) -> Tensor:
    """One for each of ZOOMS, placed, turned and lit by a chance that the file itself seeds."""
    chance, side = np.random.default_rng(zlib.crc32(content)), _side(network)
    grey = _grey(_DECODED.decode(content))
    frames = torch.tensor(np.stack([_frame(zoom, grey.shape, chance) for zoom in ZOOMS])).float()
    grid = functional.affine_grid(frames, [len(ZOOMS), 1, 2 * side, 2 * side], align_corners=False)
    views = functional.grid_sample(
        grey.expand(len(ZOOMS), 1, -1, -1), grid, padding_mode="reflection", align_corners=False
    )
    gamma, sharpening, noise = torch.tensor(chance.uniform(-1, 1, (3, len(ZOOMS), 1, 1, 1))).float()
    views = _resized(views, side).clamp_min(1e-3) ** (gamma / 2).exp()
    views += sharpening * (views - _blurred(views, 1 / side))
    grain = torch.from_numpy(chance.standard_normal(views.shape, np.float32))
    views += _MOST_NOISE * noise.abs() * views.std((2, 3), keepdim=True) * grain
    return _levelled(views, network)


def whole_views(pixels: np.ndarray, network: Features) -> Tensor:
    """Of a decoded picture: a square from each end, the second one turned."""
    grey = _grey(pixels)
    side = min(grey.shape)
    squares = torch.stack([grey[:side, :side], grey[-side:, -side:].rot90()])
    return _levelled(_resized(squares[:, None], _side(network)), network)


def _side(network: Features) -> int:
    framing = network.framing
    if framing.fit != "whole":  # the network takes no other size
        return framing.height
    return round(_SHARE_OF_SIZE * framing.height / framing.multiple) * framing.multiple


def _grey(pixels: np.ndarray) -> Tensor:
    return torch.from_numpy(pixels).float() @ torch.tensor(LUMA) / 255


def _frame(zoom: float, shape: tuple[int, ...], chance: np.random.Generator) -> np.ndarray:
    """From a view's coordinates to the image's, both from -1 to 1."""
    turn = chance.uniform(0, 2 * math.pi) if zoom < 1 else chance.integers(4) * math.pi / 2
    size, stretch = np.exp(chance.uniform(-_JITTER, _JITTER, 2)).tolist()
    cos, sin, size = math.cos(turn), math.sin(turn), min(1, zoom * size)
    shares = size * min(shape) / np.array(shape[::-1])
    mirrored = chance.choice((-1, 1)) * stretch
    linear = shares[:, None] * np.array([[cos, -sin], [sin, cos]]) * (mirrored, 1 / stretch)
    room = (1 - shares * (abs(cos) + abs(sin))).clip(0)
    return np.column_stack([linear, room * chance.uniform(-1, 1, 2)])


def _resized(views: Tensor, side: int) -> Tensor:
    return functional.interpolate(views, (side, side), mode="bicubic", antialias=True)


def _levelled(views: Tensor, network: Features) -> Tensor:
    views = _blurred(views, _FINEST)
    views = views - _blurred(views, _COARSEST)
    energy = _blurred(views.square(), _COARSEST)
    views = views / (energy + 0.3 * energy.mean((2, 3), keepdim=True) + 1e-6).sqrt()
    views = (views - views.mean((2, 3), keepdim=True)) / (views.std((2, 3), keepdim=True) + 1e-4)
    return views * network.std + network.mean


def _blurred(views: Tensor, share: float) -> Tensor:
    """As two matrix products, which is quicker than a wide convolution."""
    places = torch.arange(views.shape[-1]) / views.shape[-1]
    weights = (-0.5 * ((places[:, None] - places) / share).square().clamp_max(100)).softmax(1)
    return weights @ views @ weights.T
