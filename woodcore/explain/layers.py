"""Where in each kind of network a map is read. benchmarks/maps.py tests these choices."""

from typing import Any

from timm.models import Beit, SwinTransformer, VisionTransformer
from torch import nn

from woodcore.errors import WoodcoreError
from woodcore.learning.model import WoodModel
from woodcore.learning.networks import MapTexture, TokenTexture


def layer_to_map(model: WoodModel) -> nn.Module:
    features = model.features
    backbone: Any = features.backbone
    if isinstance(features, TokenTexture):
        return backbone.norm  # it is applied at each depth that is pooled
    if isinstance(features, MapTexture):
        return features.probe
    if isinstance(backbone, nn.Sequential):
        return backbone[-3]  # before the pooling over the whole strip
    if isinstance(backbone, SwinTransformer):
        return backbone.layers[-2]  # in the last stage one window covers the whole picture
    if isinstance(backbone, VisionTransformer | Beit):
        # After the last block no patch reaches the class token, so it has no gradient.
        return backbone.blocks[-2]
    if stages := getattr(backbone, "feature_info", None):
        return backbone.get_submodule(stages[-1]["module"])
    raise WoodcoreError("This kind of network cannot be mapped. Train with another backbone.")


def layer_to_match(model: WoodModel) -> nn.Module:
    """Deep in a transformer every cell knows of the whole picture, and matches none elsewhere."""
    features = model.features
    backbone: Any = features.backbone
    if isinstance(features, TokenTexture):
        return backbone.blocks[features.indices[0]]
    return layer_to_map(model)
