"""Which parts of which images a network is trained, validated and tested on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from woodcore.learning.framing import Box, Framing
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.recipes import Recipe
from woodcore.learning.workload import copies


class Sample(NamedTuple):
    image: int
    """Its place in the manifest."""
    box: Box
    augmented: bool = False


@dataclass(frozen=True)
class Sampler:
    recipe: Recipe
    framing: Framing
    manifest: Sequence[ManifestRow]
    shapes: Sequence[tuple[int, ...]]
    """Of the decoded images."""

    def images(self, use: str) -> list[int]:
        return [index for index, row in enumerate(self.manifest) if row.use == use]

    def views(self, images: Sequence[int]) -> list[Sample]:
        """What identifying these images looks at."""
        return [Sample(i, box) for i in images for box in self.framing.boxes(self.shapes[i])]

    def training(self, chance: np.random.Generator) -> list[Sample]:
        """One epoch, not yet shuffled. Patches are the same in every epoch."""
        images = self.images("learn")
        if self.recipe.network == "strips":
            return self.patches(images, self.recipe.patches)
        return [
            Sample(i, self.framing.box(self.shapes[i], chance.random()), augmented)
            for i in images
            for augmented in copies(self.recipe)
        ]

    def validation(self) -> list[Sample]:
        """Where no image can be spared, the training images have to do."""
        images = self.images("validate") or self.images("learn")
        if self.recipe.network == "strips":
            return self.patches(images, self.recipe.test_patches)
        return self.views(images)

    def patches(self, images: Sequence[int], per_class: int) -> list[Sample]:
        """As many of each class, overlapping where it has few images.

        They are spread evenly over its images, so a genus keeps its species' proportions.
        """
        classes = defaultdict(list)
        for image in sorted(images, key=lambda image: self.manifest[image].taxon):
            classes[self.manifest[image].label].append(image)
        samples = []
        for own in classes.values():
            picks = ((np.arange(per_class) + 0.5) * len(own) / per_class).astype(int)
            for pick, count in Counter(picks.tolist()).items():
                shape = self.shapes[own[pick]]
                boxes = (self.framing.box(shape, (n + 0.5) / count) for n in range(count))
                samples += [Sample(own[pick], box) for box in boxes]
        return samples


def in_batches(order: np.ndarray, size: int) -> list[np.ndarray]:
    """A last batch of one joins the one before it: batch norm cannot learn from one."""
    return np.split(order, range(size, len(order) - 1, size))
