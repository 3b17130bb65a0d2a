"""Counting the rays along short lines drawn across them, as one does under a lens."""

from dataclasses import dataclass
from itertools import pairwise, product

import cv2
import numpy as np
from scipy import ndimage, signal

_BLURS = (0.6, 1.0, 1.7, 2.8, 4.6)
_TILTS = np.arange(-7.5, 8, 1.5)
_LEAST_GAPS = 8
_LEAST_SPACING = 4.0
_LEAST_HEIGHT = 0.25
_LEAST_CLARITY, _LEAST_REGULARITY, _LEAST_QUALITY = 3.5, 0.65, 2.6


@dataclass(frozen=True)
class Lines:
    spacing: float
    pale: bool
    clarity: float
    """The usual line's height, in units of the noise."""
    regularity: float
    """The share of the gaps that are near the usual one."""

    @property
    def quality(self) -> float:
        return self.clarity * self.regularity


def count_lines(tissue: np.ndarray, angle: float) -> Lines | None:
    profiles = _profiles(tissue, angle)
    counts = [lines for blur in _BLURS if (lines := _count(profiles, blur))]
    if not counts:
        return None
    # Blur removes noise, until it begins to join neighbours.
    best = next((a for a, b in pairwise(counts) if b.quality <= a.quality), counts[-1])
    # The spacing of mere texture grows with every step of blur.
    steady = sum(abs(np.log(lines.spacing / best.spacing)) < 0.16 for lines in counts) > 1
    clear = best.clarity >= _LEAST_CLARITY and best.quality >= _LEAST_QUALITY
    even = best.regularity >= _LEAST_REGULARITY and best.spacing >= _LEAST_SPACING
    return best if steady and clear and even else None


def _count(profiles: np.ndarray, blur: float) -> Lines | None:
    halves = _clearest(profiles, blur)
    # What both halves of a window show is a line, and what they differ in is noise.
    shared, noise = halves.mean(axis=1), np.diff(halves, axis=1).std() / 2 + 1e-3
    skew = np.mean(shared**3) / (shared.std() + 1e-6) ** 3
    peaks = [
        signal.find_peaks(row, height=0, prominence=1e-3)
        for row in (-shared if skew < -0.3 else shared)
    ]
    heights = np.concatenate([about["peak_heights"] for _, about in peaks])
    if heights.max(initial=0) < _LEAST_HEIGHT:
        return None
    usual = float(np.quantile(heights, 0.5, weights=heights**2, method="inverted_cdf"))
    rows = [
        places[(about["peak_heights"] > 0.2 * usual) & (about["prominences"] > 0.4 * usual)]
        for places, about in peaks
    ]
    gaps = np.concatenate([np.diff(places) for places in rows])
    if len(gaps) < _LEAST_GAPS:
        return None
    middle = np.median(gaps)
    # A double gap is a ray hidden by a vessel. A wide gap fits into a window less often.
    single = gaps[gaps < 1.9 * middle]
    spacing = float(np.average(single, weights=1 / (shared.shape[1] - single)))
    regularity = float(np.mean(abs(gaps / middle - 1) < 0.4))
    return Lines(spacing, bool(skew > 0.4), usual / noise, regularity)


def _clearest(profiles: np.ndarray, blur: float) -> np.ndarray:
    """The windows whose halves agree best, each at its best tilt, with only thin lines kept."""
    lines = ndimage.gaussian_filter1d(profiles, blur)
    lines -= ndimage.gaussian_filter1d(lines, 6 * blur)
    products = (lines[:, :, 0] * lines[:, :, 1]).sum(axis=2)
    best = lines[np.arange(len(lines)), products.argmax(axis=1)]
    likeness = products.max(axis=1) / ((best**2).sum(axis=(1, 2)) + 1e-6)
    return best[likeness >= np.quantile(likeness, 0.6)]


def _profiles(tissue: np.ndarray, angle: float) -> np.ndarray:
    """Shades across the rays: by window, by tilt (as rays fan out), by half, and by place."""
    width = min(int(0.7 * min(tissue.shape)), 400)
    half = int(np.clip(width / 5, 24, 64)) // 4 * 4
    margin = np.hypot(width, 2 * half) / 2 * 0.9
    rows, columns = (np.linspace(margin, n - margin, 5) for n in tissue.shape)
    profiles = []
    for centre, tilt in product(product(columns, rows), _TILTS):
        turn = cv2.getRotationMatrix2D(centre, angle + tilt, 1)
        turn[:, 2] += width / 2 - centre[0], half - centre[1]
        window = cv2.warpAffine(tissue, turn, (width, 2 * half))
        profiles.append(np.median(window.reshape(2, 4, -1, width).mean(axis=2), axis=1))
    return np.reshape(profiles, (-1, len(_TILTS), 2, width))
