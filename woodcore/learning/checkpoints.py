"""All that is needed to go on training as if nothing had happened, in one file."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from woodcore.files import write_atomically
from woodcore.learning.journal import Journal

Tensors = dict[str, Tensor]


@dataclass
class Position:
    """How far training has come. Chance is drawn from it, so no generator needs saving."""

    stage: int = 0
    epoch: int = 0
    step: int = 0
    earlier_epochs: int = 0
    """Those of the stages before this one."""
    stage_best: float | None = None
    without_gain: int = 0
    rate_factor: float = 1
    best: list[float] | None = None
    """The validation score of the kept weights."""
    tally: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    """Summed loss, right answers and samples since the last point of the curves."""


@dataclass
class Checkpoint:
    position: Position
    journal: Journal
    scaler: dict[str, Any]
    model: Tensors
    best: Tensors
    optimiser: Tensors


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    tensors = {
        f"{part}/{name}": tensor
        for part in ("model", "best", "optimiser")
        for name, tensor in getattr(checkpoint, part).items()
    }
    rest = [asdict(checkpoint.position), asdict(checkpoint.journal), checkpoint.scaler]
    write_tensors(path, tensors, {"state": json.dumps(rest)})


def read_checkpoint(path: Path) -> Checkpoint | None:
    """None if there is none to be read: starting again leads to the same weights."""
    parts: dict[str, Tensors] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            position, journal, scaler = json.loads(file.metadata()["state"])
            for key in file.keys():  # noqa: SIM118 (it is not a dictionary)
                part, name = key.split("/", 1)
                parts[part][name] = file.get_tensor(key).clone()  # frees the file for replacing
    except (FileNotFoundError, SafetensorError):
        return None
    tensors = (parts["model"], parts["best"], parts["optimiser"])
    return Checkpoint(Position(**position), Journal.from_json(journal), scaler, *tensors)


def write_tensors(path: Path, tensors: Tensors, metadata: dict[str, str] | None = None) -> None:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(plain, metadata))
