"""How much work a run is, and so how long it will take."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from woodcore.learning.manifest import ManifestRow
from woodcore.learning.recipes import Recipe

VIEWS_OF_STRIPS = 5
AUGMENTED_COPIES = 3
_VIEWS_IN_A_ZOOMED_IMAGE = 2.4  # five, each with under half of the pixels


@dataclass(frozen=True)
class Speed:
    """Seconds for one view, or for one image where it says so."""

    device: str
    starting: float
    """Once for a run."""
    decoding: float
    """For one image."""
    looking: float
    learning: float = 0
    learning_head: float = 0


@dataclass(frozen=True)
class Workload:
    """Numbers of views."""

    images: int
    before: int
    each_epoch: int
    validating: int
    after: int

    @classmethod
    def of(cls, recipe: Recipe, manifest: Sequence[ManifestRow]) -> "Workload":
        images = len(manifest)
        if not recipe.fine_tunes:
            woods = Counter(row.label for row in manifest if row.use == "learn")
            zoomed = sum(min(count, recipe.zoomed_images) for count in woods.values())
            return cls(images, round(_VIEWS_IN_A_ZOOMED_IMAGE * zoomed), 0, 0, images)
        learnt, validating, tested = (
            [row.label for row in manifest if row.use == use]
            for use in ("learn", "validate", "test")
        )
        validating = validating or learnt
        if recipe.network == "strips":
            patches = recipe.patches * len(set(learnt))
            checks = recipe.test_patches * len(set(validating))
            after = VIEWS_OF_STRIPS * images + recipe.test_patches * len(set(tested))
            return cls(
                images, (patches + checks) * bool(recipe.head_epochs), patches, checks, after
            )
        before = len(learnt) + len(validating) if recipe.network == "texture" else 0
        return cls(images, before, len(learnt) * len(copies(recipe)), len(validating), images)

    def epoch_seconds(self, speed: Speed) -> float:
        return self.each_epoch * speed.learning + self.validating * speed.looking

    def seconds(self, speed: Speed, head_epochs: int, epochs: int) -> float:
        return (
            speed.starting
            + self.images * speed.decoding
            + (self.before + self.after) * speed.looking
            + head_epochs * self.each_epoch * speed.learning_head
            + epochs * self.epoch_seconds(speed)
        )


def copies(recipe: Recipe) -> list[bool]:
    """For each time that an epoch shows a training image, whether it is augmented."""
    if recipe.augment and recipe.augmentation == "kilic":
        return [False] + [True] * AUGMENTED_COPIES
    return [recipe.augment]
