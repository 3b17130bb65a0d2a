"""Each recipe's own architecture, shrunk and with random weights, saved as the hub saves it."""

import json

import timm
import torch
from safetensors.torch import save_file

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


def write_miniature(folder, backbone, **shape):
    torch.manual_seed(0)
    model = timm.create_model(backbone, **shape)
    config = {key: model.pretrained_cfg[key] for key in ("mean", "std", "input_size")}
    if side := shape.get("img_size"):
        config["input_size"] = (3, side, side)
    folder.mkdir(parents=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    described = {"architecture": backbone.split(".")[0], "model_args": shape}
    described["pretrained_cfg"] = config | {"license": "cc0-1.0"}
    (folder / "config.json").write_text(json.dumps(described))
    return folder


def write_miniatures(root):
    for name, shape in SHAPES.items():
        backbone = RECIPES[name].weights.backbone
        write_miniature(root / backbone, backbone, **shape)
    return root
