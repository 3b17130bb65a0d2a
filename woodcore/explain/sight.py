"""An image as a network is shown it, and the way back to the image's own pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from woodcore.learning.framing import Box, Framing, kept_part


@dataclass(frozen=True)
class Confidence:
    """A model's, in one wood."""

    log_odds: float
    """Unlike a probability, these still move when the model is all but certain."""
    leads: bool
    """Whether the wood is the model's answer."""


@dataclass(frozen=True)
class Sight:
    framing: Framing
    pixels: np.ndarray
    """The decoded image. Maps and masks have its height and width."""
    size: tuple[int, int]
    """The upright original's width and height."""

    @property
    def place(self) -> Box:
        """The part of the original that was decoded."""
        width, height = self.size
        squeezed = self.framing.fit == "squeeze"
        return Box(0, 0, height, width) if squeezed else kept_part(width, height)

    @cached_property
    def boxes(self) -> list[Box]:
        return self.framing.boxes(self.pixels.shape)

    @cached_property
    def seen(self) -> np.ndarray:
        seen = np.zeros(self.pixels.shape[:2], bool)
        for box in self.boxes:
            box.of(seen)[:] = True
        return seen

    def stitched(self, cells: np.ndarray) -> np.ndarray:
        """From a coarse grid for each view to one map, which is NaN where no view reaches."""
        total, weights = np.zeros((2, *self.seen.shape), np.float32)
        for box, own in zip(self.boxes, cells, strict=True):
            # Each view fades towards its edges, so overlapping ones leave no seam.
            fade = np.outer(np.bartlett(box.height + 2)[1:-1], np.bartlett(box.width + 2)[1:-1])
            box.of(total)[:] += fade * cv2.resize(own.astype(np.float32), (box.width, box.height))
            box.of(weights)[:] += fade
        return np.divide(total, weights, out=np.full_like(total, np.nan), where=self.seen)

    def painted_out(self, mask: np.ndarray) -> Sight:
        """Filled from the pixels around it: a flat colour would itself be a striking mark."""
        filled = cv2.inpaint(self.pixels, mask.astype(np.uint8), 2, cv2.INPAINT_TELEA)
        return replace(self, pixels=filled)

    def elsewhere(self, mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The same shapes and area at a random place, wrapped round the edges of what is seen."""
        inside = np.ix_(self.seen.any(1), self.seen.any(0))
        moved, own = np.zeros_like(mask), mask[inside]
        steps = [int(side * rng.uniform(0.1, 0.9)) for side in own.shape]
        moved[inside] = np.roll(own, steps, (0, 1))
        return moved


Judge = Callable[[Sight], Confidence]
