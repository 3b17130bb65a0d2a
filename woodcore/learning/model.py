"""What every recipe yields: a torch module from pixels to class scores, with its preprocessing."""

from pathlib import Path

import torch
from torch import Tensor, nn

from woodcore.learning.head import LinearHead
from woodcore.learning.networks import Features, build_features
from woodcore.learning.recipes import Recipe


class WoodModel(nn.Module):
    """`features.prepare` turns an image file into the views that it takes."""

    temperature: Tensor

    def __init__(self, features: Features, head: nn.Module) -> None:
        super().__init__()
        self.features = features
        self.head = head
        self.register_buffer("temperature", torch.tensor(1.0))

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.features(pixels)) / self.temperature

    def image_scores(self, views: Tensor) -> Tensor:
        """From features (images × views × size) to scores whose softmax is calibrated.

        The views' probabilities are summed first, so the temperature never changes the winner.
        """
        each = self.head(views.flatten(0, 1)).unflatten(0, views.shape[:2])
        return each.log_softmax(2).logsumexp(1) / self.temperature


def build_model(recipe: Recipe, classes: int, weights: Path | None, cameras: int = 1) -> WoodModel:
    features = build_features(recipe, weights)
    size = features.size
    head: nn.Module
    if recipe.network == "texture":
        head = LinearHead(size, classes, cameras)
    elif recipe.network == "strips":
        head = nn.Sequential(nn.BatchNorm1d(size), nn.Dropout(0.5), nn.Linear(size, classes))
    else:
        head = nn.Linear(size, classes)
    return WoodModel(features, head).eval()
