"""What a user may change in a recipe. The page and the command line are both built from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from woodcore.errors import WoodcoreError
from woodcore.learning.recipes import RECIPES, Recipe


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    explanation: str
    applies: Callable[[Recipe], bool]
    least: float = 0
    most: float = 1

    @property
    def type(self) -> type:
        return type(getattr(RECIPES["quick"], self.name))


def _fine_tunes(recipe: Recipe) -> bool:
    return recipe.fine_tunes


def _on_strips(recipe: Recipe) -> bool:
    return recipe.network == "strips"


def _on_images(recipe: Recipe) -> bool:
    return recipe.fine_tunes and not _on_strips(recipe)


# fmt: off
SETTINGS = (
    Setting("augment", "Augment", "Learn from turned and recoloured copies of the training images.",
            _on_images),
    Setting("epochs", "Epochs", "The most passes through the training images.",
            _fine_tunes, 1, 10_000),
    Setting("stop_after", "Stop after", "Stop when this many epochs in a row bring no gain.",
            _fine_tunes, 1, 10_000),
    Setting("batch_size", "Batch size", "Images in each step. Fewer need less memory.",
            _fine_tunes, 2, 4096),
    Setting("learning_rate", "Learning rate", "How far each step moves the weights.",
            _fine_tunes, 1e-8, 1),
    Setting("weight_decay", "Weight decay", "How hard the weights are pulled towards zero.",
            _on_images),
    Setting("lower_after", "Lower the rate after", "Epochs without gain that cut it to a tenth.",
            lambda recipe: recipe.lower_after > 0, 1, 10_000),
    Setting("decay", "Decay of the rate", "The rate is divided by 1 + decay × steps.",
            _on_strips),
    Setting("head_epochs", "Head epochs", "Passes that first train the last layer alone.",
            _on_strips, 0, 10_000),
    Setting("head_rate", "Head learning rate", "The learning rate of those passes.",
            _on_strips, 1e-8, 1),
    Setting("patches", "Training patches", "Strips cut from each wood's training images.",
            _on_strips, 1, 100_000),
    Setting("test_patches", "Test patches", "Strips of each wood for validation, and for the test.",
            _on_strips, 1, 100_000),
    Setting("size", "Size in pixels", "The short side of the image or strip that the network sees.",
            lambda recipe: recipe.network != "classifier", 32, 1024),
)
# fmt: on


def settings_of(recipe: Recipe) -> list[Setting]:
    return [setting for setting in SETTINGS if setting.applies(recipe)]


def adjusted(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    own = {setting.name: setting for setting in settings_of(recipe)}
    for name, value in changes.items():
        if name not in own:
            raise WoodcoreError(
                f"The {recipe.name} recipe has no setting '{name}'. It has: {', '.join(own)}."
            )
        setting = own[name]
        if not setting.least <= value <= setting.most or setting.type(value) != value:
            kind = "a whole number" if setting.type is int else "a number"
            raise WoodcoreError(
                f"{setting.label} cannot be {value}. Give {kind} from {setting.least:g} to "
                f"{setting.most:g}."
            )
    return replace(recipe, **{name: own[name].type(value) for name, value in changes.items()})


def changed_settings(recipe: Recipe) -> dict[str, Any]:
    """By label, the settings in which `recipe` differs from its row of the table."""
    usual = RECIPES.get(recipe.name, recipe)
    return {
        setting.label: getattr(recipe, setting.name)
        for setting in SETTINGS
        if getattr(recipe, setting.name) != getattr(usual, setting.name)
    }
