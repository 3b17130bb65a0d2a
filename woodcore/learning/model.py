"""The quick model: a torch module from pixels to class scores, and its preprocessing."""

import logging
import os
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from torch import Tensor, nn

from woodcore.collection.reader import read_image
from woodcore.errors import WoodcoreError
from woodcore.learning.recipes import Recipe

LONGEST_ASPECT = 4


class TextureFeatures(nn.Module):
    """Wood is texture, so patch statistics are pooled at several depths, early ones too."""

    mean: Tensor
    std: Tensor

    def __init__(self, recipe: Recipe, *, pretrained: bool) -> None:
        super().__init__()
        self.recipe = recipe
        self.indices = [block - 1 for block in recipe.blocks]
        self.backbone = _backbone(recipe, pretrained)
        self.backbone.prune_intermediate_layers(self.indices)
        self.size: int = 3 * len(self.indices) * self.backbone.embed_dim
        for name in ("mean", "std"):
            self.register_buffer(
                name, torch.tensor(self.backbone.pretrained_cfg[name]).view(3, 1, 1)
            )

    def prepare(self, content: bytes) -> Tensor:
        """An image file as pixels from 0 to 1. It keeps its shape: squeezed vessels mislead."""
        image = read_image(content, self.recipe.short_side)
        short = min(image.size)
        width, height = (min(side, LONGEST_ASPECT * short) for side in image.size)
        left, top = (image.width - width) // 2, (image.height - height) // 2
        patch = self.backbone.patch_embed.patch_size[0]
        scale = self.recipe.short_side / short / patch
        resized = image.resize(
            (round(width * scale) * patch, round(height * scale) * patch),
            Image.Resampling.BICUBIC,
            box=(left, top, left + width, top + height),
        )
        return torch.from_numpy(np.array(resized)).permute(2, 0, 1) / 255

    def forward(self, pixels: Tensor) -> Tensor:
        depths = self.backbone.forward_intermediates(
            ((pixels - self.mean) / self.std).to(self.backbone.pos_embed.dtype),
            indices=self.indices,
            return_prefix_tokens=True,
            norm=True,
            output_fmt="NLC",
            intermediates_only=True,
        )
        pooled = []
        for tokens, prefix in depths:
            patches = tokens.float()
            mean = patches.mean(1)
            spread = (patches - mean[:, None]).square().mean(1).sqrt()
            pooled += [prefix[:, 0].float(), mean, spread]
        return torch.cat(pooled, 1)


class LinearHead(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.linear = nn.Linear(features, classes)

    def standardise(self, features: Tensor) -> Tensor:
        return (features - self.centre) / self.spread

    def directions(self, features: Tensor) -> Tensor:
        """Unit vectors, whose dot product says how alike two images are."""
        return nn.functional.normalize(self.standardise(features), dim=-1)

    def forward(self, features: Tensor) -> Tensor:
        return self.linear(self.standardise(features))


class QuickModel(nn.Module):
    """The softmax of its output is the calibrated probability of each class."""

    def __init__(self, features: TextureFeatures, head: LinearHead) -> None:
        super().__init__()
        self.features = features
        self.head = head

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.features(pixels))


def _backbone(recipe: Recipe, pretrained: bool) -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return timm.create_model(
            recipe.backbone,
            pretrained=pretrained,
            num_classes=0,
            img_size=recipe.short_side,
            dynamic_img_size=True,
        )
    except Exception as error:  # the hub's client raises many kinds
        if not pretrained:
            raise
        raise WoodcoreError(
            f"The ready-trained network ({recipe.backbone}) could not be downloaded from "
            "huggingface.co. Connect to the internet and train again: it is only needed once."
        ) from error
