"""Where a network's ready-trained weights come from: the model hub, or a folder."""

import json
import logging
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from woodcore.errors import WoodcoreError
from woodcore.loading import loading_library

UNSTATED_LICENCE = "not stated"


@dataclass(frozen=True)
class Weights:
    backbone: str
    """A timm model."""
    licence: str
    file: str | None = None
    """The user's safetensors file. None: the hub's."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """For timm's builder, where the weights do not have the model's usual shape."""
    config: dict[str, Any] = field(default_factory=dict)
    """What overrules timm's configuration of the model."""

    def sentence(self) -> str:
        origin = self.file or "huggingface.co"
        return f"Network: {self.backbone}, from {origin}. Licence: {self.licence}."


def from_hub(backbone: str) -> Weights:
    with loading_library:  # takes seconds, which only a run with a backbone of its own should pay
        import timm

    try:
        config = timm.get_pretrained_cfg(backbone) if timm.is_model(backbone) else None
    except RuntimeError:
        config = None
    if config is None:
        raise WoodcoreError(
            f"timm has no network called '{backbone}'. Give a name such as resnet18.a1_in1k."
        )
    return Weights(backbone, config.license or UNSTATED_LICENCE)


def from_folder(place: str | Path, usual: Weights) -> Weights:
    """A copy of a timm model's page on the hub, a folder of such copies, or a safetensors file."""
    path = Path(place).expanduser().resolve()
    if (path / usual.backbone).is_dir():
        path /= usual.backbone
    files = [path] if path.is_file() else sorted(path.glob("*.safetensors"))
    if len(files) != 1 or files[0].suffix != ".safetensors":
        raise WoodcoreError(
            f"{path} must hold one .safetensors file, or a folder called {usual.backbone} that "
            "does. Other kinds of weights file can run programs, so Woodcore does not open them."
        )
    weights = replace(usual, licence=UNSTATED_LICENCE, file=str(files[0]))
    described = files[0].with_name("config.json")
    if not described.exists():
        return weights
    try:
        saved = json.loads(described.read_bytes())
        backbone, config = saved["architecture"], saved.get("pretrained_cfg", {})
    except (ValueError, KeyError, TypeError) as error:
        raise WoodcoreError(
            f"{described} does not describe a timm model. Take the weights from "
            f"huggingface.co/timm, such as timm/{usual.backbone}."
        ) from error
    kept = {key: config[key] for key in ("mean", "std", "input_size") if key in config}
    licence = config.get("license") or UNSTATED_LICENCE
    return Weights(backbone, licence, weights.file, saved.get("model_args", {}), kept)


def download(backbone: str) -> Path:
    """The hub's safetensors file, fetched once for each user of this computer."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with loading_library:
        import timm
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    config = timm.get_pretrained_cfg(backbone)
    wanted = (config and config.hf_hub_id) or f"timm/{backbone}", "model.safetensors"
    if isinstance(kept := try_to_load_from_cache(*wanted), str):
        return Path(kept)
    try:
        return Path(hf_hub_download(*wanted))
    except Exception as error:  # the hub's client raises many kinds
        raise WoodcoreError(
            f"The ready-trained network ({backbone}) could not be downloaded from huggingface.co. "
            "Connect to the internet and resume the run: it is only needed once. Or train again "
            "with a folder that holds the weights."
        ) from error
