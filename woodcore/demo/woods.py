"""How each demo wood is drawn. The values are plausible caricatures, not measurements."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Wood:
    """Lengths are in µm."""

    colour: tuple[float, float, float]
    vessel_diameter: float
    vessels_per_mm2: float
    ray_spacing: float
    ray_width: float
    ring_width: float
    marginal_width: float = 0
    """Of the pale parenchyma line at each ring boundary."""
    band_spacing: float = 0
    """Of wavy parenchyma bands; 0 for none."""
    band_width: float = 0
    earlywood_gain: float = 0
    """How much wider the vessels are at the start of a ring: semi-ring porosity."""
    multiples: float = 0.3
    deposits: float = 0.1


# The ten Meliaceae of Ravindran et al. (2018). Congeners differ about as much as blocks do.
WOODS = {
    "Cabralea canjerana": Wood((140, 76, 58), 125, 8, 170, 24, 5000, 0, 400, 105, multiples=0.5),
    "Carapa guianensis": Wood((136, 84, 62), 160, 6.5, 205, 42, 2900, 42, deposits=0.35),
    "Cedrela fissilis": Wood((186, 128, 92), 165, 3.6, 235, 24, 2500, 115, earlywood_gain=0.65),
    "Cedrela odorata": Wood((180, 118, 84), 175, 3.1, 250, 26, 2900, 90, earlywood_gain=0.45),
    "Guarea glabra": Wood((172, 116, 90), 100, 11, 125, 16, 5000, 0, 250, 55, multiples=0.5),
    "Guarea grandifolia": Wood((166, 106, 82), 122, 8, 135, 17, 5000, 0, 300, 70, multiples=0.5),
    "Khaya ivorensis": Wood((172, 108, 78), 180, 5.5, 225, 50, 4200, deposits=0.3),
    "Khaya senegalensis": Wood((148, 86, 64), 158, 7, 210, 54, 3600, 14, deposits=0.4),
    "Swietenia macrophylla": Wood((166, 102, 66), 155, 7, 180, 32, 2300, 52, deposits=0.2),
    "Swietenia mahagoni": Wood((142, 80, 54), 130, 10, 168, 30, 1800, 48, deposits=0.3),
}


def one_block(wood: Wood, rng: np.random.Generator) -> Wood:
    """One specimen of a wood: trees differ in growth rate, cell size and colour."""

    def varied(value: float, spread: float) -> float:
        return float(value * rng.lognormal(0, spread))

    shade = varied(1, 0.08)
    red, green, blue = (varied(channel * shade, 0.015) for channel in wood.colour)
    return replace(
        wood,
        colour=(red, green, blue),
        vessel_diameter=varied(wood.vessel_diameter, 0.09),
        vessels_per_mm2=varied(wood.vessels_per_mm2, 0.16),
        ray_spacing=varied(wood.ray_spacing, 0.09),
        ray_width=varied(wood.ray_width, 0.12),
        ring_width=varied(wood.ring_width, 0.18),
        marginal_width=varied(wood.marginal_width, 0.2),
        band_spacing=varied(wood.band_spacing, 0.12),
        band_width=varied(wood.band_width, 0.12),
    )
