"""One pass through a model, keeping what the maps are made from."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from timm.models import Beit, SwinTransformer, VisionTransformer
from torch import Tensor, nn

from woodcore.explain.layers import layer_to_map, layer_to_match
from woodcore.explain.sight import Sight
from woodcore.learning.devices import Device
from woodcore.learning.model import WoodModel
from woodcore.learning.networks import MapTexture, views_of

Cells = list[Tensor]
"""An image's activations at each mapped layer."""


@dataclass
class Trace:
    sight: Sight
    layer: nn.Module
    """It may be called at several depths."""
    rivals: Sequence[Cells] = ()
    """Of other woods. Each cell is then moved half way to the most similar cell among them."""
    stops: bool = False
    """Whether the pass ends at the layer."""
    scores: Tensor = field(init=False)
    """Views × classes."""
    activations: Cells = field(default_factory=list)
    matches: Cells = field(default_factory=list)
    """With `rivals`, those most similar cells."""
    attention: list[Tensor] = field(default_factory=list)
    """Of each block, as the mean of its heads."""


class _Stopped(Exception):
    pass


class Tracer:
    """It takes over the model. Threads may share one."""

    def __init__(self, model: WoodModel) -> None:
        self.model = model.requires_grad_(False)
        self.backbone: Any = model.features.backbone
        self._running = threading.local()
        self._mapped, self._matched = layer_to_map(model), layer_to_match(model)
        for layer in {self._mapped, self._matched}:
            layer.register_forward_hook(self._keep_activation)
        for block in self.blocks:
            block.attn.fused_attn = False  # the fused kernel never shows its weights
            block.attn.attn_drop.register_forward_hook(self._keep_attention)

    @property
    def blocks(self) -> list[Any]:
        """Those whose attention can be read."""
        if isinstance(self.backbone, SwinTransformer):
            stages: Any = self.backbone.layers
            return [block for stage in stages for block in stage.blocks]
        plain = isinstance(self.backbone, VisionTransformer | Beit)
        return [block for block in self.backbone.blocks if hasattr(block, "attn")] if plain else []

    def trace(self, sight: Sight, rivals: Sequence[Cells] = ()) -> Trace:
        return self._run(Trace(sight, self._matched if rivals else self._mapped, rivals))

    def cells_to_match(self, sight: Sight) -> Cells:
        trace = Trace(sight, self._matched, stops=self._matched is not self.model.features.probe)
        return [activation.detach() for activation in self._run(trace).activations]

    def _run(self, trace: Trace) -> Trace:
        self._running.trace, sight = trace, trace.sight
        try:
            with torch.enable_grad(), suppress(_Stopped):
                with Device.named("cpu").autocast():
                    features = self.model.features(views_of(sight.pixels, sight.framing))
                trace.scores = self.model.head(features)
        finally:
            self._running.trace = None
        return trace

    def as_grid(self, activation: Tensor, sight: Sight) -> Tensor:
        """Views × channels × rows × columns, whichever way the network keeps them."""
        activation = activation.float()
        if activation.ndim == 3:
            patches = activation[:, self.backbone.num_prefix_tokens :]
            return patches.unflatten(1, self.token_grid(sight)).permute(0, 3, 1, 2)
        return activation.movedim(self._channel_axis(activation), 1)

    def token_grid(self, sight: Sight) -> tuple[int, int]:
        (high, wide), box = self.backbone.patch_embed.patch_size, sight.boxes[0]
        return box.height // high, box.width // wide

    def _keep_activation(self, layer: nn.Module, given: object, output: Tensor) -> Tensor:
        trace = getattr(self._running, "trace", None)
        if trace is None or layer is not trace.layer:
            return output
        if trace.rivals:
            others = [rival[len(trace.activations)] for rival in trace.rivals]
            trace.matches.append(self._most_similar(output.detach(), others))
            output = (output + trace.matches[-1]) / 2
        # The weights are frozen, so gradients go back only as far as here.
        trace.activations.append(output.requires_grad_())
        if trace.stops:
            raise _Stopped
        return output.clone()

    def _most_similar(self, activation: Tensor, others: Sequence[Tensor]) -> Tensor:
        axis = self._channel_axis(activation)
        cells = activation.movedim(axis, -1)
        bank = torch.cat([other.movedim(axis, -1).flatten(0, -2) for other in others])
        nearest = [torch.cdist(part, bank).argmin(1) for part in cells.flatten(0, -2).split(512)]
        return bank[torch.cat(nearest)].view(cells.shape).movedim(-1, axis)

    def _channel_axis(self, activation: Tensor) -> int:
        probed = isinstance(self.model.features, MapTexture)
        last = getattr(self.backbone, "output_fmt", None) == "NHWC" and not probed
        return -1 if last or activation.ndim == 3 else 1

    def _keep_attention(self, layer: nn.Module, given: object, output: Tensor) -> None:
        if trace := getattr(self._running, "trace", None):
            trace.attention.append(output.detach().float().mean(1))
