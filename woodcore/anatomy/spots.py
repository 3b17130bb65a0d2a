"""Round dark spots of any size, each outlined and described. For pale ones, invert the picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import cv2
import numpy as np
from scipy.spatial import KDTree

from woodcore.anatomy.surface import Surface

SPOKES = 24
_TURNS = np.arange(SPOKES, dtype=np.float32) * (2 * np.pi / SPOKES)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1)
_STEP = 0.1
_STEPS = np.arange(20, dtype=np.float32) * _STEP
"""The places along a spoke, where 1 is the expected edge."""
_INSIDE, _RIM, _BEYOND = slice(1, 7), slice(11, 15), slice(14, 17)
_WAVES = np.stack(
    [np.ones(SPOKES, np.float32)] + [f(n * _TURNS) for n in (1, 2, 3) for f in (np.cos, np.sin)],
    axis=1,
)
_OVAL = 5
"""The first waves, which say an outline's size, place and stretch."""
_PIXELS_PER_SEED = 300
_LEAST_HOLLOW = 0.25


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
    raggedness: np.ndarray
    """How far the edge strays from the outline, as a share of the radius."""
    mottling: np.ndarray
    """The palest part of its inside, as a share of the contrast."""
    softness: np.ndarray
    """The width of its edge, as a share of the radius."""
    depth: np.ndarray
    """How much darker it is than the usual tissue."""
    spread: np.ndarray
    """The surface's, at its centre."""
    cut: np.ndarray
    """Whether the picture's edge hides much of it."""

    def __len__(self) -> int:
        return len(self.radius)

    def __getitem__(self, rows: np.ndarray) -> Spots:
        return Spots(*(getattr(self, field.name)[rows] for field in fields(self)))

    def blanked(self, picture: np.ndarray) -> np.ndarray:
        """A copy of the picture with zeros on the spots and their rims."""
        picture, centres = picture.copy(), self.centre[:, None]
        for outline in (centres + 1.25 * (self.outline - centres)).round().astype(np.int32):
            cv2.fillPoly(picture, [outline], 0)
        return picture

    @staticmethod
    def together(parts: Sequence[Spots]) -> Spots:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return Spots(*map(np.concatenate, columns))


def find_spots(surface: Surface) -> Spots:
    """One spot is often found at several sizes."""
    parts = []
    for zoom, level, radius in _sizes(surface.grey):
        centres = _seeds(level, radius, surface.spread[::zoom, ::zoom])
        smooth = cv2.GaussianBlur(level, (0, 0), max(0.5, radius / 12))
        frames = np.tile(radius * np.eye(2, dtype=np.float32), (len(centres), 1, 1))
        for freedom in (0.5, 0.25):
            centres, frames = _refit(smooth, centres, frames, freedom)
        parts.append(_describe(smooth, centres, frames, surface, zoom))
    alone, joined = zip(*parts, strict=True)
    return Spots.together([*alone, _paired(Spots.together(joined), surface.grey)])


def _sizes(grey: np.ndarray) -> Iterator[tuple[int, np.ndarray, float]]:
    """Large spots are sought in smaller copies, where their inner texture is gone."""
    zoom, level = 1, grey
    yield zoom, level, 2.5
    yield zoom, level, 3.5
    while min(level.shape) >= 32:
        yield zoom, level, 5
        yield zoom, level, 7
        zoom, level = 2 * zoom, cv2.pyrDown(level)


def _seeds(level: np.ndarray, radius: float, spread: np.ndarray) -> np.ndarray:
    """Where the picture curves upwards in every direction, as it does not along a line."""
    sigma = radius / 1.6
    smooth = cv2.GaussianBlur(level, (0, 0), sigma)
    xx, yy = (cv2.Sobel(smooth, -1, *order, ksize=1) for order in ((2, 0), (0, 2)))
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=3, scale=0.25)
    hollow = (xx + yy - cv2.magnitude(xx - yy, 2 * xy)) * (sigma**2 / 2) / spread
    # The deepest always counts, so that no later step meets an empty list.
    floor = min(_LEAST_HOLLOW, hollow.max())
    rows, columns = np.nonzero((hollow == cv2.dilate(hollow, np.ones((3, 3)))) & (hollow >= floor))
    best = np.argsort(-hollow[rows, columns])[: 50 + level.size // _PIXELS_PER_SEED]
    return np.stack([columns[best], rows[best]], axis=1).astype(np.float32)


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
    level: np.ndarray, centres: np.ndarray, frames: np.ndarray, surface: Surface, zoom: int
) -> tuple[Spots, Spots]:
    """Every spot; and again those that may be in a multiple, judged by their free sides alone."""
    shades, seen = _spokes(level, centres, frames)
    places, slopes = _edges(shades, 0.25)
    smooth = 1 + _fit(places, slopes * seen, _WAVES) @ _WAVES.T
    inside = shades[..., _INSIDE].reshape(len(centres), -1)
    shade = inside.mean(axis=1)
    rims = shades[..., _RIM].max(axis=2) - shade[:, None]
    contrast = np.maximum(_quantile(rims, seen, 0.5), 1e-3)
    axes = np.maximum(np.linalg.svd(frames, compute_uv=False), 1e-3)
    ground, spread = _at(surface.ground, centres * zoom), _at(surface.spread, centres * zoom)
    on_wood = _at(surface.wood, centres * zoom)

    def judged_by(sides: np.ndarray) -> Spots:
        enough = on_wood & (sides.mean(axis=1) > 0.3)
        return Spots(
            outline=(centres[:, None] + smooth[..., None] * (_CIRCLE @ frames)) * zoom,
            centre=centres * zoom,
            radius=np.sqrt(axes.prod(axis=1)) * smooth.mean(axis=1) * zoom,
            stretch=axes[:, 0] / axes[:, 1],
            shade=shade,
            contrast=contrast,
            closure=_quantile(rims, sides, 0.1) / contrast * enough,
            raggedness=(abs(places - smooth) * sides).sum(axis=1) / sides.sum(axis=1).clip(1),
            mottling=(np.sort(inside, axis=1)[:, -inside.shape[1] // 10] - shade) / contrast,
            softness=contrast / _quantile(slopes, sides, 0.5),
            depth=surface.below(ground, shade),
            spread=spread,
            cut=seen.mean(axis=1) < 0.7,
        )

    # In a multiple, a spoke runs on into the next lumen, through a wall that may not show.
    shared = shades[..., _BEYOND].mean(axis=2) < (0.7 * shade + 0.3 * ground)[:, None]
    shared |= np.roll(shared, 1, axis=1) | np.roll(shared, -1, axis=1)
    deep = ground - shade > np.maximum(3 * spread, 0.4 * contrast)
    joined = deep & shared.any(axis=1) & (shared.mean(axis=1) < 0.6)
    return judged_by(seen), judged_by(seen & ~shared)[joined]


def _paired(spots: Spots, grey: np.ndarray) -> Spots:
    """Those that touch their like with a waist between, which two parts of one lumen lack."""
    spots = spots[(spots.raggedness < 0.07) & (spots.stretch < 1.5) & (spots.radius > 2.5)]
    near = KDTree(spots.centre).query_ball_point(spots.centre, 2.6 * spots.radius)
    one = np.repeat(np.arange(len(spots)), [len(others) for others in near])
    other = np.array([index for others in near for index in others], int)
    a, b = spots[one], spots[other]
    join = b.centre - a.centre
    distance, reach = np.linalg.norm(join, axis=1).clip(1), a.radius + b.radius
    smaller = np.minimum(a.radius, b.radius)
    fits = (distance > 0.75 * reach) & (distance < 1.2 * reach) & (smaller > 0.36 * reach)
    waist = a.centre + join * (a.radius / reach)[:, None]
    aside = join[:, ::-1] * (-1, 1) * (0.8 * smaller / distance)[:, None]
    for side in (waist + aside, waist - aside):
        fits &= _at(grey, side) > a.shade + 0.5 * a.contrast
    return spots[np.unique(one[fits])]


def _at(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    rows, columns = points[:, ::-1].round().astype(int).clip(0, np.array(picture.shape) - 1).T
    return picture[rows, columns]


def _quantile(values: np.ndarray, seen: np.ndarray, share: float) -> np.ndarray:
    """Of each row's seen values; numpy's nanquantile loops over the rows."""
    ordered = np.sort(np.where(seen, values, values.max(axis=1, keepdims=True)), axis=1)
    return ordered[np.arange(len(values)), (share * seen.sum(axis=1)).astype(int)]
