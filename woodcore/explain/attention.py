"""Attention and attention rollout, for plain transformers and for Swin's shifted windows."""

from typing import Any

import numpy as np
import torch
from timm.models import SwinTransformer
from timm.models.swin_transformer import window_partition
from torch import Tensor, nn

from woodcore.errors import WoodcoreError
from woodcore.explain.tracing import Trace, Tracer


def attention_map(tracer: Tracer, trace: Trace, *, rollout: bool) -> np.ndarray:
    """Follow the weight of the tokens that the head reads back to the patches they drew on."""
    if not trace.attention:
        raise WoodcoreError("This network's attention cannot be read. Choose another method.")
    steps = list(zip(tracer.blocks, trace.attention, strict=True))[::-1]
    # In rollout, half of each token passes round the attention, on the residual connection.
    steps, kept = (steps, 0.5) if rollout else (steps[:1], 0.0)
    views = len(trace.scores)
    if isinstance(tracer.backbone, SwinTransformer):
        grid = torch.ones(views, *steps[0][0].input_resolution)
        for block, attention in steps:
            # Going back through a merging of patches shares a token's weight among its parts.
            grid = nn.functional.interpolate(grid[:, None], block.input_resolution)[:, 0]
            grid = kept * grid + (1 - kept) * _through_windows(grid, block, attention)
        return trace.sight.stitched(grid.numpy())
    weights = torch.zeros(views, 1, trace.attention[0].shape[-1])
    prefix = tracer.backbone.num_prefix_tokens
    weights[..., slice(1) if tracer.backbone.global_pool == "token" else slice(prefix, None)] = 1
    for _, attention in steps:
        weights = kept * weights + (1 - kept) * weights @ attention
    grid = weights[:, 0, prefix:].unflatten(1, tracer.token_grid(trace.sight))
    return trace.sight.stitched(grid.numpy())


def _through_windows(grid: Tensor, block: Any, attention: Tensor) -> Tensor:
    """The tokens' numbers are shifted, padded and cut as the block does its tokens. 0 pads."""
    (rows, columns), (high, wide) = grid.shape[1:], block.window_size
    numbers = torch.arange(1, grid.numel() + 1).view(grid.shape)
    numbers = numbers.roll([-shift for shift in block.shift_size], (1, 2))
    numbers = nn.functional.pad(numbers, (0, -columns % wide, 0, -rows % high))
    members = window_partition(numbers[..., None], block.window_size).flatten(1)
    weights = nn.functional.pad(grid.flatten(), (1, 0))
    weights[members] = (weights[members][:, None] @ attention)[:, 0]
    return weights[1:].view(grid.shape)
