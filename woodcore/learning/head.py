"""Linear discriminant analysis with shrinkage, in closed form.

scikit-learn's solver builds a features-by-features covariance for every class. A collection
usually has fewer images than features, and then an images-by-images system gives the same answer.
"""

import torch
from torch import Tensor, nn

# Keeps the system solvable when no class varies, as with one image of each.
_LEAST_VARIANCE = 1e-3


class LinearHead(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.linear = nn.Linear(features, classes)

    def standardise(self, features: Tensor) -> Tensor:
        return (features - self.centre) / self.spread

    def forward(self, features: Tensor) -> Tensor:
        return self.linear(self.standardise(features))


def centre_and_spread(features: Tensor) -> tuple[Tensor, Tensor]:
    """A feature that is flat in these images must not become huge in the next."""
    spread = features.std(0, correction=0)
    return features.mean(0), spread.clamp_min(max(0.01 * float(spread.mean()), 1e-6))


@torch.no_grad()
def fit_head(features: Tensor, labels: Tensor, classes: int, shrinkage: float) -> LinearHead:
    """Every class is equally likely beforehand: a collection's counts say nothing of a shipment.

    A class without images can never win.
    """
    count, size = features.shape
    head = LinearHead(size, classes)
    head.centre, head.spread = centre_and_spread(features)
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
