"""Each image as judged by a head that has not seen its specimen, and its nearest neighbours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from woodcore.audit.findings import Opinion
from woodcore.audit.nearest import nearest_others
from woodcore.catalog.connection import Row
from woodcore.learning.calibration import FOLDS, at_most_enough, fit_temperature
from woodcore.learning.head import fit_head, in_parts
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
        found = nearest_others(directions.numpy(), NEIGHBOURS, "Finding similar images", progress)
        return cls(directions, *map(torch.from_numpy, found))


def form_opinions(images: Sequence[Row], features: Tensor, progress: Progress) -> list[Opinion]:
    """As yet without their neighbours."""
    teaches = _teachers(images)
    names = sorted({image["taxon"] for image, used in zip(images, teaches, strict=True) if used})
    if len(names) < 2:
        return [Opinion(None, 0, None, []) for _ in images]
    scores, judged = held_out_scores(images, features, teaches, names, progress)

    one_of_each = {image["taxon"]: image for image in images}
    fitting = {
        taxon: np.array([_fits(image, name, one_of_each[name]["genus"]) for name in names], bool)
        for taxon, image in one_of_each.items()
    }
    opinions = []
    for image, row, checked in zip(images, scores.numpy(), judged, strict=True):
        own, fits, doubt = row - np.logaddexp.reduce(row), fitting[image["taxon"]], None
        if checked and fits.any() and not fits.all():
            doubt = float(np.logaddexp.reduce(own[~fits]) - np.logaddexp.reduce(own[fits]))
        best = int((own if doubt is None else np.where(fits, -np.inf, own)).argmax())
        opinions.append(Opinion(names[best], float(np.exp(own[best])), doubt, []))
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
        head = fit_head(features, labels.where(taught, -1), len(names), QUICK.shrinkage)
        for part in in_parts(held):
            scores[part] = head(features[part]).detach()
    checked = (labels >= 0) & ~alone
    known = at_most_enough(checked if checked.any() else labels >= 0)
    independent = sum(count for label, count in pieces.items() if label >= 0 and count > 1)
    scores /= fit_temperature(scores[known], labels[known], max(independent, 1))
    return scores, (~alone).tolist()
