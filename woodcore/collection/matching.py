"""Which images each row of a sheet means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote

from woodcore.collection.names import accession_of, tidy
from woodcore.collection.sheets import Sheet, SheetRow
from woodcore.errors import WoodcoreError

_MOST_SLIPS_SOUGHT = 200
_ROWS_SAMPLED = 500
_Key = tuple[str, ...]


class Subject(NamedTuple):
    """A file that a row may be about."""

    path: str
    collection: str | None = None
    number: str | None = None

    @property
    def accession(self) -> str:
        return accession_of(self.collection, self.number)


class Miss(NamedTuple):
    place: str
    text: str


@dataclass
class Matches:
    heading: str
    """The column that the rows were matched by."""
    said: dict[int, dict[str, str]] = field(default_factory=dict)
    """What the sheet says of each subject that it names, by the subject's place."""
    fields: dict[int, dict[str, str]] = field(default_factory=dict)
    unmatched: list[Miss] = field(default_factory=list)
    ambiguous: list[Miss] = field(default_factory=list)
    slips: dict[str, str] = field(default_factory=dict)
    """Unmatched text that is a letter or two from a file's name. Only a person accepts one."""


def match_rows(
    sheet: Sheet, subjects: Sequence[Subject], accepted: Mapping[str, str] | None = None
) -> Matches:
    """By the column of files, else by specimen number, else by whichever column names the files."""
    files, column_of = _Files(subjects), {role: own for own, role in sheet.roles.items()}
    numbers = _Numbers(subjects)
    by_number = "file" not in column_of and any(map(numbers.named_by, sheet.rows))
    heading = column_of.get("specimen" if by_number else "file") or _naming_column(sheet, files)
    texts = [(accepted or {}).get(text, text) for text in sheet.column(heading)]
    matches = Matches(heading)
    found = map(numbers.meant_by, sheet.rows) if by_number else files.meant_by(texts)
    general_first = sorted(zip(sheet.rows, texts, found, strict=True), key=lambda own: own[2].exact)
    exactly: set[int] = set()
    for row, text, meant in general_first:
        if meant.doubtful or not meant.places:
            (matches.ambiguous if meant.doubtful else matches.unmatched).append(
                Miss(row.place, text)
            )
        for place in meant.places:
            # A row for one file overrules a row for its folder.
            _take(
                matches, sheet, row, place, subjects, overrule=meant.exact and place not in exactly
            )
        exactly.update(meant.places if meant.exact else ())
    if not matches.said:
        raise WoodcoreError(
            f"No row of {sheet.name} names exactly one of these files: it has '{texts[0]}' where "
            f"the files are named like '{subjects[0].path}'. Write the paths in that way."
        )
    if not by_number:
        matches.slips = _slips(matches, subjects)
    return matches


def _take(
    matches: Matches,
    sheet: Sheet,
    row: SheetRow,
    place: int,
    subjects: Sequence[Subject],
    *,
    overrule: bool,
) -> None:
    for kept, given in ((matches.said, row.said), (matches.fields, row.fields)):
        own = kept.setdefault(place, {})
        if overrule or not own:
            own |= given
            continue
        for name, value in given.items():
            if tidy(own.setdefault(name, value)) == tidy(value):
                continue
            if kept is matches.said:
                raise WoodcoreError(
                    f"{row.place.capitalize()} of {sheet.name} gives {subjects[place].path} the "
                    f"{name} '{value}', but an earlier line gives it '{own[name]}'. Remove one."
                )
            own[name] += f" | {value}"


class _Meant(NamedTuple):
    places: Sequence[int] = ()
    doubtful: bool = False
    exact: bool = True


class _Files:
    """A row may give a file's whole path, the end of it, a longer path, or a folder."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._typed: dict[str, list[int]] = defaultdict(list)
        self._whole: dict[_Key, list[int]] = defaultdict(list)
        self._endings: dict[_Key, set[int]] = defaultdict(set)
        self._folders: dict[_Key, dict[_Key, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, subject in enumerate(subjects):
            key = _key(subject.path)
            self._typed[subject.path].append(place)
            self._whole[key].append(place)
            for ending in _endings(key):
                self._endings[ending].add(place)
                self._endings[(*ending[:-1], ending[-1].rpartition(".")[0])].add(place)
            for depth in range(1, len(key)):
                for ending in _endings(key[:depth]):
                    self._folders[ending][key[:depth]].append(place)

    def knows(self, text: str) -> bool:
        key = _key(text)
        longer = any(ending in self._whole for ending in _endings(key))
        return longer or key in self._endings or key in self._folders

    def meant_by(self, texts: Sequence[str]) -> Iterator[_Meant]:
        # Darwin Core lists a specimen's files in one cell.
        lists = [[text] if text in self._typed else text.split("|") for text in texts]
        keys = {_key(text) for own in lists for text in own}
        rows_ending = Counter(ending for key in keys for ending in _endings(key))
        for own in lists:
            each = [self._meant(text, rows_ending) for text in own]
            places = [place for meant in each for place in meant.places]
            yield _Meant(places, any(meant.doubtful for meant in each), each[0].exact)

    def _meant(self, text: str, rows_ending: Counter[_Key]) -> _Meant:
        key = _key(text)
        found = self._typed.get(text) or self._whole.get(key) or self._endings.get(key) or ()
        if not found and (within := next((e for e in _endings(key) if e in self._whole), None)):
            if rows_ending[within] > 1:  # Oak/1.jpg and Ash/1.jpg cannot both mean 1.jpg
                return _Meant(doubtful=True)
            found = self._whole[within]
        folders = list(self._folders.get(key, {}).values())
        if len(found) > 1 or (not found and len(folders) > 1):
            return _Meant(doubtful=True)
        return _Meant(list(found)) if found or not folders else _Meant(folders[0], exact=False)


class _Numbers:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._places: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, own in enumerate(subjects):
            if own.number:
                self._places[own.number][own.collection or ""].append(place)
                if own.collection:
                    self._places[own.accession][own.collection].append(place)

    def named_by(self, row: SheetRow) -> bool:
        return tidy(row.said.get("specimen", "")) in self._places

    def meant_by(self, row: SheetRow) -> _Meant:
        owners = self._places.get(tidy(row.said.get("specimen", "")), {})
        if collection := tidy(row.said.get("collection", "")):
            return _Meant(owners.get(collection) or owners.get("") or (), exact=False)
        if len(owners) > 1:
            return _Meant(doubtful=True)
        return _Meant(next(iter(owners.values()), ()), exact=False)


def _naming_column(sheet: Sheet, files: _Files) -> str:
    """Row numbers match files called 1.jpg, 2.jpg by chance, so a column of digits never counts."""
    shares = {}
    for heading, role in sheet.roles.items():
        texts = list(filter(None, sheet.column(heading, _ROWS_SAMPLED)))
        if texts and role != "ignored" and (role == "specimen" or not "".join(texts).isdigit()):
            shares[heading] = sum(map(files.knows, texts)) / len(texts)
    fitting = [heading for heading, share in shares.items() if share >= 0.5]
    if not fitting:
        raise WoodcoreError(
            f"{sheet.name} has no column headed 'file', and none that holds the names of these "
            "files or the numbers of their specimens. Say which column does."
        )
    return max(fitting, key=shares.__getitem__)


def _slips(matches: Matches, subjects: Sequence[Subject]) -> dict[str, str]:
    left = {
        _stem(own.path): own.path for place, own in enumerate(subjects) if place not in matches.said
    }
    if max(len(left), len(matches.unmatched)) > _MOST_SLIPS_SOUGHT:
        return {}
    slips = {}
    for _, text in matches.unmatched:
        stem = _stem(text)
        # 0042 and 0043 are two specimens, however alike they look.
        same_digits = [own for own in left if re.findall(r"\d+", own) == re.findall(r"\d+", stem)]
        if len(close := get_close_matches(stem, same_digits, 2, 0.85)) == 1:
            slips[text] = left[close[0]]
    return slips


def _stem(path: str) -> str:
    return re.sub(r"\.\w{3,4}$", "", "".join(_key(path)[-1:]))


def _key(path: str) -> _Key:
    path = unquote(path) if "://" in path else path.strip().strip('"')
    parts = (tidy(part).casefold() for part in path.replace("\\", "/").split("/"))
    return tuple(part for part in parts if part not in ("", "."))


def _endings(key: _Key) -> list[_Key]:
    """Longest first."""
    return [key[start:] for start in range(len(key))]
