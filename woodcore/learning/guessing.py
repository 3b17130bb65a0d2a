"""The robust recipe's second head, which takes over where a picture is unlike the learnt ones."""

from typing import Self

import torch
from torch import Tensor, nn

from woodcore.learning.anatomy_views import ZOOMS
from woodcore.learning.evidence import Bar
from woodcore.learning.head import LinearHead

SAVED_AS = "guesser."
# How far short of the bar's likeness a picture may fall before the second head begins to count.
# The first head has learnt to see past the cameras that were added, so it is trusted further there.
_GRACE, _GRACE_IF_ADDED = 0.0, 0.35
# How much further from the bar gives the second head its whole say.
_FADE_IN_LIKENESS, _FADE_IN_DISTANCE = 0.1, 0.3
_SPREAD_OF_LOGITS = 3.0


class Guesser(nn.Module):
    """A picture that meets the bar is the first head's alone, so only refused guesses change."""

    temperature: Tensor
    bar: Tensor
    grace: Tensor
    """Like `untaught`, for each learnt image's camera."""
    untaught: Tensor
    """The share of the woods that it has not shown."""

    def __init__(self, head: LinearHead, learnt: int) -> None:
        super().__init__()
        self.head = head
        for name, size in {"temperature": 1, "bar": 2, "grace": learnt, "untaught": learnt}.items():
            self.register_buffer(name, torch.zeros(size))

    @classmethod
    def of(cls, head: LinearHead, views: Tensor, cameras: Tensor, shown: Tensor, bar: Bar) -> Self:
        """`shown` says, for each class and camera, whether there were images."""
        guesser = cls(head, len(cameras))
        # No held-out image is from an unknown camera, so it is made modest by a fixed rule.
        spread = head(views[:: len(views) // 2000 + 1]).std(1).mean()
        guesser.temperature.fill_(float(spread.clamp_min(1e-6)) / _SPREAD_OF_LOGITS)
        guesser.bar = torch.tensor([bar.least_likeness, bar.most_distance])
        guesser.grace = torch.where(cameras > 0, _GRACE_IF_ADDED, _GRACE)
        guesser.untaught = (1 - shown.float().mean(0))[cameras]
        return guesser

    @classmethod
    def from_saved(cls, saved: dict[str, Tensor], classes: int) -> Self:
        own = {key.removeprefix(SAVED_AS): saved[key] for key in saved if key.startswith(SAVED_AS)}
        guesser = cls(LinearHead(len(own["head.centre"]), classes, len(ZOOMS)), len(own["grace"]))
        guesser.load_state_dict(own)
        return guesser

    def say(self, likeness: Tensor, distances: Tensor) -> Tensor:
        """Its share of the probability, from the likeness to each image and distance to each wood.

        It counts for an unknown camera, and for a wood that a known camera may not have shown.
        """
        (least, most), (best, nearest) = self.bar, likeness.max(-1)
        unlike = (least - best) / least.abs().clamp_min(1e-6) - self.grace[nearest]
        astray = distances.amin(-1) / most.clamp_min(1e-6) - 1
        untaught = (2 * self.untaught[nearest]).clamp_max(1)
        return torch.maximum(
            (unlike / _FADE_IN_LIKENESS).clamp(0, 1),
            (astray / _FADE_IN_DISTANCE).clamp(0, 1) * untaught,
        )

    def forward(self, probabilities: Tensor, say: Tensor, features: Tensor) -> Tensor:
        """`features` are the mean of a picture's `whole_views`."""
        guesses = (self.head(features) / self.temperature).softmax(-1)
        return probabilities.lerp(guesses, say[..., None])
