"""The ways of training a model."""

from dataclasses import dataclass

from woodcore.errors import WoodcoreError


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    backbone: str
    """A timm vision transformer."""
    blocks: tuple[int, ...]
    """The blocks, counted from 1, whose output is pooled. Later ones are dropped."""
    short_side: int
    shrinkage: float


QUICK = Recipe(
    name="quick",
    summary="A ready-trained network describes the texture of each image, and a simple rule is "
    "fitted to tell the woods apart. It needs no settings and no graphics card.",
    backbone="vit_small_patch14_dinov2.lvd142m",
    blocks=(3, 6, 9),
    short_side=224,
    shrinkage=0.3,
)
RECIPES = {recipe.name: recipe for recipe in (QUICK,)}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise WoodcoreError(
            f"There is no recipe called '{name}'. Choose from {', '.join(RECIPES)}."
        )
    return RECIPES[name]
