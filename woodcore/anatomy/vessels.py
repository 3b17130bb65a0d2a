"""Which of a picture's spots are vessels, and whether they can be measured."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from woodcore.anatomy.merit import apart, form, merit, ramp, strength
from woodcore.anatomy.spots import Spots, find_spots
from woodcore.anatomy.surface import Surface

NO_PORES = (
    "No round pores stand out: the vessels may be filled or too fine, the wood may be a softwood, "
    "or this may not be a sharp cross-section."
)
TOO_SMALL = "The spots are too small in this picture to outline: use more magnification."
BLURRED = "The picture is too blurred to show where the vessels end."
UNCLEAR = "Too few of the vessels can be told from the tissue round them."
ONE_PATCH = "The only spots lie in one patch, which may be a knot or a stain."
FAINT = "Many vessels are faint or filled, so the count may be low: check the outlines."
FEW = "Only a few holes stand out: check that they are vessels, and that no others are filled."
PALE = (
    "The vessels show as pale spots. If they are filled, an outline may take in the wall and the "
    "parenchyma, and a multiple may count as one."
)

_SURE_MERIT, _UNMISTAKABLE_MERIT = 2.0, 6.0
_LEAST_SURE = 3
_LEAST_CONTRAST = 0.17
_LEAST_RADIUS = 2.4
_MOST_SOFTNESS, _MOST_EDGE_PX = 0.8, 4
_LEAST_SURE_SHARE, _GOOD_SURE_SHARE = 0.2, 0.6
_USUAL_LEFT_OUT, _MOST_LEFT_OUT = 0.28, 2
# Dust, glints and parenchyma are pale too, so pale spots need far more evidence.
_DARK_EVIDENCE, _PALE_EVIDENCE = 0.0015, 0.015


@dataclass(frozen=True)
class Vessels:
    spots: Spots | None
    """None where they cannot be measured."""
    remark: str = ""
    """Why not, or else what to check."""


@dataclass(frozen=True)
class _Kind:
    """The dark or the pale spots, and what the surest of them are like."""

    spots: Spots
    sure: Spots
    weights: np.ndarray
    """Of the sure ones: by area, so that many specks do not outvote the vessels."""
    convincing: bool

    @classmethod
    def of(cls, spots: Spots, area: int, needed: float) -> _Kind:
        """Many spots of one size convince, and so do a few that are beyond doubt."""
        # A gap between pale rays has a rim too, but the tissue's own shade.
        deep = spots.depth > 0.15 * spots.contrast
        sure = apart(spots[(merit(spots) > _SURE_MERIT) & deep & ~spots.cut])
        # One knot or blot must not outvote the vessels either.
        radius = sure.radius.clip(0, np.sort(sure.radius)[-_LEAST_SURE:].min(initial=np.inf))
        weights = (merit(sure) - _SURE_MERIT).clip(0, 3) * radius**2 / area
        many = cls(spots, sure, weights, convincing=True)
        if many.evidence > needed:
            of_a_size = abs(np.log2(sure.radius / many.radius)) < 1
            if of_a_size.sum() >= _LEAST_SURE:
                return many
        # A sharp edge makes up for a lower contrast.
        doubtless = merit(sure) > _UNMISTAKABLE_MERIT * (sure.softness / 0.45).clip(0, 1)
        shapely = (form(sure) > 0.7) & (sure.softness < _MOST_SOFTNESS) & (sure.radius > 3)
        few = sure[doubtless & shapely]
        few_weights = merit(few).clip(0, 25) * few.radius**2 / area
        if few_weights.sum() > max(_DARK_EVIDENCE, needed / 3):
            return cls(spots, few, few_weights / merit(few).clip(0, 25), convincing=True)
        return replace(many, convincing=False)

    @property
    def evidence(self) -> float:
        return float(self.weights.sum())

    @property
    def radius(self) -> float:
        return self.typical(self.sure.radius)

    def typical(self, values: np.ndarray) -> float:
        return float(np.quantile(values, 0.5, weights=self.weights, method="inverted_cdf"))

    def alike(self, smallest: float) -> Spots:
        """The further a spot is from the usual size, the more it must stand out."""
        # On a very even ground, the spread's small changes say nothing about the spots.
        floor = self.typical(self.sure.contrast) / 12
        spots, sure = (replace(s, spread=s.spread.clip(floor)) for s in (self.spots, self.sure))
        size = spots.radius / self.radius
        share = 0.35 + 0.4 * ramp(size, 0.7, 0.3) + 0.4 * ramp(size, 1.5, 2.5) + 0.2 * spots.cut
        needed = np.maximum(share * self.typical(strength(sure)), 1.4)
        strong = strength(spots) * np.sqrt(form(spots)) > needed
        # Fibres in a net of rays and parenchyma have a pale rim too, but are less deep.
        deep = spots.depth / spots.spread > share * self.typical(sure.depth / sure.spread) - 0.2
        # Latewood vessels may be far narrower than the usual ones, but so are specks.
        wide = (size > smallest) & ((size > 0.2) | (spots.radius > 3))
        chosen = strong & deep & wide & (size < 4)
        # A glint or a shadow in a vessel must not take its place.
        return apart(spots[chosen], favour=ramp(size[chosen], 0, 0.7))


def find_vessels(surface: Surface) -> Vessels:
    area = int(surface.wood.sum())
    dark = _Kind.of(_candidates(surface), area, _DARK_EVIDENCE)
    pale_spots = _without_sheaths(_candidates(surface.inverted()), dark.sure)
    pale = _Kind.of(pale_spots, area, _PALE_EVIDENCE)
    pale_leads = pale.convincing and (not dark.convincing or pale.evidence > 2 * dark.evidence)
    leading, other = (pale, dark) if pale_leads else (dark, pale)
    if not leading.convincing:
        return Vessels(None, NO_PORES)
    if leading.radius < _LEAST_RADIUS:
        return Vessels(None, TOO_SMALL)
    softness = leading.typical(leading.sure.softness)
    if softness > _MOST_SOFTNESS and softness * leading.radius > _MOST_EDGE_PX:
        return Vessels(None, BLURRED)
    found = leading.alike(smallest=0.35 if pale_leads else 0.1)
    sure_share = np.mean(merit(found) > _SURE_MERIT) if len(found) else 0
    if sure_share < _LEAST_SURE_SHARE:
        return Vessels(None, UNCLEAR)
    if _in_one_patch(found, area):
        return Vessels(None, ONE_PATCH)
    found = Spots.together([found, _among(other.sure, found, leading.radius)])
    if pale_leads:
        return Vessels(found, PALE)
    faint = sure_share < _GOOD_SURE_SHARE
    left_out = len(_passed_over(pale.spots, found, dark.radius)) / len(found)
    if left_out > _MOST_LEFT_OUT or (faint and _may_be_fibres(surface, found, dark)):
        return Vessels(None, UNCLEAR)
    if len(found) < 5:
        return Vessels(found, FEW)
    return Vessels(found, FAINT if faint or left_out > _USUAL_LEFT_OUT else "")


def _candidates(surface: Surface) -> Spots:
    spots = find_spots(surface)
    lighter_side = 255 - spots.shade if surface.negative else spots.shade + spots.contrast
    return spots[(spots.contrast > _LEAST_CONTRAST * lighter_side) & (form(spots) > 0.3)]


def _without_sheaths(pale: Spots, dark: Spots) -> Spots:
    """A pale spot round or against a dark one is a vessel's parenchyma."""
    if not len(dark):
        return pale
    distance, nearest = KDTree(dark.centre).query(pale.centre)
    radius = dark.radius[nearest]
    return pale[(distance > pale.radius + 1.2 * radius) | (radius < 0.25 * pale.radius)]


def _among(others: Spots, found: Spots, radius: float) -> Spots:
    """Filled vessels among open ones, or the reverse."""
    similar = (others.radius > 0.7 * radius) & (others.radius < 1.5 * radius)
    # A gap between vessels has their contrast, but the tissue's shade.
    deep = others.depth > 0.4 * others.contrast
    return _clear_of(others[similar & deep & (form(others) > 0.7)], found, radius)


def _passed_over(pale: Spots, found: Spots, radius: float) -> Spots:
    """Pale spots that could be filled vessels, but are too unclear to outline."""
    similar = (pale.radius > 0.8 * radius) & (pale.radius < 3 * radius)
    return apart(_clear_of(pale[similar & (merit(pale) > 0.9)], found, radius))


def _in_one_patch(found: Spots, area: int) -> bool:
    """Spots all over a square picture would scatter by 0.4 of its side."""
    return len(found) >= 10 and float(np.linalg.norm(found.centre.std(axis=0))) < 0.13 * area**0.5


def _may_be_fibres(surface: Surface, found: Spots, dark: _Kind) -> bool:
    """Little else is as dark as a lumen. Between pale bands, much is as dark as the spots."""
    shade = cv2.GaussianBlur(surface.grey, (0, 0), 0.8)
    as_dark = surface.below(surface.ground, shade) > 0.8 * dark.typical(dark.sure.depth)
    thinnest = np.ones((max(2, round(dark.radius / 2)),) * 2)
    wide = cv2.morphologyEx(as_dark.astype(np.uint8), cv2.MORPH_OPEN, thinnest)
    return bool(found.blanked(wide).sum() > 0.12 * (np.pi * found.radius**2).sum())


def _clear_of(others: Spots, found: Spots, radius: float) -> Spots:
    """Parenchyma would lie against a vessel."""
    distance, nearest = KDTree(found.centre).query(others.centre)
    return others[distance > others.radius + found.radius[nearest] + 0.15 * radius]
