"""Which way the rays run: they are thin, straight, parallel, and all over the picture."""

from itertools import permutations, product

import cv2
import numpy as np
from scipy import fft, ndimage, signal

from woodcore.anatomy.spots import Spots

_WAVELENGTHS = 60
_FAINTEST, _CLEAR, _UNMISTAKABLE = 0.1, 0.25, 0.5
_LEAST_LEAD = 1.2


def likely_directions(tissue: np.ndarray, vessels: Spots | None) -> list[float]:
    """Degrees clockwise from vertical. More than one means that they are about as likely."""
    spectra = _spectra(tissue)
    energy = np.log(ndimage.gaussian_filter1d(spectra.mean(axis=2), 1.5, mode="wrap")).mean(axis=0)
    straightness = energy - ndimage.grey_opening(energy, 41, mode="wrap")
    sharpness = energy - ndimage.grey_opening(energy, 15, mode="wrap")
    # With few tiles, noise alone makes peaks.
    floor = _FAINTEST + 0.6 * max(0, len(spectra) ** -0.5 - 1 / 3)
    peaks, _ = signal.find_peaks(np.tile(straightness, 3), height=floor, distance=25)
    angles = peaks[(peaks >= 180) & (peaks < 360)] - 180
    coarse, fine = spectra.mean(axis=0)[angles].reshape(-1, 2, _WAVELENGTHS // 2).mean(axis=2).T
    agreement = _agreement(angles, vessels)
    wavy = (sharpness[angles] < 0.58 * straightness[angles]) & (straightness[angles] < 1)
    heights = _without_bands(angles, straightness[angles], wavy, fine / coarse, agreement)
    scores = heights * agreement
    likely = (scores > _CLEAR) | (heights > _UNMISTAKABLE)
    likely &= _LEAST_LEAD * scores >= scores.max(initial=0)
    return [_refined(angle, straightness) for angle in angles[likely]]


def _spectra(tissue: np.ndarray) -> np.ndarray:
    """The strength of lines by tile, degree and wavelength, from long to short.

    Every wavelength has the same say, which favours thin rays over wide bands. So has every tile,
    which favours rays over a few scratches.
    """
    side = min(*tissue.shape, int(np.clip(tissue.size**0.5 / 3, 128, 256)))
    starts = [np.linspace(0, n - side, min(6, 2 * n // side - 1), dtype=int) for n in tissue.shape]
    window = cv2.createHanningWindow((side, side), cv2.CV_32F)
    turns = np.radians(np.arange(180, dtype=np.float32))[:, None]
    waves = np.geomspace(6, 0.4 * side, _WAVELENGTHS, dtype=np.float32)
    x, y = side // 2 + waves * np.cos(turns), side // 2 + waves * np.sin(turns)
    spectra = []
    for top, left in product(*starts):
        tile = tissue[top : top + side, left : left + side]
        power = fft.fftshift(abs(fft.fft2((tile - tile.mean()) * window))) ** 2
        # The floor keeps rounding in a smooth picture from looking like lines.
        polar = cv2.remap(power, x, y, cv2.INTER_LINEAR) + 1e-3 * side**2
        spectra.append(np.sqrt(polar / np.median(polar, axis=0)))
    return np.array(spectra)


def _agreement(angles: np.ndarray, vessels: Spots | None) -> np.ndarray:
    """Above 1 for directions in which the vessels are long, as they are along the rays."""
    if vessels is None:
        return np.ones(len(angles))
    spokes = vessels.outline - vessels.outline.mean(axis=1, keepdims=True)
    # Squaring a complex number doubles its angle, so that opposite spokes add up.
    doubled = (-spokes[..., 1] + 1j * spokes[..., 0]) ** 2
    stretch = (doubled.sum(axis=1) / abs(doubled).sum(axis=1)).sum() / (len(vessels) + 5)
    return np.exp((6 * (stretch * np.exp(-2j * np.radians(angles))).real).clip(-0.6, 0.6))


def _without_bands(
    angles: np.ndarray,
    heights: np.ndarray,
    wavy: np.ndarray,
    fineness: np.ndarray,
    agreement: np.ndarray,
) -> np.ndarray:
    """Wavy lines that finer ones cross squarely are parenchyma or rings, and speak for those."""
    amended = heights.copy()
    for bands, rays in permutations(range(len(angles)), 2):
        # A camera leaves fine lines of its own, exactly along the picture's edges.
        least = 0.6 if angles[rays] % 90 == 0 else 0.35
        if (
            wavy[bands]
            and abs(abs(angles[bands] - angles[rays]) - 90) <= 22
            and fineness[rays] > 1.3 * fineness[bands]
            and heights[rays] > least * heights[bands]
            and agreement[rays] > 0.5 * agreement[bands]
        ):
            amended[rays] += heights[bands]
            amended[bands] = 0
    return amended


def _refined(angle: int, straightness: np.ndarray) -> float:
    near = angle + np.arange(-3, 4)
    return float(np.average(near, weights=straightness[near % 180] ** 4) + 90) % 180 - 90
