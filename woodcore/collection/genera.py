"""The bundled table of timber genera, with their families and commonly traded species."""

import csv
from functools import cache

from woodcore.files import STORAGE


@cache
def timber_genera() -> dict[str, list[str]]:
    """Each genus with the epithets of its better-known timbers."""
    with (STORAGE / "timber_genera.csv").open(encoding="utf-8", newline="") as table:
        return {row["genus"]: row["epithets"].split() for row in csv.DictReader(table)}
