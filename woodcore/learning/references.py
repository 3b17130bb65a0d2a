"""The features of the learnt images, to which a new picture is compared."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from woodcore.learning.head import centre_and_spread


@dataclass(frozen=True)
class References:
    centre: Tensor
    spread: Tensor
    directions: Tensor

    @classmethod
    def of(cls, features: Tensor) -> "References":
        centre, spread = centre_and_spread(features)
        return cls(centre, spread, nn.functional.normalize((features - centre) / spread))

    def direction(self, features: Tensor) -> Tensor:
        return nn.functional.normalize((features - self.centre) / self.spread, dim=-1)

    def likeness(self, features: Tensor) -> Tensor:
        """To each learnt image, from -1 to 1."""
        return self.direction(features) @ self.directions.T

    def nearest(self, features: Tensor) -> Tensor:
        """Each image's likeness to the learnt image that is most like it."""
        return torch.cat([self.likeness(part).amax(1) for part in features.split(1024)])
