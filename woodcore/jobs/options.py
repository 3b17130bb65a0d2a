"""What a person asks of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from woodcore.errors import WoodcoreError
from woodcore.learning.recipes import QUICK, Recipe, find_recipe
from woodcore.learning.settings import adjusted
from woodcore.learning.weights import from_folder, from_hub
from woodcore.vocabulary import RANKS


@dataclass(frozen=True)
class TrainOptions:
    recipe: str = QUICK.name
    rank: str = RANKS[0]
    seed: int = 0
    kind: str | None = None
    """Like `plane`, the commonest in the collection unless given."""
    plane: str | None = None
    keep_genus_only: bool = False
    """Make 'Khaya sp.' a class even beside named species of Khaya."""
    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For some of RUN_FILTERS, the values that an image may have."""
    groups: Sequence[str] = ()
    """Taxa to learn as one class, such as 'Khaya + Swietenia'."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    backbone: str | None = None
    weights: str | None = None
    """A folder to take them from, in place of the hub."""
    device: str | None = None

    def __post_init__(self) -> None:
        if self.rank not in RANKS:
            raise WoodcoreError(f"A rank is one of {', '.join(RANKS)}, not '{self.rank}'.")

    def chosen_recipe(self) -> Recipe:
        recipe = adjusted(find_recipe(self.recipe), self.settings)
        weights = recipe.weights
        if self.backbone and self.backbone != weights.backbone:
            if not recipe.any_backbone:
                raise WoodcoreError(
                    f"The {recipe.name} recipe has its paper's network. For {self.backbone}, use "
                    "the finetune or quick recipe."
                )
            weights = from_hub(self.backbone)
        return replace(
            recipe, weights=from_folder(self.weights, weights) if self.weights else weights
        )
