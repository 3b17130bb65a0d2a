"""Which file each row of a sheet means."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from woodcore.collection.names import tidy
from woodcore.collection.sheets import Sheet, SheetRow
from woodcore.errors import WoodcoreError

_Key = tuple[str, ...]


@dataclass
class Matches:
    fields: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the sheet says of each file that it names."""
    unmatched: list[SheetRow] = field(default_factory=list)
    ambiguous: list[SheetRow] = field(default_factory=list)


def match_rows(sheet: Sheet, paths: Sequence[str]) -> Matches:
    """A row may give a file's whole path, the end of it, or a longer path that ends in it."""
    whole: dict[_Key, set[str]] = defaultdict(set)
    endings: dict[_Key, set[str]] = defaultdict(set)
    for path in paths:
        key = _key(path)
        whole[key].add(path)
        for ending in _endings(key):
            endings[ending].add(path)
            endings[(*ending[:-1], ending[-1].rpartition(".")[0])].add(path)
    exact = Counter(paths)  # uploads can share a name
    row_keys = {_key(row.file) for row in sheet.rows}
    rows_ending = Counter(ending for key in row_keys for ending in _endings(key))
    matches = Matches()
    for row in sheet.rows:
        key = _key(row.file)
        found = {row.file} & exact.keys() or whole.get(key) or endings.get(key) or set()
        if not found and (within := next((e for e in _endings(key) if e in whole), None)):
            if rows_ending[within] > 1:  # Oak/1.jpg and Ash/1.jpg cannot both mean 1.jpg
                matches.ambiguous.append(row)
                continue
            found = whole[within]
        if sum(exact[path] for path in found) != 1:
            (matches.ambiguous if found else matches.unmatched).append(row)
            continue
        (path,) = found
        said = matches.fields.setdefault(path, {})
        for name, value in row.fields.items():
            if tidy(said.setdefault(name, value)) != tidy(value):
                raise WoodcoreError(
                    f"Line {row.line} of {sheet.name} gives {path} the {name} '{value}', but an "
                    f"earlier line gives it '{said[name]}'. Remove one of the two."
                )
    if not matches.fields:
        example = f"'{sheet.rows[0].file}'" if sheet.rows else "nothing"
        raise WoodcoreError(
            f"No row of {sheet.name} names exactly one of these files: it has {example} where "
            f"the import has '{paths[0]}'. Write the paths in that way."
        )
    return matches


def _key(path: str) -> _Key:
    parts = (tidy(part).casefold() for part in path.replace("\\", "/").split("/"))
    return tuple(part for part in parts if part not in ("", "."))


def _endings(key: _Key) -> list[_Key]:
    """Longest first."""
    return [key[start:] for start in range(len(key))]
