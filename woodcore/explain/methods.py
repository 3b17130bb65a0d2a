"""The ways of making a heat map, and which suits each recipe."""

from dataclasses import dataclass
from typing import Literal

from woodcore.errors import WoodcoreError
from woodcore.learning.recipes import Recipe


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    cam: str = ""
    """Its class in the grad-cam package. Without one it reads attention, which names no wood."""
    baseline: Literal["zero", "mean", "rivals"] = "zero"
    """What a cell is measured from: nothing, the image's mean, or its match in other woods."""


METHODS = {
    method.name: method
    for method in (
        Method("matched", "Matched HiResCAM", "HiResCAM", "rivals"),
        Method("centred", "Centred HiResCAM", "HiResCAM", "mean"),
        Method("gradcam", "Grad-CAM", "GradCAM"),
        Method("gradcam++", "Grad-CAM++", "GradCAMPlusPlus"),
        Method("hirescam", "HiResCAM", "HiResCAM"),
        Method("layercam", "LayerCAM", "LayerCAM"),
        Method("attention", "Attention"),
        Method("rollout", "Attention rollout"),
    )
}
_TRANSFORMERS = ("vit_", "deit", "beit", "swin_")


def methods_for(recipe: Recipe) -> list[Method]:
    """The default comes first."""
    attends = recipe.weights.backbone.startswith(_TRANSFORMERS)
    own = [method for method in METHODS.values() if method.cam or attends]
    # The first layers of a VGG see so little round each cell that matching gains nothing.
    default = "centred" if recipe.network == "strips" else "matched"
    return sorted(own, key=lambda method: method.name != default)


def find_method(recipe: Recipe, name: str | None) -> Method:
    own = methods_for(recipe)
    wanted = name and name.lower().replace("-", "")
    for method in own:
        if wanted in (None, method.name):
            return method
    raise WoodcoreError(
        f"There is no map called '{name}' for {recipe.weights.backbone}. Choose from "
        f"{', '.join(method.name for method in own)}."
    )
