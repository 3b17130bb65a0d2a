"""Round dark spots of any size, each outlined and described. For pale ones, invert the picture."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import cv2
import numpy as np

SPOKES = 24
_TURNS = np.arange(SPOKES, dtype=np.float32) * (2 * np.pi / SPOKES)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1)
_STEP = 0.1
_STEPS = np.arange(23, dtype=np.float32) * _STEP
"""The places along a spoke, where 1 is the expected edge."""
_WAVES = np.stack(
    [np.ones(SPOKES, np.float32)] + [f(n * _TURNS) for n in (1, 2, 3) for f in (np.cos, np.sin)],
    axis=1,
)
_OVAL = 5
"""The first waves, which say an outline's size, place and stretch."""
_LEAST_NOISE = 0.6
_PIXELS_PER_SEED = 500


@dataclass(frozen=True)
class Spots:
    """One row for each spot. Shades are grey levels, and lengths are pixels."""

    outline: np.ndarray
    centre: np.ndarray
    radius: np.ndarray
    stretch: np.ndarray
    """Length over width."""
    shade: np.ndarray
    contrast: np.ndarray
    """With its rim."""
    closure: np.ndarray
    """The contrast on its weakest side, as a share of the usual contrast."""
    depth: np.ndarray
    """The contrast with the tissue beyond its rim."""
    raggedness: np.ndarray
    """How far the edge strays from the outline, as a share of the radius."""
    mottling: np.ndarray
    """The palest part of its inside, as a share of the contrast."""
    softness: np.ndarray
    """The width of its edge, as a share of the radius."""
    noise: np.ndarray
    """How spotty the picture usually is at this size."""

    def __len__(self) -> int:
        return len(self.radius)

    def __getitem__(self, rows: np.ndarray) -> "Spots":
        return Spots(*(getattr(self, field.name)[rows] for field in fields(self)))

    @staticmethod
    def joined(parts: list["Spots"]) -> "Spots":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return Spots(*map(np.concatenate, columns))


def find_spots(grey: np.ndarray) -> Spots:
    """One spot is often found at several sizes."""
    parts = []
    for zoom, level, radius in _sizes(grey):
        centres, noise = _seeds(level, radius)
        if not len(centres):
            continue
        smooth = cv2.GaussianBlur(level, (0, 0), max(0.5, radius / 12))
        frames = np.tile(radius * np.eye(2, dtype=np.float32), (len(centres), 1, 1))
        for freedom in (0.5, 0.25):
            centres, frames = _refit(smooth, centres, frames, freedom)
        parts.append(_describe(smooth, centres, frames, noise, zoom))
    return Spots.joined(parts)


def _sizes(grey: np.ndarray) -> Iterator[tuple[int, np.ndarray, float]]:
    """Large spots are sought in smaller copies, where their inner texture is gone."""
    zoom, level = 1, grey
    yield zoom, level, 2.5
    yield zoom, level, 3.5
    while min(level.shape) >= 32:
        yield zoom, level, 5
        yield zoom, level, 7
        zoom, level = 2 * zoom, cv2.pyrDown(level)


def _seeds(level: np.ndarray, radius: float) -> tuple[np.ndarray, float]:
    """Where the picture curves upwards in every direction, as it does not along a line."""
    sigma = radius / 1.6
    smooth = cv2.GaussianBlur(level, (0, 0), sigma)
    xx, yy = (cv2.Sobel(smooth, -1, *order, ksize=1) for order in ((2, 0), (0, 2)))
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=3, scale=0.25)
    mean, spread = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, xy)
    hollow = (mean - spread) * sigma**2
    noise = max(_LEAST_NOISE, float(np.median(abs(abs(mean) - spread)[::2, ::2])) * sigma**2 * 4)
    peaks = (hollow == cv2.dilate(hollow, np.ones((3, 3)))) & (hollow > 0.6 * noise)
    rows, columns = np.nonzero(peaks)
    best = np.argsort(-hollow[rows, columns])[: 50 + level.size // _PIXELS_PER_SEED]
    return np.stack([columns[best], rows[best]], axis=1).astype(np.float32), noise


def _spokes(
    level: np.ndarray, centres: np.ndarray, frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Shades by spot, spoke and step; and which spokes reach their edge inside the picture."""
    reach = _CIRCLE @ frames
    x, y = (
        (centres[:, axis, None, None] + reach[..., axis, None] * _STEPS).reshape(len(centres), -1)
        for axis in (0, 1)
    )
    shades = cv2.remap(level, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    ends = centres[:, None] + 1.2 * reach
    seen = ((ends >= 0) & (ends <= np.array(level.shape[::-1]) - 1)).all(axis=2)
    return shades.reshape(len(centres), SPOKES, -1), seen


def _edges(shades: np.ndarray, freedom: float) -> tuple[np.ndarray, np.ndarray]:
    """The place and the slope of the steepest rise on each spoke, near the expected edge."""
    slopes = np.maximum(shades[..., 2:] - shades[..., :-2], 1e-3) / (2 * _STEP)
    places = _STEPS[1:-1]
    best = (slopes * np.exp(-0.5 * ((places - 1) / freedom) ** 2)).argmax(axis=2)
    around = (best[..., None] + np.arange(-1, 2)).clip(0, len(places) - 1)
    near = np.take_along_axis(slopes, around, axis=2)
    return (near**4 * places[around]).sum(axis=2) / (near**4).sum(axis=2), near[..., 1]


def _fit(places: np.ndarray, weights: np.ndarray, waves: np.ndarray) -> np.ndarray:
    """The waves' heights in a smooth outline, which pays little heed to stray edges."""
    weights = weights / (weights.mean(axis=1, keepdims=True) + 1e-6)
    stiffness = np.diag([0.01, 0.1, 0.1, 0.8, 0.8, 4, 4][: waves.shape[1]])
    products = (waves[:, :, None] * waves[:, None]).reshape(SPOKES, -1)
    trust = weights
    for _ in range(2):
        normal = (trust @ products).reshape(-1, *stiffness.shape) + stiffness
        heights = np.linalg.solve(normal, ((trust * (places - 1)) @ waves)[..., None])[..., 0]
        trust = weights / (1 + ((places - 1 - heights @ waves.T) / 0.15) ** 2)
    return heights.astype(np.float32)


def _refit(
    level: np.ndarray, centres: np.ndarray, frames: np.ndarray, freedom: float
) -> tuple[np.ndarray, np.ndarray]:
    """Move and stretch each oval towards the edges. A frame maps the unit circle to the oval."""
    shades, seen = _spokes(level, centres, frames)
    places, slopes = _edges(shades, freedom)
    size, right, down, wide, slant = _fit(places, slopes * seen, _WAVES[:, :_OVAL]).T.clip(
        -0.4, 0.6
    )
    stretch = np.stack([1 + size + wide, slant, slant, 1 + size - wide], axis=1).reshape(-1, 2, 2)
    return centres + (np.stack([right, down], axis=1)[:, None] @ frames)[:, 0], stretch @ frames


def _describe(
    level: np.ndarray, centres: np.ndarray, frames: np.ndarray, noise: float, zoom: int
) -> Spots:
    shades, seen = _spokes(level, centres, frames)
    places, slopes = _edges(shades, 0.25)
    smooth = 1 + _fit(places, slopes * seen, _WAVES) @ _WAVES.T
    inside = shades[..., 1:7].reshape(len(centres), -1)
    shade = inside.mean(axis=1)
    rims = shades[..., 11:15].max(axis=2) - shade[:, None]
    beyond = shades[..., 16:].mean(axis=2) - shade[:, None]
    contrast = np.maximum(_quantile(rims, seen, 0.5), 1e-3)
    axes = np.maximum(np.linalg.svd(frames, compute_uv=False), 1e-3)
    # A pixel's centre lies half a pixel from its corner.
    return Spots(
        outline=(centres[:, None] + smooth[..., None] * (_CIRCLE @ frames)) * zoom + 0.5,
        centre=centres * zoom + 0.5,
        radius=np.sqrt(axes.prod(axis=1)) * smooth.mean(axis=1) * zoom,
        stretch=axes[:, 0] / axes[:, 1],
        shade=shade,
        contrast=contrast,
        closure=_quantile(rims, seen, 0.1) / contrast * (seen.mean(axis=1) > 0.3),
        depth=_quantile(beyond, seen, 0.35),
        raggedness=(abs(places - smooth) * seen).sum(axis=1) / seen.sum(axis=1).clip(1),
        mottling=(np.sort(inside, axis=1)[:, -inside.shape[1] // 10] - shade) / contrast,
        softness=contrast / _quantile(slopes, seen, 0.5),
        noise=np.full(len(centres), noise),
    )


def _quantile(values: np.ndarray, seen: np.ndarray, share: float) -> np.ndarray:
    """Of each row's seen values; numpy's nanquantile loops over the rows."""
    ordered = np.sort(np.where(seen, values, values.max(axis=1, keepdims=True)), axis=1)
    return ordered[np.arange(len(values)), (share * seen.sum(axis=1)).astype(int)]
