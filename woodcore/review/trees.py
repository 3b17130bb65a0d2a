"""The anatomists' confusion cladogram, and a tree clustered from a model's confusions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from woodcore.evaluation.results import Evaluation
from woodcore.learning.ranks import summed
from woodcore.review.expectations import Group

DEEPEST = 6
"""The height of woods that give each other under one part in a million."""


@dataclass(frozen=True)
class Tree:
    name: str = ""
    branches: tuple[Tree, ...] = ()
    height: float = 0
    alike: bool = False

    @property
    def leaves(self) -> list[str]:
        return [leaf for branch in self.branches for leaf in branch.leaves] or [self.name]

    def ordered_like(self, leaves: Sequence[str]) -> Tree:
        """Branches are turned so that lines to another tree's leaves cross less."""
        turned = [branch.ordered_like(leaves) for branch in self.branches]
        turned.sort(key=lambda branch: float(np.mean(list(map(leaves.index, branch.leaves)))))
        return replace(self, branches=tuple(turned))


def cladogram(woods: Sequence[str], groups: Sequence[Group]) -> Tree:
    """Where two groups overlap, the later one takes the woods that they share."""
    nested: dict[frozenset[str], Group] = {}
    for group in reversed(groups):
        own = group.woods & set(woods)
        while crossed := [other for other in nested if own & other and own - other and other - own]:
            own -= crossed[0]
        if len(own) > 1:
            nested.setdefault(own, group)
    trees = {frozenset([wood]): Tree(wood) for wood in woods}
    for own in sorted({*nested, frozenset(woods)}, key=len):
        branches = tuple(trees.pop(part) for part in list(trees) if part <= own)
        height, named = 1 + max(branch.height for branch in branches), nested.get(own)
        trees[own] = Tree(
            named.title if named else "", branches, height, bool(named and named.alike)
        )
    return trees.popitem()[1].ordered_like(woods)


def confusion_tree(evaluation: Evaluation, rank: str, woods: Sequence[str]) -> Tree:
    """Average linkage on the probability that the test images of two woods give each other.

    That counts near misses too: a good model makes too few mistakes to cluster. A height is minus
    the decimal logarithm of that probability.
    """
    names, totals = summed(evaluation.probabilities, evaluation.run.folder.settings.classes, rank)
    totals = totals[:, [names.index(wood) for wood in woods]]
    truth = np.array([row.name_at(rank) for row in evaluation.rows]) == np.array(woods)[:, None]
    given = truth @ totals.astype(float) / truth.sum(1, keepdims=True).clip(1)
    distances = -np.log10(((given + given.T) / 2).clip(10.0**-DEEPEST, 1))
    trees = [Tree(wood) for wood in woods]
    for one, other, height, _ in linkage(squareform(distances, checks=False), "average"):
        trees.append(Tree("", (trees[int(one)], trees[int(other)]), float(height)))
    return trees[-1]
