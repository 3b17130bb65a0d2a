"""A collection of any size, for timing only."""

from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

IMAGES_OF_A_WOOD, IMAGES_OF_A_SPECIMEN, SPECIES_OF_A_GENUS = 100, 5, 5
_SYLLABLES = ["".join(pair) for pair in product("bcdlmnprst", "aeiou")]


def wood_name(number: int) -> str:
    genus, species = divmod(number, SPECIES_OF_A_GENUS)
    stem = "".join(_SYLLABLES[part] for part in divmod(genus, len(_SYLLABLES)))
    return f"{stem.title()}xylon {('alba', 'nigra', 'rubra', 'viridis', 'montana')[species]}"


def write_collection(root: Path, count: int, side: int = 96) -> None:
    """`photos`, each of other noise on its wood's colour, with `labels.csv` and `later.csv`."""
    rng = np.random.default_rng(0)
    first, later = ["file,species,specimen,country"], ["specimen,country,drawer"]
    for number in range(count):
        wood, specimen = number // IMAGES_OF_A_WOOD, number // IMAGES_OF_A_SPECIMEN
        if number % IMAGES_OF_A_WOOD == 0:
            (root / "photos" / str(wood)).mkdir(parents=True)
            colour, grain = rng.uniform(70, 190, 3), rng.integers(12, 48, 2)
        pixels = colour + rng.normal(0, 4, 3) + rng.normal(0, 22, (*grain, 1))
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).resize((side, side))
        image.save(root / "photos" / (file := f"{wood}/{number}.jpg"))
        first.append(f"{file},{wood_name(wood)},B{specimen},Ghana")
        if number % IMAGES_OF_A_SPECIMEN == 0:
            later.append(f"B{specimen},Peru,{number % 7}")
    (root / "labels.csv").write_text("\n".join(first))
    (root / "later.csv").write_text("\n".join(later))
