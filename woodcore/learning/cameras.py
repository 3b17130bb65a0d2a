"""Which sources are cameras of their own. A source may as well be just another day's batch."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from woodcore.learning.references import References

_MOST_TRIED = 8
_IMAGES_TRIED = 200


def cameras_of(features: Tensor, labels: Tensor, sources: Sequence[str]) -> Tensor:
    """A number for each image, where 0 is the largest source and all that look like it."""
    woods, holders = defaultdict(set), defaultdict(set)
    for source, label in zip(sources, labels.tolist(), strict=True):
        woods[source].add(label)
        holders[label].add(source)
    main, *others = (source for source, _ in Counter(sources).most_common())
    comparable = [
        source
        for source in others
        if len(woods[source]) > 1 and any(len(holders[wood]) > 1 for wood in woods[source])
    ]
    cameras = torch.zeros_like(labels)
    elsewhere = torch.tensor([source != main for source in sources])
    for source in comparable[:_MOST_TRIED]:
        own = torch.tensor([index for index, name in enumerate(sources) if name == source])
        if _stands_apart(features, labels, own[:: len(own) // _IMAGES_TRIED + 1], elsewhere):
            cameras[own] = cameras.max() + 1
    return cameras


def _stands_apart(features: Tensor, labels: Tensor, own: Tensor, elsewhere: Tensor) -> bool:
    """A camera makes even different woods alike, so the nearest other wood is seldom the main's."""
    best, away = torch.full((len(own),), -2.0), torch.zeros(len(own), dtype=torch.bool)
    for part, references in References.in_parts(features, labels >= 0):
        same_wood = labels[own, None] == labels[part]
        likeness, places = references.likeness(features[own]).masked_fill_(same_wood, -2).max(1)
        away = torch.where(likeness > best, elsewhere[part[places]], away)
        best = torch.maximum(best, likeness)
    by_chance = float(elsewhere.float().mean())
    return float(away.float().mean()) > (1 + by_chance) / 2
