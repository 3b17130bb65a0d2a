"""Which parts of which images a network is trained, validated and tested on."""

import json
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
            Sample(i, self._clear_box(i, chance.random()), augmented)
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

        They are spread evenly over its images, so a genus keeps its species' proportions. An image
        with no room between its artifacts gives none, unless its class has no other.
        """
        classes = defaultdict(list)
        for image in sorted(images, key=lambda image: self.manifest[image].taxon):
            classes[self.manifest[image].label].append(image)
        samples = []
        for every in classes.values():
            own = [image for image in every if self._clearest(image)[1]] or every
            picks = ((np.arange(per_class) + 0.5) * len(own) / per_class).astype(int)
            for pick, count in Counter(picks.tolist()).items():
                boxes = (self._clear_box(own[pick], (n + 0.5) / count) for n in range(count))
                samples += [Sample(own[pick], box) for box in boxes]
        return samples

    def _clear_box(self, image: int, along: float) -> Box:
        """The frame, slid from 0 to 1 over the places that avoid the image's artifacts."""
        places, _ = self._clearest(image)
        return self.framing.box(
            self.shapes[image], along if places is None else places[int(along * len(places))]
        )

    def _clearest(self, image: int) -> tuple[np.ndarray | None, bool]:
        """Where the frame covers least artifact (None: anywhere), and whether it covers none."""
        if not self.manifest[image].artifacts:
            return None, True
        height, width = self.shapes[image][:2]
        room = np.array([height - self.framing.height, width - self.framing.width])
        places = np.linspace(0, 1, room.max() + 1)
        starts = np.round(places[:, None, None] * room)
        ends = starts + np.array([self.framing.height, self.framing.width])
        bounds = np.array(json.loads(self.manifest[image].artifacts)) * [
            height,
            width,
            height,
            width,
        ]
        sides = np.minimum(ends, bounds[:, 2:]) - np.maximum(starts, bounds[:, :2])
        covered = sides.clip(0).prod(2).sum(1)
        return places[covered == covered.min()], not covered.min()


def in_batches(order: np.ndarray, size: int) -> list[np.ndarray]:
    """A last batch of one joins the one before it: batch norm cannot learn from one."""
    return np.split(order, range(size, len(order) - 1, size))
