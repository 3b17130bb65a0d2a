"""Grad-CAM and its variants, for any network."""

import numpy as np
import pytorch_grad_cam
import torch
from torch import Tensor

from woodcore.explain.questions import Question
from woodcore.explain.tracing import Trace, Tracer


def class_activation(tracer: Tracer, trace: Trace, question: Question) -> np.ndarray:
    """What speaks for one wood rather than for the other, or else for the average wood."""
    method = question.method
    with torch.enable_grad():
        margin = _margin(trace.scores, list(question.classes), list(question.against))
    gradients = torch.autograd.grad(margin, trace.activations, retain_graph=True)
    # Calling the package's object would rescale each view by itself, and they could not be joined.
    weigh = getattr(pytorch_grad_cam, method.cam)(tracer.model.head, []).get_cam_image
    heat = np.zeros(trace.sight.seen.shape, np.float32)
    for depth, own in enumerate(trace.activations):
        pair = own.detach() - (trace.matches[depth] if trace.rivals else 0), gradients[depth]
        activation, gradient = (tracer.as_grid(each, trace.sight).numpy() for each in pair)
        if method.baseline == "mean":
            activation = activation - activation.mean((0, 2, 3), keepdims=True)
        cells = weigh(None, None, None, activation, gradient, False)
        if method.baseline == "zero":
            cells = cells.clip(0)  # as published: layer by layer, before enlarging
        heat += trace.sight.stitched(cells * cells[0].size)  # for each unit of area, at any depth
    return heat.clip(0)


def _margin(scores: Tensor, classes: list[int], against: list[int]) -> Tensor:
    """Summed over the views. A score alone means nothing: softmax ignores what all share."""
    own = scores[:, classes].logsumexp(1)
    if against:
        return (own - scores[:, against].logsumexp(1)).sum()
    return (own - scores[:, scores[0].isfinite()].mean(1)).sum()
