"""Honest probabilities, and the bars for an answer, from images that a head did not see."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from woodcore.learning.discriminant import Discriminant
from woodcore.learning.evidence import Bar, Limits
from woodcore.learning.head import LinearHead, fit_head
from woodcore.learning.references import References
from woodcore.learning.run_folder import Calibration
from woodcore.learning.splits import deal_folds
from woodcore.progress import Progress

FOLDS = 5
_ENOUGH_HELD_OUT = 4000
# The shares of held-out images of known woods that are given up to keep strangers out.
REFUSED_A_SPECIES, REFUSED_A_GENUS = 0.10, 0.05


@torch.no_grad()
def calibrate(
    features: Tensor,
    labels: Tensor,
    specimens: Sequence[str],
    shrinkage: float,
    seed: int,
    progress: Progress,
    cameras: Tensor | None = None,
) -> tuple[Calibration, Tensor]:
    """Score images with a head fitted without their specimen, and fit one temperature.

    Also returns the class that each image was taken for, or -1 where it was not held out.
    """
    classes, guesses = int(labels.max()) + 1, torch.full_like(labels, -1)
    groupings: dict[Literal["specimens", "images"], Sequence[str]] = {
        "specimens": specimens,
        "images": [str(index) for index in range(len(labels))],
    }
    for held_out, groups in groupings.items():
        # Only a class with two groups can be both learnt and held out.
        per_class = Counter(dict(zip(groups, labels.tolist(), strict=True)).values())
        usable = torch.tensor([per_class[label] > 1 for label in labels.tolist()])
        if not usable.any():
            continue
        folds = torch.tensor(deal_folds(groups, list(map(str, labels.tolist())), FOLDS, seed))
        folds[~usable] = -1
        found: list[tuple[Tensor, ...]] = []
        for fold in range(FOLDS):
            progress("Checking how sure the model may be", fold, FOLDS)
            held = folds == fold
            if held.any() and sum(len(own[0]) for own in found) < _ENOUGH_HELD_OUT:
                taught, tried = labels.where(~held, -1), torch.nonzero(at_most_enough(held))[:, 0]
                head = fit_head(features, taught, classes, shrinkage, cameras)
                found.append((tried, *_judged(features[tried], head, features, taught, cameras)))
        tried, scores, likeness, distances = map(torch.cat, zip(*found, strict=True))
        guesses[tried] = scores.argmax(1)
        independent = len({groups[index] for index in tried.tolist()})
        evidence = scores, labels[tried], likeness, distances
        return calibration_from(held_out, *evidence, independent), guesses
    scores = fit_head(features, labels, classes, shrinkage, cameras)(features)
    return uncalibrated(scores, labels), guesses


def at_most_enough(chosen: Tensor) -> Tensor:
    """Evenly thinned: more would set no better bars, and each is compared with all the rest."""
    return chosen & (chosen.cumsum(0) % math.ceil(int(chosen.sum()) / _ENOUGH_HELD_OUT) == 0)


def calibration_from(
    held_out: Literal["specimens", "images"],
    scores: Tensor,
    labels: Tensor,
    likeness: Tensor,
    distances: Tensor,
    independent: int,
) -> Calibration:
    """From held-out images, of which `independent` do not share a specimen."""
    distance = distances.gather(1, scores.argmax(1, keepdim=True))[:, 0]
    bars = (set_bar(likeness, distance, share) for share in (REFUSED_A_SPECIES, REFUSED_A_GENUS))
    temperature = fit_temperature(scores, labels, independent)
    return Calibration(held_out, len(labels), temperature, Limits(next(bars), next(bars)))


def set_bar(likeness: Tensor, distance: Tensor, refused: float) -> Bar:
    """Both tests are equally strict, and together they refuse this share of the images."""
    places = torch.minimum(likeness.argsort().argsort(), (-distance).argsort().argsort())
    each = float(places.float().quantile(refused)) / max(len(places) - 1, 1)
    return Bar(float(likeness.quantile(each)), float(distance.quantile(1 - each)))


def uncalibrated(scores: Tensor, labels: Tensor) -> Calibration:
    """From learnt images, where none could be held out."""
    return Calibration("nothing", 0, fit_temperature(scores, labels, 1), None)


def fit_temperature(scores: Tensor, labels: Tensor, independent: int) -> float:
    """The divisor of `scores` with the least log loss.

    Targets are softened by the rule of succession, so that a few specimens that all come out
    right do not make the model certain.
    """
    doubt = 1 / (independent + 2)
    precise = scores.double()

    def loss(log_temperature: float) -> float:
        logits = precise / math.exp(log_temperature)
        total = logits.logsumexp(1)
        right = logits.gather(1, labels[:, None])[:, 0]
        wrong = logits.scatter(1, labels[:, None], -torch.inf).logsumexp(1)
        return float((total - (1 - doubt) * right - doubt * wrong).mean())

    return math.exp(minimize_scalar(loss, bounds=(-5, 25), method="bounded").x)


def _judged(
    unseen: Tensor, head: LinearHead, features: Tensor, taught: Tensor, cameras: Tensor | None
) -> tuple[Tensor, Tensor, Tensor]:
    """Their class scores, likeness and distances."""
    parts = References.in_parts(features, taught >= 0)
    likeness = torch.stack([references.nearest(unseen) for _, references in parts]).amax(0)
    distances = Discriminant.of(head, features, taught, cameras).distances(unseen)
    return head(unseen), likeness, distances
