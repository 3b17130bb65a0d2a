"""A network's forward and backward passes, recorded once as CUDA graphs and then replayed.

With small batches a card spends most of a step waiting for Python to hand it the next kernel.
"""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor, nn

from woodcore.learning.devices import Device

Forward = Callable[[Tensor], Tensor]


class Replay:
    """For pixels of one shape. No tensor from an earlier pass may still hold its gradient graph."""

    def __init__(
        self, forward: Forward, network: nn.Module, pixels: Tensor, stream: torch.cuda.Stream
    ) -> None:
        self._pixels = pixels.clone()
        self._forward, self._backward = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._forward, stream=stream):
            features = forward(self._pixels)
        self._features, self._gradient = features.detach(), torch.zeros_like(features)
        with torch.cuda.graph(self._backward, self._forward.pool(), stream):
            features.backward(self._gradient)
        self._gradients = [(weights, weights.grad) for weights in network.parameters()]
        network.zero_grad()

    def __call__(self, pixels: Tensor) -> Tensor:
        """Features whose gradient replaces that of the network's weights."""
        self._pixels.copy_(pixels)
        self._forward.replay()
        features = self._features.clone().requires_grad_()
        features.register_hook(self._propagate)
        return features

    def _propagate(self, gradient: Tensor) -> None:
        self._gradient.copy_(gradient)
        self._backward.replay()
        for weights, own in self._gradients:
            weights.grad = own


def record(forward: Forward, network: nn.Module, pixels: Tensor, device: Device) -> Replay | None:
    """None where the network cannot be recorded, or the card has no memory to spare for it."""
    stream = torch.cuda.Stream(device.place)
    torch.cuda.synchronize(device.place)
    with torch.cuda.stream(stream):
        # The first pass also tunes and compiles, which a recording must not.
        needed = _memory_of_pass(forward, pixels)
        possible = device.has_room_for(needed) and _never_waits(forward, pixels)
    torch.cuda.synchronize(device.place)
    network.zero_grad()
    return Replay(forward, network, pixels, stream) if possible else None


def _memory_of_pass(forward: Forward, pixels: Tensor) -> int:
    before = torch.cuda.memory_allocated(pixels.device)
    features = forward(pixels)
    held = torch.cuda.memory_allocated(pixels.device) - before
    features.backward(torch.zeros_like(features))
    return held


def _never_waits(forward: Forward, pixels: Tensor) -> bool:
    """A pass that waits for the card would break a recording, and CUDA's state with it."""
    with warnings.catch_warnings(action="ignore"):  # that this mode is a prototype
        torch.cuda.set_sync_debug_mode("error")
    try:
        _memory_of_pass(forward, pixels)
    except RuntimeError:
        return False
    finally:
        torch.cuda.set_sync_debug_mode("default")
    return True
