"""Painting a cross-section as a lens would show it, artifacts included."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from woodcore.demo.anatomy import SIDE, Anatomy, Stroke, Vessel
from woodcore.demo.woods import Wood

ARTIFACTS = ("sanding scratches", "crack", "ink", "glare", "blur")
_OVERSAMPLING = 2
_PALE = np.array([236, 204, 160], np.float32)
_LUMEN = np.array([38, 22, 16], np.float32)
_GUM = np.array([84, 36, 24], np.float32)
_INK = np.array([24, 36, 110], np.float32)
_WHITE = np.array([255, 250, 240], np.float32)


@dataclass(frozen=True)
class Artifact:
    kind: str
    box: tuple[int, int, int, int]
    """Left, top, right, bottom."""


class _Mask:
    """Shapes with smooth edges, from 0 outside to 1 inside."""

    def __init__(self) -> None:
        self._image = Image.new("L", (SIDE * _OVERSAMPLING,) * 2)
        self._pen = ImageDraw.Draw(self._image)

    def strokes(self, strokes: list[Stroke]) -> _Mask:
        for stroke in strokes:
            if width := round(stroke.width_px * _OVERSAMPLING):
                points = [(x * _OVERSAMPLING, y * _OVERSAMPLING) for x, y in stroke.points]
                self._pen.line(points, 255, width, joint="curve")
        return self

    def vessels(self, vessels: list[Vessel], margin: float = 0) -> _Mask:
        for vessel in vessels:
            half = np.array([vessel.diameter_px, vessel.radial_diameter_px]) / 2 + margin
            centre = np.array([vessel.x, vessel.y])
            self._pen.ellipse((np.r_[centre - half, centre + half] * _OVERSAMPLING).tolist(), 255)
        return self

    def soft(self, radius: float) -> np.ndarray:
        blurred = self._image.reduce(_OVERSAMPLING).filter(ImageFilter.GaussianBlur(radius))
        return np.asarray(blurred, np.float32)[..., None] / 255


def paint(
    wood: Wood, anatomy: Anatomy, artifact_kind: str | None, rng: np.random.Generator
) -> tuple[Image.Image, Artifact | None]:
    pixels = np.array(wood.colour, np.float32) * (1 + 0.035 * _noise(40, 6, rng))
    latewood = [Stroke([(x, y + 14) for x, y in r.points], 26) for r in anatomy.ring_boundaries]
    pixels *= 1 - 0.13 * _Mask().strokes(latewood).soft(7)
    uneven = (1 + 0.22 * _noise(48, 48, rng)).clip(0.3, 1.5)
    plugged = [vessel for vessel in anatomy.vessels if vessel.filled]
    for mask, colour in (
        (0.42 * uneven * _Mask().strokes(anatomy.parenchyma_bands).soft(1.2), _PALE),
        (0.6 * uneven * _Mask().strokes(anatomy.ring_boundaries).soft(0.9), _PALE),
        (0.36 * uneven * _Mask().strokes(anatomy.rays).soft(0.6), _PALE),
        (0.36 * _Mask().vessels(anatomy.vessels, margin=2.2).soft(1.1), _PALE),
        (0.93 * _Mask().vessels(anatomy.vessels).soft(0.6), _LUMEN),
        (0.8 * _Mask().vessels(plugged, margin=-1).soft(0.9), _GUM),
    ):
        pixels += mask * (colour - pixels)
    pixels *= 1 + 0.04 * _noise(300, 200, rng) + 0.03 * _noise(3, 3, rng)

    artifact = None
    if artifact_kind and artifact_kind != "blur":
        mask, colour = _blemish(artifact_kind, rng)
        pixels += mask * (colour - pixels)
        box = Image.fromarray(mask[..., 0] > 0.1).getbbox()
        artifact = Artifact(artifact_kind, box or (0, 0, SIDE, SIDE))
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if artifact_kind == "blur":
        return image.filter(ImageFilter.GaussianBlur(2.6)), Artifact("blur", (0, 0, SIDE, SIDE))
    return image, artifact


def _noise(columns: int, rows: int, rng: np.random.Generator) -> np.ndarray:
    coarse = Image.fromarray(rng.standard_normal((rows, columns), np.float32))
    return np.asarray(coarse.resize((SIDE, SIDE), Image.Resampling.BICUBIC))[..., None]


def _blemish(kind: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x, y = rng.uniform(0.25 * SIDE, 0.75 * SIDE, 2).tolist()
    if kind == "sanding scratches":
        lines = [Stroke([(0, y + d - 70), (SIDE, y + d + 70)], 1.5) for d in rng.normal(0, 45, 9)]
        return 0.55 * _Mask().strokes(lines).soft(0.5), _WHITE
    if kind == "crack":
        drifts = rng.normal(0, 2.5, 34).cumsum().tolist()
        path = [(x + drift, 16.0 * i) for i, drift in enumerate(drifts)]
        return _Mask().strokes([Stroke(path, 6)]).soft(0.7), _LUMEN
    if kind == "ink":
        tick = Stroke([(x - 45, y), (x - 10, y + 45), (x + 60, y - 65)], 14)
        return 0.85 * _Mask().strokes([tick]).soft(1.5), _INK
    return _Mask().strokes([Stroke([(x - 55, y), (x + 55, y)], 100)]).soft(28), _WHITE
