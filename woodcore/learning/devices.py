"""Where a network runs, and at which precision."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import torch

from woodcore.errors import WoodcoreError


@dataclass(frozen=True)
class Device:
    place: torch.device
    precision: torch.dtype

    @classmethod
    def named(cls, name: str) -> "Device":
        """At the fastest precision that it has."""
        place = torch.device(name)
        if place.type == "cuda":
            modern = torch.cuda.get_device_capability(place)[0] >= 8
            return cls(place, torch.bfloat16 if modern else torch.float16)
        if place.type == "mps":
            return cls(place, torch.bfloat16)
        abilities = torch.cpu.get_capabilities()
        fast = abilities.get("avx512_bf16") or abilities.get("amx_bf16")
        return cls(place, torch.bfloat16 if fast else torch.float32)

    @property
    def is_cpu(self) -> bool:
        return self.place.type == "cpu"

    @property
    def description(self) -> str:
        if self.place.type == "cuda":
            what = f"the graphics card ({torch.cuda.get_device_name(self.place)}"
        elif self.place.type == "mps":
            what = "the graphics chip (Apple"
        else:
            what = f"the processor ({os.cpu_count()} cores"
        return f"{what}, {str(self.precision).removeprefix('torch.')})"

    def autocast(self) -> AbstractContextManager[object]:
        mixed = self.precision != torch.float32
        return torch.autocast(self.place.type, self.precision if mixed else None, enabled=mixed)

    def adapt[Network: Any](self, network: Network) -> Network:
        """Move it here, and set it up for speed."""
        if self.is_cpu and self.precision == torch.bfloat16:
            for layer in network.modules():
                if hasattr(layer, "fused_attn"):
                    layer.fused_attn = False  # here the fused kernel is the slower one
        return network.to(self.place, memory_format=torch.channels_last)

    def select(self) -> None:
        if self.place.type == "cuda":
            torch.cuda.set_device(self.place)

    def seed(self, seed: int) -> None:
        """Quicker than `torch.manual_seed`, which matters when it is done at every step."""
        (
            torch.default_generator if self.is_cpu else torch.get_device_module(self.place)
        ).manual_seed(seed)

    def has_room_for(self, size: int) -> bool:
        """Whether images of this many bytes can stay in its memory and leave room to train."""
        return self.place.type == "cuda" and size < torch.cuda.mem_get_info(self.place)[0] / 4


def device_names(wanted: str | None = None) -> list[str]:
    """Every device that is `wanted`. By default those of the best kind: CUDA, MPS, then the CPU."""
    every = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    every += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    wanted = wanted or every[0].split(":")[0]
    if names := [name for name in every if wanted in (name, name.split(":")[0])]:
        return names
    raise WoodcoreError(f"This computer has no device '{wanted}'. It has: {', '.join(every)}.")
