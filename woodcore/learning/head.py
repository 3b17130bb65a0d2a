"""Linear discriminant analysis with shrinkage, in closed form.

scikit-learn's solver builds a features-by-features covariance for every class. A collection
usually has fewer images than features, and then an images-by-images system gives the same answer.
"""

import torch
from torch import Tensor

from woodcore.learning.model import LinearHead

# Keeps the system solvable when no class varies, as with one image of each.
_LEAST_VARIANCE = 1e-3


@torch.no_grad()
def fit_head(features: Tensor, labels: Tensor, classes: int, shrinkage: float) -> LinearHead:
    """Every class is equally likely beforehand: a collection's counts say nothing of a shipment.

    A class without images can never win.
    """
    count, size = features.shape
    head = LinearHead(size, classes)
    head.centre.copy_(features.mean(0))
    head.spread.copy_(features.std(0, correction=0).clamp_min(1e-6))
    standard = head.standardise(features)
    members = torch.bincount(labels, minlength=classes)
    means = (
        torch.zeros(classes, size).index_add_(0, labels, standard) / members.clamp_min(1)[:, None]
    )

    # The covariance is scatter.T @ scatter + floor * identity.
    scatter = standard.sub_(means[labels])
    floor = shrinkage * max(float(scatter.square().mean()), _LEAST_VARIANCE)
    scatter *= ((1 - shrinkage) / count) ** 0.5
    if count < size:
        explained = _solve(scatter @ scatter.T, floor, scatter @ means.T)
        weights = (means - explained.T @ scatter) / floor
    else:
        weights = _solve(scatter.T @ scatter, floor, means.T).T
    head.linear.weight.copy_(weights)
    head.linear.bias.copy_(torch.where(members > 0, -0.5 * (weights * means).sum(1), -torch.inf))
    return head


def _solve(gram: Tensor, floor: float, right: Tensor) -> Tensor:
    gram.diagonal().add_(floor)
    return torch.cholesky_solve(right, torch.linalg.cholesky(gram))
