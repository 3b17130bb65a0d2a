"""The figures that a layer gives, whether it was found or corrected."""

from dataclasses import asdict, dataclass
from typing import Any

import cv2
import numpy as np

from woodcore.anatomy import iawa
from woodcore.anatomy.geometry import centre_of, diameter_of, which_solitary
from woodcore.anatomy.layer import Layer, Outline
from woodcore.wording import counted

_NO_SCALE = "The scale is not known."
_NO_VESSELS = "No vessels are outlined."
_NONE_WHOLE = "No outlined vessel lies wholly in the picture."
_NO_RAYS = "No rays are marked."
_ADVISED_SAMPLE = 25
_USUAL_DIAMETERS_UM = (15, 700)


@dataclass(frozen=True)
class Vessel:
    x: float
    y: float
    diameter_px: float
    """Across the rays. Where their direction is not known, that of a circle of the same area."""
    solitary: bool
    whole: bool
    """Not cut by the picture's edge."""
    outline: Outline


@dataclass(frozen=True)
class Measures:
    layer: Layer
    um_per_px: float | None
    vessels: list[Vessel]
    """Those whose centre lies in the picture, so that the cut ones count half on average."""
    mean_diameter_px: float | None
    solitary_share: float | None

    @property
    def mean_diameter_um(self) -> float | None:
        return self._in_um(self.mean_diameter_px)

    @property
    def vessels_per_megapixel(self) -> float | None:
        layer = self.layer
        if layer.vessels is None:
            return None
        return 1e6 * len(self.vessels) / (layer.width * layer.height * layer.wood_share)

    @property
    def vessels_per_mm2(self) -> float | None:
        if self.vessels_per_megapixel is None or self.um_per_px is None:
            return None
        return self.vessels_per_megapixel / self.um_per_px / self.um_per_px

    @property
    def ray_spacing_um(self) -> float | None:
        return self._in_um(self.layer.ray_spacing)

    @property
    def rays_per_mm(self) -> float | None:
        return 1000 / self.ray_spacing_um if self.ray_spacing_um else None

    @property
    def classes(self) -> dict[str, iawa.IawaClass | None]:
        return {
            "diameter": iawa.DIAMETERS.of(self.mean_diameter_um),
            "frequency": iawa.FREQUENCIES.of(self.vessels_per_mm2),
            # A vessel whose neighbour was missed looks solitary.
            "grouping": None if self.layer.caution else iawa.grouping(self.solitary_share),
            "rays": iawa.RAY_FREQUENCIES.of(self.rays_per_mm),
        }

    def as_json(self) -> dict[str, Any]:
        layer = self.layer
        figures = {
            "vessels_per_mm2": self.vessels_per_mm2,
            "vessels_per_megapixel": self.vessels_per_megapixel,
            "mean_diameter_um": self.mean_diameter_um,
            "mean_diameter_px": self.mean_diameter_px,
            "solitary_share": self.solitary_share,
            "ray_angle": layer.ray_angle,
            "ray_spacing_px": layer.ray_spacing,
            "ray_spacing_um": self.ray_spacing_um,
            "rays_per_mm": self.rays_per_mm,
        }
        return {
            "width": layer.width,
            "height": layer.height,
            "um_per_px": self.um_per_px,
            **{name: value and float(f"{value:.4g}") for name, value in figures.items()},
            "diameters_are_tangential": layer.ray_angle is not None,
            "iawa": {name: found and asdict(found) for name, found in self.classes.items()},
            "no_vessels": self._no_vessels or None,
            "no_rays": self._no_rays or None,
            "caution": self._caution or None,
            "vessels": [asdict(vessel) for vessel in self.vessels],
        }

    def lines(self) -> list[tuple[str, str]]:
        """A label, and a figure in words or the reason that there is none."""
        caution = [("Caution", self._caution)] if self._caution else []
        return self._vessel_lines() + self._ray_lines() + caution

    def _vessel_lines(self) -> list[tuple[str, str]]:
        if self._no_vessels:
            return [("Vessels", f"Not measured. {self._no_vessels}")]
        classes = self.classes
        frequency = f"{self.vessels_per_megapixel:,.0f} per megapixel. {_NO_SCALE}"
        if self.vessels_per_mm2 is not None:
            frequency = f"{self.vessels_per_mm2:.1f} per mm² ({classes['frequency']})"
        diameter = solitary = f"Not measured. {_NONE_WHOLE}"
        if self.mean_diameter_px is not None:
            diameter = f"{self.mean_diameter_px:.1f} pixels on average"
            solitary = f"{self.solitary_share:.0%}"
        if self.mean_diameter_um is not None:
            diameter = f"{self.mean_diameter_um:.0f} µm on average ({classes['diameter']})"
        if classes["grouping"]:
            solitary += f" ({classes['grouping']})"
        across = self.layer.ray_angle is not None
        return [
            ("Vessels", f"{len(self.vessels):,}"),
            ("Tangential diameter" if across else "Diameter in any direction", diameter),
            ("Vessel frequency", frequency),
            ("Solitary vessels", solitary),
        ]

    def _ray_lines(self) -> list[tuple[str, str]]:
        angle, spacing = self.layer.ray_angle, f"Not measured. {self._no_rays}"
        if angle is None:
            return [("Rays", spacing)]
        turn = "clockwise" if angle > 0 else "anticlockwise"
        direction = f"{abs(angle):.0f}° {turn} from vertical" if round(angle) else "Vertical"
        if self.rays_per_mm:
            spacing = (
                f"{self.ray_spacing_um:.0f} µm, or {self.rays_per_mm:.1f} rays per mm "
                f"({self.classes['rays']})"
            )
        elif self.layer.ray_spacing:
            spacing = f"{self.layer.ray_spacing:.1f} pixels"
        return [("Ray direction", direction), ("Ray spacing", spacing)]

    @property
    def _no_vessels(self) -> str:
        return (self.layer.no_vessels or _NO_VESSELS) if self.layer.vessels is None else ""

    @property
    def _no_rays(self) -> str:
        known = self.layer.ray_angle is not None and self.layer.ray_spacing
        return "" if known else self.layer.no_rays or _NO_RAYS

    @property
    def _caution(self) -> str:
        whole = sum(vessel.whole for vessel in self.vessels)
        cautions = [self.layer.caution]
        if 0 < whole < _ADVISED_SAMPLE:
            sample = counted(whole, "vessel")
            cautions.append(f"The mean is of {sample}; {_ADVISED_SAMPLE} or more are advised.")
        least, most = _USUAL_DIAMETERS_UM
        if self.mean_diameter_um is not None and not least <= self.mean_diameter_um <= most:
            cautions.append("Timbers seldom have vessels of this size: check the scale.")
        return " ".join(cautions).strip()

    def _in_um(self, pixels: float | None) -> float | None:
        return None if pixels is None or self.um_per_px is None else pixels * self.um_per_px


def measure(layer: Layer, um_per_px: float | None) -> Measures:
    size = np.array([layer.width, layer.height])
    drawn = [np.array(outline, np.float32) for outline in layer.vessels or []]
    shapes = [shape for shape in drawn if len(shape) > 2 and cv2.contourArea(shape) > 0]
    centres = np.array([centre_of(shape) for shape in shapes]).reshape(-1, 2)
    diameters = np.array([diameter_of(shape, layer.ray_angle) for shape in shapes])
    solitary = which_solitary(shapes, centres, layer.ray_angle)
    whole = np.array([((shape > 0) & (shape < size)).all() for shape in shapes], bool)
    vessels = [
        Vessel(
            round(float(centres[index, 0]), 1),
            round(float(centres[index, 1]), 1),
            round(float(diameters[index]), 2),
            bool(solitary[index]),
            bool(whole[index]),
            [(round(x, 2), round(y, 2)) for x, y in shapes[index].tolist()],
        )
        for index in np.flatnonzero(((centres >= 0) & (centres <= size)).all(axis=1))
    ]
    if not whole.any():
        return Measures(layer, um_per_px, vessels, None, None)
    mean = float(diameters[whole].mean())
    return Measures(layer, um_per_px, vessels, mean, float(solitary[whole].mean()))
