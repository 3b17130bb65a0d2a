"""How far a picture lies from each wood, along the directions that tell the woods apart."""

from dataclasses import dataclass

import torch
from torch import Tensor

from woodcore.learning.head import LinearHead

# A camera that has shown few of the woods may be showing one of the others.
_STRICTER_FOR_UNSEEN = 0.6


@dataclass(frozen=True)
class Discriminant:
    origin: Tensor
    axes: Tensor
    """Features × directions, scaled so that a wood's images spread alike along each."""
    means: Tensor
    """Of each class as each camera shows it."""
    reaches: Tensor
    """Classes × cameras: the squared distance from the mean that counts as 1."""

    @classmethod
    @torch.no_grad()
    def of(
        cls, head: LinearHead, features: Tensor, labels: Tensor, cameras: Tensor | None = None
    ) -> "Discriminant":
        """`head` was fitted to these features, so its weights already span those directions."""
        means, members = head.means_of(features, labels, cameras)
        weights = (head.linear.weight / head.spread)[members > 0]
        sizes, directions = torch.linalg.eigh((means[members > 0] @ weights.T).double())
        real = sizes > (1e-5 * sizes[-1]).clamp_min(1e-12)
        axes = weights.T @ (directions[:, real] / sizes[real].sqrt()).float()

        places = (means @ axes).unflatten(0, (head.classes, head.looks))
        members = members.view(head.classes, head.looks)
        # What sets a camera apart is shared by all its pictures, and speaks for no wood.
        averages = (places * members[..., None]).sum(0) / members.sum(0).clamp_min(1)[:, None]
        unseen = 1 - (members > 0).sum(0) / members.any(1).sum()
        reaches = (places - averages).square().sum(2) * (1 - _STRICTER_FOR_UNSEEN * unseen) ** 2
        return cls(head.centre.clone(), axes, places.flatten(0, 1), reaches * (members > 0))

    @classmethod
    def from_saved(cls, saved: dict[str, Tensor]) -> "Discriminant":
        means = saved["means"]
        of_one_camera = means.square().sum(1, keepdim=True)
        return cls(saved["origin"], saved["axes"], means, saved.get("reaches", of_one_camera))

    def distances(self, features: Tensor) -> Tensor:
        """Images × classes, where a camera's average image lies at 1 from every class.

        A stranger falls short of every wood, however far that wood stands from the rest.
        """
        places, lengths = (features - self.origin) @ self.axes, self.means.square().sum(1)
        squares = places.square().sum(1, keepdim=True) - 2 * places @ self.means.T + lengths
        shares = squares.clamp_min(1e-6).unflatten(1, self.reaches.shape)
        return (shares / self.reaches.clamp_min(1e-12)).amin(2).sqrt()
