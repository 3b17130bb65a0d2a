"""Reading one model at several ranks."""

from collections.abc import Sequence

import numpy as np


def summed(
    probabilities: np.ndarray, classes: Sequence[dict[str, str]], rank: str
) -> tuple[list[str], np.ndarray]:
    """The names at `rank`, and the probability of each: the sum over its classes."""
    names = list(dict.fromkeys(lineage[rank] for lineage in classes))
    if len(names) == len(classes):
        return names, probabilities
    belongs = np.array([lineage[rank] for lineage in classes])[:, None] == np.array(names)
    return names, probabilities @ belongs.astype(probabilities.dtype)
