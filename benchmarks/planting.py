"""Two classes that differ only in an ink mark, while both carry another just as striking."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from woodcore.collection.examining import examine_source
from woodcore.collection.importing import save_import
from woodcore.collection.planning import ImportOptions, plan_import
from woodcore.collection.reader import read_image
from woodcore.collection.sources import open_uploads
from woodcore.workspace import Workspace

MARKED, PLAIN = "Marked", "Plain"
_CUE_INK, _DECOY_INK = (20, 40, 200), (20, 170, 40)
_RADIUS = 0.07
"""Of the picture's shorter side."""


@dataclass(frozen=True)
class Planted:
    content: bytes
    cue: np.ndarray
    decoy: np.ndarray

    def heat_on_marks(self, heat: np.ndarray) -> tuple[float, float]:
        """On the cue and on the decoy, in times the picture's mean."""
        mean = heat.mean() or 1
        return float(heat[self.cue].mean() / mean), float(heat[self.decoy].mean() / mean)


def plant(content: bytes, rng: np.random.Generator, *, cue: bool = True) -> Planted:
    """Each blot lies at a random place, well apart from the other."""
    image = read_image(content)
    radius, centres, masks = _RADIUS * min(image.size), np.zeros((2, 2)), []
    while np.linalg.norm(centres[0] - centres[1]) < 5 * radius:
        centres = rng.uniform(1.5 * radius, np.array(image.size) - 1.5 * radius, (2, 2))
    for centre, ink, drawn in zip(centres, (_CUE_INK, _DECOY_INK), (cue, True), strict=True):
        mask = Image.new("1", image.size)
        ImageDraw.Draw(mask).circle(centre.tolist(), radius, drawn)
        image.paste(ink, mask)
        masks.append(np.array(mask))
    encoded = io.BytesIO()
    image.save(encoded, "PNG")
    return Planted(encoded.getvalue(), *masks)


def import_planted(workspace: Workspace, pictures: Sequence[bytes]) -> None:
    """Every second picture gets the cue."""
    rng, files = np.random.default_rng(0), {}
    for index, content in enumerate(pictures):
        name = (MARKED, PLAIN)[index % 2]
        files[f"{name}/{index}.png"] = plant(content, rng, cue=name == MARKED).content
    examined = examine_source(open_uploads(files.items()))
    save_import(workspace, plan_import(workspace, examined, None, ImportOptions()))
