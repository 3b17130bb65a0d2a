"""How far a picture lies from each wood, along the directions that tell the woods apart."""

from dataclasses import dataclass

import torch
from torch import Tensor

from woodcore.learning.head import LinearHead


@dataclass(frozen=True)
class Discriminant:
    origin: Tensor
    axes: Tensor
    """Features × directions, scaled so that a wood's images spread alike along each."""
    means: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, head: LinearHead, features: Tensor, labels: Tensor) -> "Discriminant":
        """`head` was fitted to these features, so its weights already span those directions."""
        weights = head.linear.weight / head.spread
        members = torch.bincount(labels, minlength=len(weights)).clamp_min(1)[:, None]
        means = torch.zeros_like(weights).index_add_(0, labels, features) / members - head.centre
        means[head.linear.bias.isinf()] = 0  # a class without images
        sizes, directions = torch.linalg.eigh((means @ weights.T).double())
        real = sizes > (1e-5 * sizes[-1]).clamp_min(1e-12)
        axes = weights.T @ (directions[:, real] / sizes[real].sqrt()).float()
        return cls(head.centre.clone(), axes, means @ axes)

    def distances(self, features: Tensor) -> Tensor:
        """Images × classes, where the collection's average image lies at 1 from every class.

        A stranger falls short of every wood, however far that wood stands from the rest.
        """
        places, lengths = (features - self.origin) @ self.axes, self.means.square().sum(1)
        squares = places.square().sum(1, keepdim=True) - 2 * places @ self.means.T + lengths
        return (squares.clamp_min(0) / lengths.clamp_min(1e-12)).sqrt()
