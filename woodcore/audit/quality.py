"""Blur and clipped exposure, judged against like images: ebony is dark, and boxwood is smooth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from woodcore.audit.findings import Finding
from woodcore.catalog.connection import Row

SIZE = 3
_FEWEST_PEERS = 5
_BLURRED_BELOW = 0.6
_CLIPPED_FROM = 0.05


def measure(grey: np.ndarray) -> np.ndarray:
    """Sharpness, and the shares of white and of black pixels."""
    values = grey.astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(values, (0, 0), sigma) for sigma in (1, 4))
    # Poor focus takes the finest detail, and a shaking hand the edges in one direction. Neither
    # will do alone: a higher magnification lacks the first, and faded wood the second.
    detail = _spread(values - fine) / (_spread(fine - coarse) + 1e-3)
    slopes = [cv2.Sobel(fine, -1, *order) for order in ((1, 0), (0, 1))]
    products = [[np.einsum("ij,ij", one, other) for other in slopes] for one in slopes]
    weakest = max(np.linalg.eigvalsh(products)[0] / grey.size, 0) ** 0.5
    sharpness = (detail * weakest / (cv2.mean(grey)[0] + 1)) ** 0.5
    clipped = (np.count_nonzero(own) / grey.size for own in (grey >= 250, grey <= 5))
    return np.array([sharpness, *clipped], np.float32)


def _spread(values: np.ndarray) -> float:
    """Several times as quick as numpy's."""
    return float(cv2.meanStdDev(values)[1].item())


def poor_images(images: Sequence[Row], measures: np.ndarray) -> Iterator[Finding]:
    for image, own, usual in zip(images, measures, _usual(images, measures), strict=True):
        about = [image["hash"]], image["taxon"]
        if own[0] < _BLURRED_BELOW * usual[0]:
            share = float(own[0] / usual[0])
            yield Finding("blur", *about, 1 - share, f"It is {share:.0%} as sharp as like images.")
        worst = 1 + int((own - usual)[1:].argmax())
        if (excess := float(own[worst] - usual[worst])) >= _CLIPPED_FROM:
            colour = "burnt out to white" if worst == 1 else "lost in black"
            why = f"{own[worst]:.0%} of it is {colour}, against {usual[worst]:.0%} of like images."
            yield Finding("exposure", *about, excess, why)


def _usual(images: Sequence[Row], measures: np.ndarray) -> np.ndarray:
    """Medians of the same wood and source; where those are few, of the source or of all."""
    usual = np.tile(np.median(measures, 0), (len(images), 1))
    for keys in (("source",), ("source", "taxon")):
        groups = defaultdict(list)
        for index, image in enumerate(images):
            groups[tuple(image[key] for key in keys)].append(index)
        for group in groups.values():
            if len(group) >= _FEWEST_PEERS:
                usual[group] = np.median(measures[group], 0)
    return usual
