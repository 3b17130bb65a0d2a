"""A row of numbers for each image, measured once and kept in the cache. It needs no torch."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from woodcore import files
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.originals import Original, from_original
from woodcore.progress import Progress, in_parallel


def cached_table(
    measure: Callable[[bytes], np.ndarray],
    size: int,
    rows: Sequence[ManifestRow | Original],
    images: Path,
    folder: Path,
    stage: str,
    progress: Progress,
) -> np.ndarray:
    """`size` numbers for each image, measured only where `folder` does not have them."""
    table = np.empty((len(rows), size), np.float32)

    def is_cached(index: int) -> bool:
        slot = table[index]
        with suppress(FileNotFoundError), (folder / f"{rows[index].hash}.f32").open("rb") as stream:
            # A power cut can leave a cached file short or blank.
            return stream.readinto(slot.data) == slot.nbytes and bool(slot[-1])
        return False

    def fill(index: int) -> None:
        table[index] = from_original(measure, images, rows[index])
        files.cache(folder / f"{rows[index].hash}.f32", table[index].tobytes())

    missing = []
    for index in range(len(rows)):
        if index % 1000 == 999:
            progress("Reading the cache", index, len(rows))
        missing += [] if is_cached(index) else [index]
    in_parallel(fill, missing, stage, progress)
    return table
