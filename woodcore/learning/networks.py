"""The three kinds of network that turn pixels into features."""

from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from torch import Tensor, nn

from woodcore.errors import WoodcoreError
from woodcore.learning.framing import Framing
from woodcore.learning.recipes import Recipe
from woodcore.learning.workload import VIEWS_OF_STRIPS

_IMAGENET = {"mean": timm.data.IMAGENET_DEFAULT_MEAN, "std": timm.data.IMAGENET_DEFAULT_STD}
_STRIP_ASPECT = 8 / 3


class Features(nn.Module):
    """From pixels between 0 and 1 to one vector for each view."""

    mean: Tensor
    std: Tensor

    def __init__(self, backbone: Any, framing: Framing, config: dict[str, Any]) -> None:
        super().__init__()
        self.backbone = backbone
        self.framing = framing
        self.probe = nn.Identity()  # where a heat map can read what no one layer gives out
        for name in ("mean", "std"):
            self.register_buffer(name, torch.tensor(config[name]).view(3, 1, 1))
        self.eval()
        with torch.no_grad():
            self.size: int = self(torch.zeros(1, 3, framing.height, framing.width)).shape[1]

    def prepare(self, content: bytes) -> Tensor:
        """The views of an image file."""
        return views_of(self.framing.decode(content), self.framing)

    def forward(self, pixels: Tensor) -> Tensor:
        precision = next(self.backbone.parameters()).dtype
        return self.describe(((pixels - self.mean) / self.std).to(precision)).float()

    def describe(self, pixels: Tensor) -> Tensor:
        return self.backbone(pixels)

    def of_anatomy(self, features: Tensor) -> Tensor:
        """Those of some views' features that carry best from one camera to another."""
        return features


class TokenTexture(Features):
    """Wood is texture, so patch statistics are pooled at several depths, early ones too."""

    def __init__(self, backbone: Any, size: int) -> None:
        depth = len(backbone.blocks)
        self.indices = sorted({max(0, depth * quarter // 4 - 1) for quarter in (1, 2, 3)})
        backbone.prune_intermediate_layers(self.indices)
        patch = backbone.patch_embed.patch_size[0]
        side = round(size / patch) * patch
        framing = Framing(side, side, "whole", multiple=patch)
        super().__init__(backbone, framing, backbone.pretrained_cfg)

    def describe(self, pixels: Tensor) -> Tensor:
        depths = self.backbone.forward_intermediates(
            pixels,
            indices=self.indices,
            return_prefix_tokens=True,
            norm=True,
            output_fmt="NLC",
            intermediates_only=True,
        )
        pooled = [(prefix[:, 0].float(), *_moments(tokens, 1)) for tokens, prefix in depths]
        return torch.cat([part for parts in pooled for part in parts], 1)

    def of_anatomy(self, features: Tensor) -> Tensor:
        """Without the class token and the first depth."""
        return features.unflatten(1, (len(self.indices), 3, -1))[:, -2:, 1:].flatten(1)


class MapTexture(Features):
    """The same for a network without a class token, at up to four of its depths."""

    def describe(self, pixels: Tensor) -> Tensor:
        maps = self.backbone.forward_intermediates(pixels, intermediates_only=True)
        spaced = map(self.probe, maps[:: -max(1, len(maps) // 4)][:4])
        return torch.cat([part for each in spaced for part in _moments(each.flatten(2), 2)], 1)


def views_of(pixels: np.ndarray, framing: Framing) -> Tensor:
    """Of a decoded image."""
    return torch.from_numpy(framing.views_of(pixels)).permute(0, 3, 1, 2) / 255


def build_features(recipe: Recipe, weights: Path | None) -> Features:
    """Without `weights`, a network that is only fit to be timed, or to have a run's loaded."""
    if recipe.network == "strips":
        return _truncated_vgg(recipe, weights)
    architecture = recipe.weights.backbone.split(".")[0]
    resizable = timm.models.is_model_in_modules(architecture, ["vision_transformer"])
    if recipe.network == "texture" and resizable:
        backbone = _backbone(recipe, weights, img_size=recipe.size, dynamic_img_size=True)
        if getattr(backbone, "has_class_token", False):
            return TokenTexture(backbone, recipe.size)
    backbone = _backbone(recipe, weights)
    config = backbone.pretrained_cfg
    fixed = config.get("fixed_input_size")
    height, width = config["input_size"][1:] if fixed else (recipe.size, recipe.size)
    if recipe.network == "classifier":
        return Features(backbone, Framing(height, width, "squeeze"), _IMAGENET)
    kind = MapTexture if hasattr(backbone, "forward_intermediates") else Features
    return kind(backbone, Framing(height, width, "patches" if fixed else "whole"), config)


def _truncated_vgg(recipe: Recipe, weights: Path | None) -> Features:
    if not recipe.weights.backbone.startswith("vgg"):
        raise WoodcoreError(
            f"The {recipe.name} recipe needs the weights of a VGG, and these are of "
            f"{recipe.weights.backbone}. Name another folder."
        )
    # The dense layers are cut off, and need their half gigabyte only while weights are loaded.
    whole = _backbone(recipe, weights, **{} if weights else {"mlp_ratio": 0.001})
    pools = [i for i, layer in enumerate(whole.features) if isinstance(layer, nn.MaxPool2d)]
    pooling = nn.AdaptiveAvgPool2d(1) if recipe.pooling == "avg" else nn.AdaptiveMaxPool2d(1)
    layers = nn.Sequential(*whole.features[: pools[2] + 1], pooling, nn.Flatten())
    framing = Framing(recipe.size, round(recipe.size * _STRIP_ASPECT), "patches", VIEWS_OF_STRIPS)
    return Features(layers, framing, whole.pretrained_cfg)


def _backbone(recipe: Recipe, weights: Path | None, **options: Any) -> Any:
    chosen, options["num_classes"] = recipe.weights, 0
    source = {"file": str(weights), "custom_load": False} if weights else {}
    try:
        return timm.create_model(
            chosen.backbone,
            pretrained=weights is not None,
            pretrained_cfg_overlay=chosen.config | source,
            **chosen.arguments | options,
        )
    except Exception as error:  # a file of another shape fails in many ways
        raise WoodcoreError(
            f"The weights in {chosen.file or 'the download'} are damaged or do not fit "
            f"{chosen.backbone}. Take that network's files from huggingface.co/timm, and train "
            "again."
        ) from error


def _moments(values: Tensor, over: int) -> tuple[Tensor, Tensor]:
    values = values.float()
    mean = values.mean(over, keepdim=True)
    # The small term keeps a gradient where a channel is flat.
    return mean.squeeze(over), ((values - mean).square().mean(over) + 1e-10).sqrt()
