"""Linear discriminant analysis with shrinkage, in closed form.

scikit-learn's solver builds a features-by-features covariance for every class. A collection
usually has fewer images than features, and then an images-by-images system gives the same answer.
"""

import torch
from torch import Tensor, nn

ROWS_AT_ONCE = 2048
"""The features of a large collection fill gigabytes, so they are never copied whole."""
# Keeps the system solvable when no class varies, as with one image of each.
_LEAST_VARIANCE = 1e-3


class LinearHead(nn.Module):
    """A class may have several looks, such as one for each camera. The best fit counts."""

    centre: Tensor
    spread: Tensor

    def __init__(self, features: int, classes: int, looks: int = 1) -> None:
        super().__init__()
        self.classes, self.looks = classes, looks
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.linear = nn.Linear(features, classes * looks)

    def standardise(self, features: Tensor) -> Tensor:
        return (features - self.centre) / self.spread

    def forward(self, features: Tensor) -> Tensor:
        scores = self.linear(self.standardise(features))
        return scores if self.looks == 1 else scores.unflatten(-1, (-1, self.looks)).amax(-1)

    def means_of(
        self, features: Tensor, labels: Tensor, looks: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """For each look of each class, its images' mean less the centre, and their number."""
        places = (self.places_of(labels, looks) + 1).clamp_min(0)
        members = torch.bincount(places, minlength=self.linear.out_features + 1)
        sums = torch.zeros(len(members), features.shape[1]).index_add_(0, places, features)
        means = (sums / members[:, None] - self.centre).where(members[:, None] > 0, 0)
        return means[1:], members[1:]

    def places_of(self, labels: Tensor, looks: Tensor | None) -> Tensor:
        return labels if looks is None else labels * self.looks + looks


def in_parts(chosen: Tensor) -> tuple[Tensor, ...]:
    """The places of the rows that are true."""
    return torch.nonzero(chosen)[:, 0].split(ROWS_AT_ONCE)


def centre_and_spread(features: Tensor, chosen: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """A feature that is flat in these images must not become huge in the next."""
    chosen = torch.ones(len(features), dtype=torch.bool) if chosen is None else chosen
    parts, count = in_parts(chosen), int(chosen.sum())
    # Summed in place: small results kept between large parts stop their memory being used again.
    centre, squares = features.new_zeros(features.shape[1]), features.new_zeros(features.shape[1])
    for part in parts:
        centre += features[part].sum(0)
    centre /= count
    for part in parts:
        squares += features[part].sub_(centre).square_().sum(0)
    spread = (squares / count).sqrt()
    return centre, spread.clamp_min(max(0.01 * float(spread.mean()), 1e-6))


@torch.no_grad()
def fit_head(
    features: Tensor, labels: Tensor, classes: int, shrinkage: float, looks: Tensor | None = None
) -> LinearHead:
    """Every class is equally likely beforehand: a collection's counts say nothing of a shipment.

    Images with the label -1 are left out. A class without images can never win.
    """
    learnt, size = labels >= 0, features.shape[1]
    head = LinearHead(size, classes, 1 if looks is None else int(looks.max()) + 1)
    head.centre, head.spread = centre_and_spread(features, learnt)
    means, members = head.means_of(features, labels, looks)
    means, places, count = means / head.spread, head.places_of(labels, looks), int(learnt.sum())

    # The covariance is scatter.T @ scatter + floor * identity.
    parts = (
        head.standardise(features[part]).sub_(means[places[part]]) for part in in_parts(learnt)
    )
    if count < size:
        scatter = torch.cat(list(parts))
        gram = scatter @ scatter.T
    else:
        gram = torch.zeros(size, size)
        for part in parts:
            gram.addmm_(part.T, part)
    floor = shrinkage * max(float(gram.trace()) / count / size, _LEAST_VARIANCE)
    share = (1 - shrinkage) / count
    gram.mul_(share).diagonal().add_(floor)
    factor = torch.linalg.cholesky(gram)
    if count < size:
        explained = torch.cholesky_solve(scatter @ means.T, factor)
        weights = (means - share * explained.T @ scatter) / floor
    else:
        weights = torch.cholesky_solve(means.T, factor).T
    head.linear.weight.copy_(weights)
    head.linear.bias.copy_(torch.where(members > 0, -0.5 * (weights * means).sum(1), -torch.inf))
    return head
