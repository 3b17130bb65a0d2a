"""All that the audit takes from an image's pixels, as one row of numbers for the cache."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from woodcore.audit import landmarks, quality
from woodcore.audit.duplicates import SKETCH, sketch
from woodcore.collection.reader import read_image

# Raise it when any measure changes.
VERSION = 1
_ENDS = np.cumsum([quality.SIZE, SKETCH**2, landmarks.SIZE])
SIZE = int(_ENDS[-1])
_SIDE = 320


class Measures(NamedTuple):
    quality: np.ndarray
    sketches: np.ndarray
    landmarks: np.ndarray

    @classmethod
    def in_table(cls, table: np.ndarray) -> Measures:
        return cls(*np.hsplit(table, _ENDS[:-1]))


def measure(content: bytes) -> np.ndarray:
    image = read_image(content, _SIDE).convert("L")
    if (shrink := min(image.size) / _SIDE) > 1:
        size = (round(image.width / shrink), round(image.height / shrink))
        image = image.resize(size, Image.Resampling.BICUBIC)
    grey = np.asarray(image)
    return np.hstack([quality.measure(grey), sketch(grey), landmarks.find_landmarks(grey)])
