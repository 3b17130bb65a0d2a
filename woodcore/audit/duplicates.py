"""The same file, a copy that was resized or saved again, or another shot of the same spot."""

from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from woodcore.audit.findings import Finding
from woodcore.audit.landmarks import same_spot
from woodcore.audit.nearest import nearest_others
from woodcore.catalog.connection import Row
from woodcore.progress import Progress, in_parallel
from woodcore.wording import listed

SKETCH = 16
_ALIKE_FROM = 0.9
_COMPARED, _PAIRS_AT_ONCE = 8, 50


def sketch(grey: np.ndarray) -> np.ndarray:
    """A tiny version, without the broad shading that every picture from one lens shares."""
    small = cv2.resize(grey.astype(np.float32), (SKETCH, SKETCH), interpolation=cv2.INTER_AREA)
    fine = small - cv2.GaussianBlur(small, (0, 0), 0.8, borderType=cv2.BORDER_REPLICATE)
    return (fine / max(float(np.linalg.norm(fine)), 1)).ravel()


def same_spots(
    landmarks: np.ndarray, similar: Sequence[tuple[int, int]], progress: Progress
) -> np.ndarray:
    """Those of these pairs of images whose landmarks match."""
    stage = "Looking for duplicates"
    pairs = np.array(similar, int).reshape(-1, 2)
    same = in_parallel(
        lambda part: [same_spot(landmarks[first], landmarks[second]) for first, second in part],
        np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1),
        stage,
        progress,
    )
    return pairs[[own for part in same for own in part]]


def copied_pairs(sketches: np.ndarray, progress: Progress) -> np.ndarray:
    """Turning or mirroring a sketch changes only the signs and order of its cosine transform."""
    squares = sketches.reshape(-1, SKETCH, SKETCH)
    sizes, (rows, columns) = np.abs(list(map(cv2.dct, squares))), np.triu_indices(SKETCH)
    unturned = np.hypot(sizes[:, rows, columns], sizes[:, columns, rows])
    unturned -= unturned.mean(0)
    unturned /= np.linalg.norm(unturned, axis=1, keepdims=True).clip(1e-6)
    nearest, _ = nearest_others(unturned, _COMPARED, "Looking for copies", progress)
    turns = [np.rot90(side, n, (1, 2)) for side in (squares, squares[:, ::-1]) for n in range(4)]
    alike = np.zeros(nearest.shape, bool)
    for rank, others in enumerate(nearest.T):
        best = np.max([np.einsum("nij,nij->n", own, squares[others]) for own in turns], 0)
        alike[:, rank] = best >= _ALIKE_FROM
    return np.column_stack([np.nonzero(alike)[0], nearest[alike]])


def duplicates(
    images: Sequence[Row], pairs: np.ndarray, copies: Mapping[str, Sequence[str]]
) -> Iterator[Finding]:
    """Those under different names rank first, then those that lie in different splits."""
    for group in connected(pairs, len(images)):
        # The one to keep comes first: a training image, since a model may have learnt it.
        own = sorted(
            (images[i] for i in group),
            key=lambda i: (not i["taxon"], i["split"] != "train", -i["width"]),
        )
        names, splits = (
            sorted({image[key] for image in own} - {None}) for key in ("taxon", "split")
        )
        if len(names) > 1:
            score, why = 0.9, f"One spot of wood has several names: {listed(names)}."
        elif len(splits) > 1:
            where = " and ".join(splits) if len(splits) == 2 else "every split"
            score, why = 0.7, f"One spot of wood is in {where}, which flatters the figures."
        elif len({image["specimen"] for image in own}) > 1:
            score, why = 0.5, "One spot of wood counts as several specimens."
        else:
            score, why = 0.3, "These show one spot of wood."
        yield Finding("duplicates", [image["hash"] for image in own], own[0]["taxon"], score, why)
    for image in images:
        if files := copies.get(image["hash"]):
            fate = (
                "Choose its name on the Collection page" if image["disputed"] else "It counts once"
            )
            why = f"The same file came as {listed(files)}. {fate}."
            yield Finding(
                "duplicates", [image["hash"]], image["taxon"], 1 if image["disputed"] else 0.1, why
            )


def connected(pairs: np.ndarray, images: int) -> list[list[int]]:
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(images, images))
    _, group_of = connected_components(links, directed=False)
    groups = np.split(np.argsort(group_of, kind="stable"), np.bincount(group_of).cumsum()[:-1])
    return [group.tolist() for group in groups if len(group) > 1]
