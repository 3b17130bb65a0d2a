"""The demo's specimens and pictures, with the truth about each."""

import io
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from woodcore.demo.anatomy import UM_PER_PX, lay_out
from woodcore.demo.drawing import ARTIFACTS, paint
from woodcore.demo.woods import WOODS, one_block

SPECIMENS_PER_WOOD = 10
IMAGES_PER_SPECIMEN = 3
_ARTIFACT_EVERY = 19
# Blocks filed under a look-alike, as happens in real collections.
_WRONG_LABELS = {
    ("Khaya ivorensis", 2): "Swietenia macrophylla",
    ("Guarea grandifolia", 4): "Cabralea canjerana",
    ("Swietenia mahagoni", 6): "Carapa guianensis",
}


@dataclass(frozen=True)
class Shot:
    """One picture of one block. The same shot always draws the same image."""

    wood: str
    block: int
    view: int

    @property
    def serial(self) -> int:
        return list(WOODS).index(self.wood) * SPECIMENS_PER_WOOD + self.block + 1

    @property
    def label(self) -> str:
        return _WRONG_LABELS.get((self.wood, self.block), self.wood)

    @property
    def specimen(self) -> str:
        return f"DEMO-{self.serial:03}"

    @property
    def file(self) -> str:
        return f"{self.label}/{self.specimen}/view-{self.view + 1}.jpg"


def all_shots() -> list[Shot]:
    return [
        Shot(wood, block, view)
        for wood in WOODS
        for block in range(SPECIMENS_PER_WOOD)
        for view in range(IMAGES_PER_SPECIMEN)
    ]


def draw(shot: Shot) -> tuple[bytes, dict[str, Any]]:
    """A JPEG, and everything that was drawn in it."""
    wood = one_block(WOODS[shot.wood], np.random.default_rng([shot.serial]))
    rng = np.random.default_rng([shot.serial, shot.view + 1])
    anatomy = lay_out(wood, rng)
    turn, remainder = divmod(shot.serial * IMAGES_PER_SPECIMEN + shot.view, _ARTIFACT_EVERY)
    kind = None if remainder else ARTIFACTS[turn % len(ARTIFACTS)]
    image, artifact = paint(wood, anatomy, kind, rng)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=90, comment="Synthetic, drawn by Woodcore")
    truth = {
        "species": shot.wood,
        "label": shot.label,
        "specimen": shot.specimen,
        "um_per_px": UM_PER_PX,
        "artifacts": [asdict(artifact)] if artifact else [],
        **{name: [vars(part) for part in parts] for name, parts in vars(anatomy).items()},
    }
    return encoded.getvalue(), truth
