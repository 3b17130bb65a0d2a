"""Where the cells of one cross-section lie. This is the demo's ground truth, in pixels."""

import math
from dataclasses import dataclass

import numpy as np

from woodcore.demo.woods import Wood

SIDE = 512
UM_PER_PX = 9.0


@dataclass(frozen=True)
class Vessel:
    x: float
    y: float
    diameter_px: float
    """Tangential: across the rays."""
    radial_diameter_px: float
    solitary: bool
    filled: bool


@dataclass(frozen=True)
class Stroke:
    points: list[tuple[float, float]]
    width_px: float


@dataclass(frozen=True)
class Anatomy:
    vessels: list[Vessel]
    rays: list[Stroke]
    parenchyma_bands: list[Stroke]
    ring_boundaries: list[Stroke]
    """Their width is that of the marginal parenchyma, and 0 where there is none."""


def lay_out(wood: Wood, rng: np.random.Generator) -> Anatomy:
    """The rays run up the picture, towards the bark."""
    lean = rng.normal(0, 0.04)
    rays = [
        Stroke([(x, y) for y, x in _wavy(start, lean, 1.2, 260, rng)], _px(wood.ray_width, rng))
        for start in _positions(wood.ray_spacing, 0.25, rng)
    ]
    boundaries = _positions(wood.ring_width, 0.15, rng)
    rings = [
        Stroke(_wavy(y, -lean, 3, 700, rng), _px(wood.marginal_width, rng)) for y in boundaries
    ]
    bands = [
        Stroke(_wavy(y, -lean, 4, 110, rng), _px(wood.band_width, rng))
        for y in (_positions(wood.band_spacing, 0.15, rng) if wood.band_spacing else [])
    ]
    return Anatomy(_vessels(wood, boundaries, lean, rng), rays, bands, rings)


def _px(length: float, rng: np.random.Generator) -> float:
    return round(length / UM_PER_PX * rng.lognormal(0, 0.14), 1)


def _positions(spacing: float, spread: float, rng: np.random.Generator) -> list[float]:
    step = spacing / UM_PER_PX
    positions = [-40 - rng.uniform(0, step)]
    while positions[-1] < SIDE + 40:
        positions.append(positions[-1] + step * rng.lognormal(0, spread))
    return positions


def _wavy(
    offset: float, slope: float, height: float, period: float, rng: np.random.Generator
) -> list[tuple[float, float]]:
    along = np.arange(-8.0, SIDE + 16, 8)
    across = offset + slope * (along - SIDE / 2)
    for share in (1, 0.4):
        turn = 2 * np.pi / (period * share * rng.uniform(0.7, 1.3))
        across += height * share * np.sin(along * turn + rng.uniform(0, 2 * np.pi))
    return list(zip(along.tolist(), across.round(1).tolist(), strict=True))


def _vessels(
    wood: Wood, boundaries: list[float], lean: float, rng: np.random.Generator
) -> list[Vessel]:
    wanted = round(wood.vessels_per_mm2 * (SIDE * UM_PER_PX / 1000) ** 2)
    vessels: list[Vessel] = []
    for _ in range(20 * wanted):
        if len(vessels) >= wanted:
            break
        x, y = rng.uniform(0, SIDE, 2).tolist()
        level = y + lean * (x - SIDE / 2)
        into_ring = min(b - level for b in boundaries if b > level) * UM_PER_PX / wood.ring_width
        gain = 1 + wood.earlywood_gain * (2 * math.exp(-4 * into_ring) - 0.6)
        diameter = _px(wood.vessel_diameter * gain, rng)
        members = int(rng.choice([2, 2, 3])) if rng.random() < wood.multiples / 2 else 1
        radial = round(diameter * (1.15 if members == 1 else 0.85), 1)
        group = [
            Vessel(
                round(x, 1),
                round(y + place * (radial + 1), 1),
                diameter,
                radial,
                solitary=members == 1,
                filled=bool(rng.random() < wood.deposits),
            )
            for place in range(members)
        ]
        if group[-1].y < SIDE and all(_apart(new, old) for new in group for old in vessels):
            vessels += group
    return vessels


def _apart(one: Vessel, other: Vessel) -> bool:
    reach = 0.6 * (one.diameter_px + other.diameter_px) + 3
    return math.hypot(one.x - other.x, one.y - other.y) > reach
