"""A run's images, each decoded once and kept ready for the device."""

import math
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from woodcore.learning.devices import Device
from woodcore.learning.framing import Framing
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.originals import from_original
from woodcore.learning.samples import Sample
from woodcore.progress import Progress, in_parallel


class PixelStore:
    """They lie in a nameless file, which needs no memory and goes when the process does."""

    def __init__(
        self,
        rows: Sequence[ManifestRow],
        images: Path,
        scratch: Path,
        framing: Framing,
        device: Device,
        progress: Progress,
    ) -> None:
        writing = threading.Lock()
        # Not the system's temporary folder, which may be held in memory.
        with tempfile.TemporaryFile(dir=scratch) as file:

            def store(row: ManifestRow) -> tuple[int, tuple[int, ...]]:
                pixels = from_original(framing.decode, images, row)
                with writing:
                    start = file.tell()
                    file.write(pixels.data)
                return start, pixels.shape

            placed = in_parallel(store, rows, "Reading the images", progress)
            file.flush()
            flat = torch.from_numpy(np.memmap(file, np.uint8, "r+"))
        if device.has_room_for(len(flat)):
            flat = flat.to(device.place)
        self._device = device
        self._images = [flat[at : at + math.prod(shape)].view(shape) for at, shape in placed]
        self.shapes = [shape for _, shape in placed]

    def batch(self, samples: Sequence[Sample]) -> Tensor:
        """Samples of one shape, on the device, from 0 to 1 and with channels last in memory."""
        stacked = torch.stack([sample.box.of(self._images[sample.image]) for sample in samples])
        return stacked.to(self._device.place).permute(0, 3, 1, 2) / 255
