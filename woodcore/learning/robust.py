"""The robust recipe: a quick model, and a second head for pictures from unknown cameras."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from woodcore.learning import anatomy_views
from woodcore.learning.anatomy_views import ZOOMS, whole_views, zoomed_views
from woodcore.learning.evidence import Bar
from woodcore.learning.features import Extractor, cached_rows
from woodcore.learning.guessing import SAVED_AS, Guesser
from woodcore.learning.head import fit_head
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.outcome import Outcome
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress

_USUAL_BAR = Bar(least_likeness=0.6, most_distance=0.6)


@torch.no_grad()
def with_guesser(
    outcome: Outcome,
    cameras: Tensor,
    extract: Extractor,
    folder: RunFolder,
    images: Path,
    cache: Path,
    progress: Progress,
) -> Outcome:
    network, settings = outcome.model.features, folder.settings
    size = network.of_anatomy(torch.zeros(1, network.size)).shape[1]
    cache = cache / "features" / f"{extract.fingerprint()}-anatomy-{anatomy_views.VERSION}"

    def described(
        rows: Sequence[ManifestRow], views: Callable[[bytes], Tensor], count: int, stage: str
    ) -> Tensor:
        """Images × views × size."""
        table = cached_rows(
            lambda content: network.of_anatomy(extract.of_views(views(content))).flatten().numpy(),
            count * size,
            *(rows, images, cache / str(count), stage, progress),
        )
        return table.view(len(rows), count, size)

    rows = _spread_over_specimens(folder.learnt_rows, settings.recipe.zoomed_images)
    stage = "Describing the anatomy at several zooms"
    views = described(rows, lambda own: zoomed_views(own, network), len(ZOOMS), stage).flatten(0, 1)
    labels = torch.tensor(folder.labels_of(rows)).repeat_interleave(len(ZOOMS))
    zooms = torch.arange(len(ZOOMS)).repeat(len(rows))
    head = fit_head(views, labels, len(settings.classes), settings.recipe.shrinkage, zooms)
    limits, discriminant = outcome.calibration.limits, outcome.discriminant
    bar = limits.genus if limits else _USUAL_BAR
    guesser = Guesser.of(head, views, cameras, discriminant.reaches > 0, bar)

    probabilities = outcome.probabilities()
    say = torch.cat(
        [
            guesser.say(outcome.references.likeness(part), discriminant.distances(part))
            for part in outcome.tested[:, 0].split(512)
        ]
    )
    unfamiliar = [row for row, own in zip(folder.test_rows, say.tolist(), strict=True) if own]
    features = described(
        unfamiliar,
        lambda own: whole_views(network.framing.decode(own), network),
        2,
        "Describing the unfamiliar test images",
    )
    probabilities[say > 0] = guesser(probabilities[say > 0], say[say > 0], features.mean(1))
    predictions = outcome.predictions | {"probabilities": probabilities}
    return replace(outcome, predictions=predictions, extras=guesser.state_dict(prefix=SAVED_AS))


def _spread_over_specimens(rows: Sequence[ManifestRow], most: int) -> list[ManifestRow]:
    """Up to `most` of each wood. By hash, so that a corrected label changes few of them."""
    turns, by_wood = Counter[str](), defaultdict(list)
    for row in sorted(rows, key=lambda row: row.hash):
        turns[row.specimen] += 1
        by_wood[row.label].append((turns[row.specimen], row))
    return [
        row for own in by_wood.values() for _, row in sorted(own, key=lambda pair: pair[0])[:most]
    ]
