"""A miniature of each recipe's network."""

from benchmarks.miniature import write_miniature
from woodcore.learning.recipes import RECIPES

_TOKENS = {"embed_dim": 32, "depth": 4, "num_heads": 2}
SHAPES = {
    "quick": _TOKENS | {"img_size": 56},
    "vgg16-avg": {"mlp_ratio": 0.001},
    "deit": _TOKENS | {"img_size": 64},
    "vit": _TOKENS | {"img_size": 64},
    "beit": _TOKENS | {"img_size": 64},
    "swin": {"embed_dim": 16, "depths": [2, 2], "num_heads": [1, 2], "img_size": 56},
}


def write_miniatures(root):
    for name, shape in SHAPES.items():
        backbone = RECIPES[name].weights.backbone
        write_miniature(root / backbone, backbone, **shape)
    return root
