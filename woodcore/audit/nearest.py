"""The most similar rows of a table: by trying all pairs while that is quick, then by an index."""

import numpy as np
from usearch.index import Index

from woodcore.progress import Progress

ALL_PAIRS_UP_TO = 10_000
_INDEXED_DIRECTIONS = 128
_CANDIDATES = 32
_AT_ONCE = 512


def nearest_others(
    vectors: np.ndarray, count: int, stage: str, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the places of `count` others and their dot products, the largest first."""
    total, found = len(vectors), []
    count = min(count, total - 1)
    candidates = _candidates(vectors, stage, progress) if total > ALL_PAIRS_UP_TO else None
    for start in range(0, total, _AT_ONCE):
        progress(stage, start, total)
        own = np.arange(start, min(start + _AT_ONCE, total))
        if candidates is None:
            places = np.broadcast_to(np.arange(total), (len(own), total))
            likeness = vectors[own] @ vectors.T
        else:
            places = candidates[own]
            likeness = np.stack([vectors[candidates[row]] @ vectors[row] for row in own])
        likeness[places == own[:, None]] = -np.inf
        best = np.argsort(-likeness)[:, :count]
        found.append([np.take_along_axis(table, best, 1) for table in (places, likeness)])
    nearest, values = map(np.concatenate, zip(*found, strict=True))
    return nearest, values


def _candidates(vectors: np.ndarray, stage: str, progress: Progress) -> np.ndarray:
    """From a graph index over the directions in which the rows differ most."""
    sample = vectors[:: len(vectors) // 4096 + 1]
    reduced = vectors @ np.linalg.eigh(sample.T @ sample).eigenvectors[:, -_INDEXED_DIRECTIONS:]
    index = Index(ndim=reduced.shape[1], metric="cos", dtype="f32")
    parts = np.array_split(np.arange(len(vectors)), len(vectors) // 4096 + 1)
    for part in parts:
        progress(f"{stage}: indexing", len(index), len(vectors))
        index.add(part, reduced[part])
    found = np.empty((len(vectors), _CANDIDATES), int)
    for part in parts:
        progress(f"{stage}: searching", int(part[0]), len(vectors))
        found[part] = index.search(reduced[part], _CANDIDATES).keys
    # A search that finds too few leaves the rest of its row unset.
    return found.clip(0, len(vectors) - 1)
