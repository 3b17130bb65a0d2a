"""A finished map, and its place on the upright original."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from woodcore.learning.framing import Box

# Viridis: it reads in any colour vision, and none of it is the brown of wood.
PALETTE = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[None], cv2.COLORMAP_VIRIDIS)[0, :, ::-1]
OPACITY = 0.6
LARGEST_OVERLAY = 6000
THRESHOLD = 0.2
"""Heat below this share of the greatest is left clear."""


@dataclass(frozen=True)
class Heat:
    cells: np.ndarray
    """From 0 to 1, at the network's resolution. NaN where it saw nothing."""
    place: Box
    """The part of the original that the cells cover."""
    width: int
    height: int

    @property
    def seen_share(self) -> float:
        covered = self.place.width * self.place.height / (self.width * self.height)
        return float(covered * np.isfinite(self.cells).mean())

    def remarks(self) -> list[str]:
        blank = ["No part of the picture speaks for it."] * (not np.nanmax(self.cells))
        return blank + ["The model never saw the hatched parts."] * (self.seen_share < 1)

    def full_size(self) -> tuple[np.ndarray, np.ndarray]:
        """The heat at each pixel of the original, and whether the model saw that pixel."""
        values, seen = (np.zeros((self.height, self.width), kind) for kind in (np.float32, bool))
        size, known = (self.place.width, self.place.height), np.isfinite(self.cells)
        self.place.of(values)[:] = cv2.resize(np.nan_to_num(self.cells), size)
        self.place.of(seen)[:] = cv2.resize(known.astype(np.uint8), size)
        return values * seen / (values.max() or 1), seen

    def over(self, image: Image.Image) -> Image.Image:
        """What the model never saw is hatched. A large scan comes out smaller."""
        if (shrink := -(-max(image.size) // LARGEST_OVERLAY)) > 1:
            small, place = image.reduce(shrink), Box(*(own // shrink for own in self.place))
            place = place._replace(height=place.height or 1, width=place.width or 1)
            return Heat(self.cells, place, *small.size).over(small)
        values, seen = self.full_size()
        colours = PALETTE[np.rint(255 * values).astype(np.uint8)]
        cover = np.where(values >= THRESHOLD, np.uint8(255 * OPACITY), np.uint8(0))
        if not seen.all():
            period = max(8, max(seen.shape) // 50)
            diagonals = np.add.outer(*(np.arange(side, dtype=np.int32) for side in seen.shape))
            colours[~seen] = np.where(diagonals[~seen, None] % period < period / 3, 235, 60)
            cover[~seen] = 170
        return Image.composite(Image.fromarray(colours), image, Image.fromarray(cover))
