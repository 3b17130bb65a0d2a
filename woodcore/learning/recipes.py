"""The ways of training a model."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from woodcore.errors import WoodcoreError
from woodcore.learning.weights import Weights


@dataclass(frozen=True)
class Recipe:
    """The fields that a user may set are explained in `settings.py`."""

    name: str
    title: str
    summary: str
    weights: Weights
    network: Literal["texture", "strips", "classifier"]
    size: int = 224
    shrinkage: float = 0.3
    zoomed_images: int = 0
    """How many of each wood teach a second head, for pictures from unknown cameras."""
    pooling: Literal["avg", "max"] = "avg"
    patches: int = 0
    test_patches: int = 0
    head_epochs: int = 0
    head_rate: float = 1e-4
    epochs: int = 0
    batch_size: int = 8
    learning_rate: float = 1e-4
    weight_decay: float = 0.0
    schedule: Literal["decay", "plateau", "cosine"] = "plateau"
    decay: float = 0.0
    lower_after: int = 0
    stop_after: int = 0
    watch: Literal["accuracy", "loss"] = "accuracy"
    """What must improve on the validation images."""
    augment: bool = False
    augmentation: Literal["kilic", "wood"] = "wood"

    @property
    def fine_tunes(self) -> bool:
        return self.epochs > 0

    @property
    def any_backbone(self) -> bool:
        return self.network == "texture"

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Recipe":
        return replace(cls(**saved), weights=Weights(**saved["weights"]))


QUICK = Recipe(
    "quick",
    "Quick",
    "A ready-trained network describes the texture of each image, and a simple rule is fitted to "
    "tell the woods apart. It needs no settings and no graphics card.",
    Weights("vit_small_patch14_dinov2.lvd142m", "apache-2.0"),
    network="texture",
)
ROBUST = replace(
    QUICK,
    name="robust",
    title="Robust",
    summary="The quick model, and a second one that sees only the anatomy, in grey and at several "
    "zooms. It guesses far better on pictures from a camera that it has not learnt.",
    zoomed_images=30,
)
_FINETUNE = replace(
    QUICK,
    name="finetune",
    title="Fine-tune",
    summary="Starts from the quick model and trains the whole network on turned, zoomed and "
    "recoloured images. It never keeps weights that do worse on the validation images.",
    epochs=10,
    batch_size=16,
    learning_rate=1e-5,
    weight_decay=0.01,
    schedule="cosine",
    stop_after=10,
    augment=True,
)


def _ravindran(pooling: Literal["avg", "max"], in_words: str) -> Recipe:
    return Recipe(
        f"vgg16-{pooling}",
        f"VGG16, {in_words} pooling",
        f"Ravindran et al. 2018, for hand-lens images: the first layers of VGG16 with {in_words} "
        "pooling, trained on strips cut from the images.",
        Weights("vgg16.tv_in1k", "bsd-3-clause"),
        network="strips",
        size=192,
        pooling=pooling,
        patches=500,
        test_patches=200,
        head_epochs=30,
        epochs=100,
        learning_rate=1e-3,
        schedule="decay",
        decay=5e-3,
        stop_after=10,
    )


def _kilic(name: str, title: str, backbone: str, licence: str) -> Recipe:
    return Recipe(
        name,
        title,
        f"Kılıç 2025, for micrographs: the {title} transformer, trained on whole images.",
        Weights(backbone, licence),
        network="classifier",
        epochs=10,
        weight_decay=0.01,
        lower_after=2,
        stop_after=3,
        watch="loss",
        augmentation="kilic",
    )


RECIPES = {
    recipe.name: recipe
    for recipe in (
        QUICK,
        ROBUST,
        _FINETUNE,
        _ravindran("avg", "average"),
        _ravindran("max", "max"),
        _kilic("deit", "DeiT-B", "deit_base_patch16_224.fb_in1k", "apache-2.0"),
        _kilic("vit", "ViT-B", "vit_base_patch16_224.orig_in21k_ft_in1k", "apache-2.0"),
        _kilic("beit", "BEiT-B", "beit_base_patch16_224.in22k_ft_in22k_in1k", "apache-2.0"),
        _kilic("swin", "Swin-T", "swin_tiny_patch4_window7_224.ms_in1k", "mit"),
    )
}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise WoodcoreError(
            f"There is no recipe called '{name}'. Choose from {', '.join(RECIPES)}."
        )
    return RECIPES[name]
