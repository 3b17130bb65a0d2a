"""The frozen list of a run's images."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from woodcore.files import FORMULA_STARTS, write_atomically

# An apostrophe keeps a cell text. One is removed on reading, so a real one is escaped too.
_ESCAPED_STARTS = (*FORMULA_STARTS, "'")


class ManifestRow(NamedTuple):
    """In the order of the file's columns, which stored runs rely on."""

    file: str
    hash: str
    specimen: str
    label: str
    split: str
    use: str
    """What the run does with it: learn, validate or test."""
    taxon: str
    """Its name in the collection. The next three may be a group's."""
    species: str
    genus: str
    family: str
    source: str
    stored: str
    provisional: bool
    artifacts: str = ""
    """Their bounds as JSON: [top, left, bottom, right], in shares of what a network is shown."""

    def name_at(self, rank: str) -> str:
        return getattr(self, rank)


def one_per_specimen(rows: Iterable[ManifestRow], most: int) -> list[ManifestRow]:
    """The first rows that are each of another specimen."""
    chosen: dict[str, ManifestRow] = {}
    for row in rows:
        chosen.setdefault(row.specimen, row)
        if len(chosen) == most:
            break
    return list(chosen.values())


def write_manifest(path: Path, rows: Sequence[ManifestRow]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(ManifestRow._fields)
    for row in rows:
        cells = map(str, row)
        writer.writerow(f"'{cell}" if cell.startswith(_ESCAPED_STARTS) else cell for cell in cells)
    write_atomically(path, text.getvalue().encode())


def read_manifest(path: Path) -> list[ManifestRow]:
    rows = []
    with path.open(encoding="utf-8", newline="") as table:
        for *cells, provisional, artifacts in islice(csv.reader(table), 1, None):
            # Most cells repeat, so one copy of each is kept.
            plain = [sys.intern(cell.removeprefix("'")) for cell in cells]
            rows.append(ManifestRow._make([*plain, provisional == "True", artifacts]))
    return rows
