"""A run's test images at one rank: what each is, what the model called it, and the matrix."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from woodcore.evaluation.metrics import Figures, measure
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.ranks import summed


@dataclass(frozen=True)
class Confusion:
    truth: str
    predicted: str
    images: int


@dataclass(frozen=True)
class Scoring:
    rank: str
    names: list[str]
    """In taxonomic order. `truth` and `predicted` index it."""
    parents: list[str]
    """The genus of each species, or the family of each genus."""
    rows: list[ManifestRow]
    truth: np.ndarray
    predicted: np.ndarray
    probability: np.ndarray
    """Of the predicted name."""

    @cached_property
    def figures(self) -> Figures | None:
        if not self.rows:
            return None
        _, specimens = np.unique([row.specimen for row in self.rows], return_inverse=True)
        return measure(self.truth, self.predicted, specimens, len(self.names))

    @cached_property
    def matrix(self) -> np.ndarray:
        """Counts, with a row for each true name and a column for each predicted one."""
        counts = np.zeros((len(self.names), len(self.names)), dtype=int)
        np.add.at(counts, (self.truth, self.predicted), 1)
        return counts

    def among(self, hashes: Container[str]) -> Scoring:
        kept = [index for index, row in enumerate(self.rows) if row.hash in hashes]
        return replace(
            self,
            rows=[self.rows[index] for index in kept],
            truth=self.truth[kept],
            predicted=self.predicted[kept],
            probability=self.probability[kept],
        )

    def confusions(self) -> list[Confusion]:
        """The mistakes, commonest first."""
        wrong = self.truth != self.predicted
        cells = Counter(
            zip(self.truth[wrong].tolist(), self.predicted[wrong].tolist(), strict=True)
        )
        mistakes = [
            Confusion(self.names[row], self.names[column], count)
            for (row, column), count in sorted(cells.items())
        ]
        return sorted(mistakes, key=lambda confusion: -confusion.images)

    def cell(self, truth: str, predicted: str) -> list[tuple[ManifestRow, float]]:
        """The images in one cell of the matrix with their probabilities, surest first."""
        inside = self.surest_first(self.in_cell(truth, predicted))
        return [(self.rows[i], float(self.probability[i])) for i in inside]

    def in_cell(self, truth: str, predicted: str) -> np.ndarray:
        row, column = map(self.names.index, (truth, predicted))
        return (self.truth == row) & (self.predicted == column)

    def surest_first(self, chosen: np.ndarray) -> list[int]:
        return sorted(np.flatnonzero(chosen).tolist(), key=lambda i: -self.probability[i])


def score(
    rows: Sequence[ManifestRow],
    probabilities: np.ndarray,
    classes: Sequence[dict[str, str]],
    rank: str,
    *,
    by_sum: bool = False,
) -> Scoring:
    """Above the model's own rank, the answer is the top class's group or the largest sum.

    An image counts only at the ranks where the model has its name.
    """
    names, totals = summed(probabilities, classes, rank)
    index_of = {name: index for index, name in enumerate(names)}
    group_of_class = np.array([index_of[lineage[rank]] for lineage in classes])
    predicted = totals.argmax(1) if by_sum else group_of_class[probabilities.argmax(1)]
    kept = [i for i, row in enumerate(rows) if row.name_at(rank) in index_of]
    above = "genus" if rank == "species" else "family"
    parent_of = {lineage[rank]: lineage[above] for lineage in classes}
    return Scoring(
        rank=rank,
        names=names,
        parents=[parent_of[name] for name in names],
        rows=[rows[i] for i in kept],
        truth=np.array([index_of[rows[i].name_at(rank)] for i in kept], dtype=int),
        predicted=predicted[kept],
        probability=totals[kept, predicted[kept]],
    )
