"""The features of the learnt images, to which a new picture is compared."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from woodcore.learning.head import centre_and_spread, in_parts


@dataclass(frozen=True)
class References:
    centre: Tensor
    spread: Tensor
    directions: Tensor

    @classmethod
    def out_of(cls, features: Tensor) -> "References":
        """It overwrites `features`, since a copy can take gigabytes."""
        centre, spread = centre_and_spread(features)
        standard = features.sub_(centre).div_(spread)
        return cls(centre, spread, nn.functional.normalize(standard, out=standard))

    @classmethod
    def in_parts(cls, features: Tensor, chosen: Tensor) -> Iterator[tuple[Tensor, "References"]]:
        """Of the chosen rows, a few at a time and with their places."""
        centre, spread = centre_and_spread(features, chosen)
        for part in in_parts(chosen):
            directions = nn.functional.normalize((features[part] - centre) / spread)
            yield part, cls(centre, spread, directions)

    def direction(self, features: Tensor) -> Tensor:
        return nn.functional.normalize((features - self.centre) / self.spread, dim=-1)

    def likeness(self, features: Tensor) -> Tensor:
        """To each learnt image, from -1 to 1."""
        return self.direction(features) @ self.directions.T

    def nearest(self, features: Tensor) -> Tensor:
        """Each image's likeness to the learnt image that is most like it."""
        return torch.cat([self.likeness(part).amax(1) for part in features.split(512)])
