"""The one sheet reader: CSV, TSV or a workbook in, rows of checked text out."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from woodcore.collection.headings import RENAMED, key_of, roles_of
from woodcore.collection.layout import join_name
from woodcore.collection.names import tidy
from woodcore.collection.tables import Delimited, Table, Worksheet, check_sheet_size, tables_in
from woodcore.collection.terms import term, terms_of
from woodcore.errors import WoodcoreError
from woodcore.files import unescaped_cell
from woodcore.vocabulary import COLUMN_ROLES
from woodcore.wording import listed

_EMPTY = {"", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"}


class Line(NamedTuple):
    number: int
    cells: Sequence[Any]
    worksheet: str = ""
    """Named only where several are read."""

    @property
    def place(self) -> str:
        return f"line {self.number}" + f" of '{self.worksheet}'" * bool(self.worksheet)


@dataclass(frozen=True)
class SheetRow:
    place: str
    file: str
    """Empty in a sheet of specimens."""
    said: dict[str, str]
    """By role, the cells that are filled in."""
    fields: dict[str, str]
    """By heading, those of the columns that Woodcore has no use of its own for."""


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    lines: list[Line]
    roles: dict[str, str]
    """One of COLUMN_ROLES for each heading."""
    notes: list[str] = field(default_factory=list)
    code_page: str | None = None
    """What its accents were read as, if it is not Unicode."""
    path: Path | None = None

    def with_roles(self, chosen: Mapping[str, str]) -> Sheet:
        """A role that is given to a column is taken from the one that had it."""
        roles, by_key = dict(self.roles), {key_of(own): own for own in self.headings}
        for named, role in chosen.items():
            heading = named if named in roles else by_key.get(key_of(named))
            if heading is None or role not in COLUMN_ROLES:
                raise WoodcoreError(
                    f"'{named}' cannot be read as '{role}'. The columns of {self.name} are "
                    f"{listed(self.headings, 30)}, and the roles are {', '.join(COLUMN_ROLES)}."
                )
            if role not in ("field", "ignored"):
                roles |= {other: "field" for other in roles if roles[other] == role}
            roles[heading] = role
        return replace(self, roles=roles)

    def column(self, heading: str, most: int | None = None) -> list[str]:
        index = self.headings.index(heading)
        rows = (line.cells for line in self.lines[:most])
        return [_text(cells[index]) if index < len(cells) else "" for cells in rows]

    @cached_property
    def rows(self) -> list[SheetRow]:
        """One for each of `lines`. Faults are raised here, since other roles may mend them."""
        used = {key_of(own) for own, role in self.roles.items() if role not in ("field", "ignored")}
        for heading in self.headings:
            first = re.sub(r" \(\d+\)$", "", heading)
            repeated = first != heading and key_of(first) in used
            if repeated and self.roles[heading] == "field" and self._differ(heading, first):
                raise WoodcoreError(f"{self.name} has two columns headed '{first}'. Rename one.")
        return [self._row(line) for line in self.lines]

    def _differ(self, heading: str, first: str) -> bool:
        other = next(own for own in self.headings if key_of(own) == key_of(first))
        return self.column(heading) != self.column(other)

    def _row(self, line: Line) -> SheetRow:
        where, said, fields = f"{line.place.capitalize()} of {self.name}", {}, {}
        for heading, cell in zip(self.headings, line.cells, strict=False):
            role, text = self.roles[heading], _text(cell)
            if role == "ignored" or text in _EMPTY:
                continue
            if role == "field":
                fields[heading.removesuffix(RENAMED)] = text
            elif isinstance(cell, date):
                raise WoodcoreError(
                    f"{where} holds the date {text} as its {heading}: the spreadsheet may have "
                    "changed what was typed. Format the column as text and type the value again."
                )
            else:
                said[role] = text
        file = said.pop("file", "")
        return SheetRow(line.place, file, _checked(said, where), fields)


def open_sheet(path: str | Path, encoding: str | None = None) -> Sheet:
    place = Path(path).expanduser()
    if not place.is_file():
        raise WoodcoreError(f"There is no sheet at {place}. Check the spelling.")
    check_sheet_size(place.name, place.stat().st_size)
    return replace(read_sheet(place.name, place.read_bytes(), encoding), path=place)


def read_sheet(name: str, content: bytes, encoding: str | None = None) -> Sheet:
    headed = [own for table in tables_in(name, content, encoding) if (own := _headed(table))]
    if not headed:
        raise WoodcoreError(f"{name} holds no table. Check that it is the right file.")
    best = max(headed, key=lambda own: own.merit)
    if isinstance(best.table, Delimited):
        parts, others = [best], []
    else:  # a workbook may go on over several worksheets
        parts = [own for own in headed if own.keys == best.keys]
        others = [own.title for own in headed if own.keys != best.keys]
    lines = [line for part in parts for line in part.lines(name, named=len(parts) > 1)]
    if not lines:
        raise WoodcoreError(
            f"{name} has no rows below its headings. Check that it is the right file."
        )
    headings = _distinct(best.cells, lines)
    roles = dict.fromkeys(headings, "field") | roles_of(headings)
    notes = [f"Worksheets with other headings, and not read: {listed(others)}."] * bool(others)
    if isinstance(best.table, Delimited) and not best.table.encoding.startswith(("utf", "ascii")):
        if not encoding and (accented := re.search(r"\w*[^\0-\x7f]\w*", best.table.text)):
            notes.append(
                f"{name} was read as Western European text, as in '{accented.group()}'. If that "
                "looks wrong, say which encoding it has."
            )
        return Sheet(name, headings, lines, roles, notes, best.table.encoding)
    return Sheet(name, headings, lines, roles, notes)


@dataclass(frozen=True)
class _Headed:
    table: Table
    top: int
    cells: list[str]
    merit: tuple[int, int]

    @property
    def title(self) -> str:
        return self.table.title if isinstance(self.table, Worksheet) else ""

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key_of, self.cells))

    def lines(self, name: str, *, named: bool) -> Iterator[Line]:
        rows = self.table.rows
        for number, cells in enumerate(rows[self.top + 1 :], self.top + 2):
            if _filled(cells[len(self.cells) :]):
                raise WoodcoreError(
                    f"Line {number} of {name} has more cells than there are headings. Put quotes "
                    "round any cell that holds the separator."
                )
            if _filled(cells) and cells != rows[self.top]:
                yield Line(number, cells, self.title if named else "")


def _headed(table: Table) -> _Headed | None:
    """The headings are the row with most known ones, among those too wide to be a title."""
    widths = [_filled(cells) for cells in table.top]
    if not any(widths):
        return None
    usual = max(Counter(filter(None, widths)).items(), key=lambda own: own[::-1])[0]
    texts = [[tidy(_text(cell)) for cell in cells] for cells in table.top]
    known = {top: len(roles_of(texts[top])) for top, own in enumerate(widths) if 2 * own > usual}
    top = max(known, key=known.__getitem__)
    return _Headed(table, top, texts[top], (known[top], usual))


def _filled(cells: Sequence[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def _distinct(cells: Sequence[str], lines: Sequence[Line]) -> list[str]:
    """A name for every column, up to the last that holds anything."""
    headings, seen = [], Counter[str]()
    for number, cell in enumerate(cells, 1):
        key = key_of(cell) if roles_of([cell]) else cell
        seen[key] += 1
        headings.append(cell + f" ({seen[key]})" * (seen[key] > 1) if cell else f"Column {number}")
    while not cells[len(headings) - 1] and not any(
        _filled(line.cells[len(headings) - 1 :]) for line in lines
    ):
        headings.pop()
    return headings


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return unescaped_cell(cell.strip())
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell)


def _checked(said: dict[str, str], where: str) -> dict[str, str]:
    for role in said.keys() & {"split", "plane", "kind"}:
        if (meant := term(role, said[role])) is None:
            raise WoodcoreError(
                f"{where} has '{said[role]}' as its {role}. Write one of "
                f"{', '.join(terms_of(role))}, leave the cell empty, or keep the column as a field."
            )
        said[role] = meant
    if scale := said.get("um_per_px"):
        said["um_per_px"] = str(checked_scale(scale, where))
    if name := _whole_name(said):
        said["species"] = name
    return said


def _whole_name(said: dict[str, str]) -> str:
    """Takes the parts of a name out of `said`."""
    parts = ("genus", "species", "epithet", "infraspecific", "qualifier")
    genus, name, epithet, below, qualifier = (said.pop(part, "") for part in parts)
    words = name.replace("_", " ").split()
    # A whole name stands, even beside another genus: Darwin Core's is the accepted one.
    if genus and not (len(words) > 1 and words[0].istitle() and len(words[0]) > 2):
        name = genus if name == genus and not epithet else join_name(genus, name or epithet)
    name = name or epithet
    if below and below not in name:
        name += f" subsp. {below}"
    if len(name.split()) == 1 and len(qualifier.split()) > 1:  # Khaya, and 'cf. ivorensis'
        return f"{name} {qualifier}"
    doubt = re.match(r"cf|aff|\?", qualifier, re.IGNORECASE)
    if doubt and name and not re.search(r"\b(cf|aff)\b", name):
        return f"{doubt.group().replace('?', 'cf')}. {name}"
    return name


def checked_scale(scale: str | float, where: str) -> float:
    try:
        value = float(str(scale).replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise WoodcoreError(f"{where} has '{scale}' as its µm per pixel. Give a number above 0.")
    return value
