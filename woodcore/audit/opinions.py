"""Each image as judged by a head that has not seen its specimen, and its nearest neighbours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from woodcore.audit.findings import Opinion
from woodcore.catalog.connection import Row
from woodcore.learning.calibration import FOLDS, fit_temperature
from woodcore.learning.head import fit_head
from woodcore.learning.recipes import QUICK
from woodcore.learning.splits import deal_folds
from woodcore.progress import Progress

NEIGHBOURS = 8


@dataclass(frozen=True)
class Neighbourhood:
    directions: Tensor
    """Unit vectors, whose dot product says how alike two images are."""
    nearest: Tensor
    likeness: Tensor

    @classmethod
    def of(cls, directions: Tensor, progress: Progress) -> Neighbourhood:
        found = []
        for start in range(0, len(directions), 512):
            progress("Finding similar images", start, len(directions))
            likeness = directions[start : start + 512] @ directions.T
            likeness.diagonal(start).fill_(-2)
            found.append(likeness.topk(min(NEIGHBOURS, len(directions) - 1)))
        return cls(
            directions, torch.cat([f.indices for f in found]), torch.cat([f.values for f in found])
        )


def form_opinions(
    images: Sequence[Row], features: Tensor, near: Neighbourhood, progress: Progress
) -> list[Opinion]:
    neighbours = [[images[i]["hash"] for i in row] for row in near.nearest.tolist()]
    teaches = _teachers(images)
    names = sorted({image["taxon"] for image, used in zip(images, teaches, strict=True) if used})
    if len(names) < 2:
        return [Opinion(None, 0, None, own) for own in neighbours]
    scores, judged = held_out_scores(images, features, teaches, names, progress)

    genus_of = {image["taxon"]: image["genus"] for image in images}
    opinions = []
    for index, (image, own) in enumerate(zip(images, scores.log_softmax(1), strict=True)):
        fits = torch.tensor([_fits(image, name, genus_of[name]) for name in names])
        doubt = None
        if judged[index] and fits.any() and not fits.all():
            doubt = float(own[~fits].logsumexp(0) - own[fits].logsumexp(0))
        best = int((own if doubt is None else own.masked_fill(fits, -torch.inf)).argmax())
        opinions.append(Opinion(names[best], float(own[best].exp()), doubt, neighbours[index]))
    return opinions


def _fits(image: Row, name: str, genus: str | None) -> bool:
    return name == image["taxon"] or (image["genus_only"] and genus == image["genus"])


def _teachers(images: Sequence[Row]) -> list[bool]:
    """As in training, 'Khaya sp.' is no class beside named species of Khaya."""
    with_species = {image["genus"] for image in images if not image["genus_only"]}
    return [
        bool(image["taxon"])
        and not image["disputed"]
        and not (image["genus_only"] and image["genus"] in with_species)
        for image in images
    ]


def held_out_scores(
    images: Sequence[Row],
    features: Tensor,
    teaches: Sequence[bool],
    names: list[str],
    progress: Progress,
) -> tuple[Tensor, list[bool]]:
    """Calibrated scores, and for each image whether they were reached without its specimen."""
    index_of = {name: index for index, name in enumerate(names)}
    labels = torch.tensor(
        [index_of[i["taxon"]] if used else -1 for i, used in zip(images, teaches, strict=True)]
    )
    specimens = [image["specimen"] for image in images]
    pieces = Counter(label for _, label in set(zip(specimens, labels.tolist(), strict=True)))
    alone = torch.tensor([label >= 0 and pieces[label] < 2 for label in labels.tolist()])
    folds = torch.tensor(deal_folds(specimens, list(map(str, labels.tolist())), FOLDS, 0))
    scores = torch.zeros(len(images), len(names))
    for fold in range(FOLDS):
        progress("Checking the labels", fold, FOLDS)
        held = folds == fold
        taught = (labels >= 0) & (~held | alone)
        head = fit_head(features[taught], labels[taught], len(names), QUICK.shrinkage)
        scores[held] = head(features[held]).detach()
    checked = (labels >= 0) & ~alone
    known = checked if checked.any() else labels >= 0
    independent = sum(count for label, count in pieces.items() if label >= 0 and count > 1)
    scores /= fit_temperature(scores[known], labels[known], max(independent, 1))
    return scores, (~alone).tolist()
