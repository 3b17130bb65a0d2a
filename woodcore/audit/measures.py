"""What the audit takes from an image's pixels, as rows of numbers for the cache."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from woodcore.audit import landmarks, quality
from woodcore.audit.duplicates import SKETCH, sketch
from woodcore.catalog.connection import Row
from woodcore.collection.reader import read_image
from woodcore.learning.caching import cached_table
from woodcore.learning.originals import Original
from woodcore.progress import Progress
from woodcore.workspace import Workspace

# Raise it when any measure changes.
VERSION = 2
_SIDE = 320


def qualities_and_sketches(
    workspace: Workspace, images: Sequence[Row], progress: Progress
) -> list[np.ndarray]:
    def measure(content: bytes) -> np.ndarray:
        grey = _grey(content)
        return np.hstack([quality.measure(grey), sketch(grey), 1])  # a cached row never ends in 0

    originals, folder = list(map(Original.of, images)), _cache(workspace)
    size, stage = quality.SIZE + SKETCH**2 + 1, "Measuring the images"
    table = cached_table(measure, size, originals, workspace.images, folder, stage, progress)
    return np.hsplit(table[:, :-1], [quality.SIZE])


def landmarks_of(workspace: Workspace, images: Sequence[Row], progress: Progress) -> np.ndarray:
    return cached_table(
        lambda content: landmarks.find_landmarks(_grey(content)),
        landmarks.SIZE,
        list(map(Original.of, images)),
        *(workspace.images, _cache(workspace) / "landmarks", "Finding landmarks", progress),
    )


def is_measured(workspace: Workspace, image: Row) -> bool:
    return (_cache(workspace) / "landmarks" / f"{image['hash']}.f32").exists()


def _cache(workspace: Workspace) -> Path:
    return workspace.cache / f"measures-{VERSION}"


def _grey(content: bytes) -> np.ndarray:
    image = read_image(content, _SIDE).convert("L")
    if (shrink := min(image.size) / _SIDE) > 1:
        size = (round(image.width / shrink), round(image.height / shrink))
        image = image.resize(size, Image.Resampling.BICUBIC)
    return np.asarray(image)
