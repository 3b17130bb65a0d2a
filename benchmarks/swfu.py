"""The images that the comparisons use, and the parts that they are cut into."""

import csv
import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from woodcore.collection.genera import timber_genera
from woodcore.collection.names import parse_taxon
from woodcore.learning.splits import EXAMPLES


def wood_of(file: str | Path) -> str:
    taxon = parse_taxon(Path(file).parent.name, timber_genera())
    return taxon.name if taxon else ""


def is_wrong(wood: str, answer: str | None) -> bool:
    return answer not in (None, wood, wood.split()[0])


@dataclass(frozen=True)
class Swfu:
    data: Path

    @property
    def phone(self) -> Path:
        return self.data / "swfu21/phone"

    @property
    def sheet(self) -> Path:
        return self.data / "swfu21/phone-split.csv"

    def split(self, name: str) -> list[Path]:
        with self.sheet.open(encoding="utf-8") as table:
            rows = csv.DictReader(table)
            return [self.phone / row["file"] for row in rows if row["split"] == name]

    @cached_property
    def others(self) -> list[Path]:
        return sorted((self.data / "swfu21/other-cameras").glob("*/*.jpg"))

    @cached_property
    def halves(self) -> dict[str, list[Path]]:
        """Every other species, in the order of their folders. Choices are made on the first."""
        folders = sorted({file.parent for file in self.others})
        return {
            name: [file for file in self.others if file.parent in folders[start::2]]
            for start, name in enumerate(("choosing half", "other half"))
        }

    def examples(self, seed: int | None = None) -> list[Path]:
        """Up to five of each species: the first by name, or drawn by a seed."""
        chosen = []
        for folder in sorted({file.parent for file in self.others}):
            own = [file for file in self.others if file.parent == folder]
            if seed is not None:
                random.Random(f"{seed} {folder.name}").shuffle(own)
            chosen += own[:EXAMPLES]
        return chosen
