"""A recipe's stages of training, and the learning rate at each step of them."""

import math
from dataclasses import dataclass

from woodcore.learning.checkpoints import Position
from woodcore.learning.recipes import Recipe

_WARM_UP_SHARE = 0.05


@dataclass(frozen=True)
class Stage:
    name: str
    head_only: bool
    epochs: int
    recipe: Recipe

    def is_over(self, position: Position) -> bool:
        stalled = not self.head_only and position.without_gain >= self.recipe.stop_after
        return stalled or position.epoch >= self.epochs

    def rate(self, position: Position, steps_per_epoch: int) -> float:
        recipe, steps = self.recipe, position.epoch * steps_per_epoch + position.step
        if self.head_only:
            return recipe.head_rate
        if recipe.schedule == "cosine":
            done = (steps + 0.5) / (self.epochs * steps_per_epoch)
            warmth = min(1, done / _WARM_UP_SHARE)
            return recipe.learning_rate * warmth * (1 + math.cos(math.pi * done)) / 2
        return recipe.learning_rate * position.rate_factor / (1 + recipe.decay * steps)

    def end_epoch(self, position: Position, score: float) -> None:
        """`score` is what the recipe watches, turned so that more is better."""
        position.epoch, position.step = position.epoch + 1, 0
        if position.stage_best is None or score > position.stage_best:
            position.stage_best, position.without_gain = score, 0
            return
        position.without_gain += 1
        if self.recipe.lower_after and position.without_gain % self.recipe.lower_after == 0:
            position.rate_factor *= 0.1


def stages_of(recipe: Recipe) -> list[Stage]:
    stages = [
        Stage("Head alone", True, recipe.head_epochs, recipe),
        Stage("All layers", False, recipe.epochs, recipe),
    ]
    return [stage for stage in stages if stage.epochs]
