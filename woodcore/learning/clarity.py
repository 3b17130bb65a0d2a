"""Whether a picture is sharp and well lit, by the standard of a run's own images."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from woodcore.files import digest_of
from woodcore.learning.evidence import Clarity, Limits
from woodcore.learning.features import FEATURE_VERSION, cached_rows
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.networks import Features
from woodcore.progress import Progress

_ENOUGH_IMAGES = 500
_STEP = 4


def clarity_of(views: Tensor) -> Tensor:
    """The fields of `Clarity`.

    Sharpness is the change between neighbours over that between pixels a few apart, so contrast
    does not count. A shaking hand smears one direction only, so the worse direction is taken.
    """
    grey = views.mean(1)

    def change(lines: Tensor, step: int) -> Tensor:
        return (lines[..., step:] - lines[..., :-step]).abs().mean()

    across, down = ((change(g, 1) + 1e-9) / (change(g, _STEP) + 1e-4) for g in (grey, grey.mT))
    return torch.stack([(grey > 0.98).float().mean(), grey.mean(), torch.minimum(across, down)])


def clarities(
    network: Features, rows: Sequence[ManifestRow], images: Path, cache: Path, progress: Progress
) -> Tensor:
    return cached_rows(
        lambda content: clarity_of(network.prepare(content)).numpy(),
        len(Clarity._fields),
        rows,
        images,
        cache / "clarity" / digest_of((FEATURE_VERSION, network.framing)),
        "Checking focus and exposure",
        progress,
    )


def standard_setters(learnt: Sequence[ManifestRow]) -> list[ManifestRow]:
    """A few of every wood from every source, since ebony is dark and boxwood is smooth."""
    by_wood: dict[tuple[str, str], list[ManifestRow]] = {}
    for row in sorted(learnt, key=lambda row: row.hash):
        by_wood.setdefault((row.label, row.source), []).append(row)
    each = max(2, _ENOUGH_IMAGES // len(by_wood))
    return [row for own in by_wood.values() for row in own[:each]]


def with_standard(limits: Limits, usual: Tensor) -> Limits:
    """Well beyond all but the very worst of the run's images."""
    low, high = (Clarity(*usual.quantile(share, 0).tolist()) for share in (0.01, 0.99))
    return replace(
        limits,
        most_burnt=high.burnt + 0.2,
        least_brightness=0.5 * low.brightness,
        least_sharpness=0.9 * low.sharpness,
    )
