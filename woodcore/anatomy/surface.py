"""A picture made ready for measuring: grey, of a bounded size, with its frame set aside."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

_MOST_PIXELS = 2_000_000
_MOST_SIDE = 30_000  # OpenCV warps nothing much longer
_GROUND_SIDE = 96
_LEAST_SPREAD = 2.0
_BLACK, _WHITE = 16, 240
_LEAST_FRAME_SHARE = 0.004


@dataclass(frozen=True)
class Surface:
    grey: np.ndarray
    wood: np.ndarray
    """False on a frame, a caption or a background."""
    ground: np.ndarray
    """The usual shade around each pixel, which follows the lighting."""
    spread: np.ndarray
    """How far the tissue around each pixel usually is from that shade."""
    negative: bool = False

    @classmethod
    def of(cls, grey: np.ndarray, wood: np.ndarray) -> Surface:
        smooth = cv2.GaussianBlur(grey, (0, 0), 0.8)
        tissue = wood & ~_wide_spots(smooth)
        ground = _usual(smooth, tissue)
        # Quarters of a level survive the median's 8 bits, and 1.48 makes it a standard deviation.
        spread = _usual(4 * abs(smooth - ground), tissue) / 4 * 1.48
        return cls(grey, wood, ground, np.maximum(spread, _LEAST_SPREAD))

    def inverted(self) -> Surface:
        return Surface(255 - self.grey, self.wood, 255 - self.ground, self.spread, negative=True)

    def below(self, ground: np.ndarray, shade: np.ndarray) -> np.ndarray:
        """By ratio for what is truly dark, since a hole in dark wood cannot be much darker."""
        if self.negative:
            return ground - shade
        return (ground + _BLACK) * np.log((ground + _BLACK) / (shade + _BLACK))


def prepare(image: Image.Image) -> Surface:
    image = image.convert("L")
    shrink = max((image.width * image.height / _MOST_PIXELS) ** 0.5, max(image.size) / _MOST_SIDE)
    if shrink > 1:
        size = (max(1, round(image.width / shrink)), max(1, round(image.height / shrink)))
        image = image.resize(size, Image.Resampling.LANCZOS)
    shades = np.array(image)
    wood = ~_frame(shades)
    if wood.any():
        shades[~wood] = np.median(shades[wood])
    return Surface.of(shades.astype(np.float32), wood)


def _wide_spots(smooth: np.ndarray) -> np.ndarray:
    """Vessels so wide that they would pass for the lighting."""
    step = max(1, round(smooth.size**0.5 / _GROUND_SIDE))
    away = abs(smooth[::step, ::step] - np.median(smooth[::step, ::step]))
    odd = (away > 5 * max(np.median(away), _LEAST_SPREAD)).astype(np.uint8)
    wide = cv2.morphologyEx(
        odd, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
    )
    return cv2.resize(wide, smooth.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0


def _usual(values: np.ndarray, wood: np.ndarray) -> np.ndarray:
    """The median over about a third of the picture."""
    step = max(1, round(values.size**0.5 / _GROUND_SIDE))
    sample, on_wood = values[::step, ::step].clip(0, 255).astype(np.uint8), wood[::step, ::step]
    if on_wood.any():
        sample[~on_wood] = np.resize(sample[on_wood], (~on_wood).sum())
    median = cv2.medianBlur(np.pad(sample, 16, "symmetric"), 33)[16:-16, 16:-16]
    return cv2.resize(cv2.blur(median.astype(np.float32), (9, 9)), values.shape[::-1])


def _frame(shades: np.ndarray) -> np.ndarray:
    """Black or white areas that are boxes or run along the edge, with what is written on them."""
    frame = np.zeros(shades.shape, np.uint8)
    height, width = shades.shape
    usual = np.median(shades[height // 4 : height - height // 4, width // 4 : width - width // 4])
    for plain in (shades < min(_BLACK, usual - _BLACK), shades > max(_WHITE, usual + _BLACK)):
        if plain.mean() < _LEAST_FRAME_SHARE:
            continue
        solid = cv2.morphologyEx(plain.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        labels, _ = ndimage.label(solid)
        areas = np.bincount(labels.ravel())
        for label in 1 + np.flatnonzero(areas[1:] > _LEAST_FRAME_SHARE * shades.size):
            part = labels == label
            holes, _ = ndimage.label(~part)
            part |= (np.bincount(holes.ravel()) < areas[label] / 4)[holes]
            *_, across, down = cv2.boundingRect(part.astype(np.uint8))
            on_edge = part.sum() - part[1:-1, 1:-1].sum()
            if part.sum() > 0.93 * across * down or on_edge > 2 * np.sqrt(part.sum()):
                frame[part] = 1
    return cv2.dilate(frame, np.ones((5, 5))) > 0
