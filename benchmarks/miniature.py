"""A network's own architecture, shrunk and with random weights, saved as the hub saves it."""

import json
from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import save_file


def write_miniature(folder: Path, backbone: str, **shape: Any) -> Path:
    torch.manual_seed(0)
    model: Any = timm.create_model(backbone, **shape)
    config = {key: model.pretrained_cfg[key] for key in ("mean", "std", "input_size")}
    if side := shape.get("img_size"):
        config["input_size"] = (3, side, side)
    folder.mkdir(parents=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    described: dict[str, Any] = {"architecture": backbone.split(".")[0], "model_args": shape}
    described["pretrained_cfg"] = config | {"license": "cc0-1.0"}
    (folder / "config.json").write_text(json.dumps(described))
    return folder
