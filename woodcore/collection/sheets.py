"""The one sheet reader: CSV, TSV or a workbook in, rows of checked text out."""

import csv
import io
import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from woodcore.collection.layout import join_name
from woodcore.collection.terms import squashed, term, terms_of
from woodcore.errors import WoodcoreError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)

# Where a sheet has several headings for one field, the earliest here is used.
_HEADINGS = {
    "file": ("file", "filepath", "path", "filename", "image", "associatedmedia"),
    "species": ("species", "scientificname", "taxon", "specificepithet", "label"),
    "genus": ("genus",),
    "family": ("family",),
    "specimen": (
        *("specimen", "specimenid", "specimennumber", "specimenno"),
        *("catalognumber", "accession", "accessionnumber", "accessionno"),
    ),
    "collection": ("collection", "collectioncode"),
    "split": ("split",),
    "source": ("source",),
    "plane": ("plane",),
    "kind": ("kind",),
    "um_per_px": ("umperpx",),
}
_EMPTY = {"", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL"}
_Table = list[list[object]]


@dataclass(frozen=True)
class SheetRow:
    line: int
    file: str
    fields: dict[str, str]
    """Only the cells that are filled in."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[SheetRow]
    unused_columns: list[str]


def open_sheet(path: str | Path) -> Sheet:
    place = Path(path).expanduser()
    if not place.is_file():
        raise WoodcoreError(f"There is no sheet at {place}. Check the spelling.")
    return read_sheet(place.name, place.read_bytes())


def tables_in(name: str, content: bytes) -> list[_Table]:
    """Each way of reading the file as cells. The right one is the one that shows the headings."""
    try:
        workbook = name.lower().endswith(WORKBOOK_SUFFIXES)
        return _worksheets(content) if workbook else _delimited(content)
    except (CalamineError, csv.Error) as error:
        raise WoodcoreError(
            f"{name} could not be read as a sheet ({error}). Save it again as CSV or xlsx."
        ) from error


def read_sheet(name: str, content: bytes) -> Sheet:
    workbook, tables = name.lower().endswith(WORKBOOK_SUFFIXES), tables_in(name, content)
    headed = [
        (table, top, columns)
        for table in tables
        for top, cells in enumerate(table[:30])
        if "file" in (columns := _columns(cells))
    ]
    if not headed:
        raise WoodcoreError(
            f"{name} has no column headed 'file'. Give that heading to the column of file names."
        )
    table, top, columns = max(headed, key=lambda found: len(found[2]))
    headings = [str(cell).strip() for cell in table[top]]
    keys = [squashed(heading) for heading in headings]
    for column in columns.values():
        if keys.count(keys[column]) > 1:
            raise WoodcoreError(f"{name} has two columns headed '{headings[column]}'. Rename one.")
    rows = []
    for line, cells in enumerate(table[top + 1 :], top + 2):
        where = f"Line {line} of {name}"
        if not workbook and any(str(cell).strip() for cell in cells[len(headings) :]):
            raise WoodcoreError(
                f"{where} has more cells than there are headings. Put quotes round any cell "
                "that holds the separator."
            )
        filled = {field: _text(cells[i], where) for field, i in columns.items() if i < len(cells)}
        fields = _checked(
            {f: text for f, text in filled.items() if text.strip() not in _EMPTY}, where
        )
        if file := fields.pop("file", None):
            rows.append(SheetRow(line, file, fields))
    unused = [
        heading for i, heading in enumerate(headings) if heading and i not in columns.values()
    ]
    return Sheet(name, rows, unused)


def _worksheets(content: bytes) -> list[_Table]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return [[list(row) for row in sheet.to_python(skip_empty_area=False)] for sheet in sheets]


def _delimited(content: bytes) -> list[_Table]:
    """The text cut at each usual separator."""
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise csv.Error("it is not UTF-8 or Windows text")
    return [
        [list(row) for row in csv.reader(io.StringIO(str(text), newline=""), delimiter=separator)]
        for separator in ",;\t|"
    ]


def _columns(cells: list[object]) -> dict[str, int]:
    keys = [squashed(str(cell)) for cell in cells]
    found = {field: [key for key in known if key in keys] for field, known in _HEADINGS.items()}
    return {field: keys.index(present[0]) for field, present in found.items() if present}


def _text(cell: object, where: str) -> str:
    if isinstance(cell, date):
        raise WoodcoreError(
            f"{where} holds the date {cell} where text belongs: the spreadsheet may have changed "
            "what was typed. Format the column as text and type the value again."
        )
    if "\n" in str(cell).strip():
        raise WoodcoreError(
            f"{where} has a cell that runs over several lines. Close its quotation mark, or put "
            "it on one line."
        )
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _checked(fields: dict[str, str], where: str) -> dict[str, str]:
    for field in fields.keys() & {"split", "plane", "kind"}:
        if (meant := term(field, fields[field])) is None:
            raise WoodcoreError(
                f"{where} has '{fields[field]}' as its {field}. Write one of "
                f"{', '.join(terms_of(field))}, or leave the cell empty."
            )
        fields[field] = meant
    if scale := fields.get("um_per_px"):
        fields["um_per_px"] = str(checked_scale(scale, where))
    if genus := fields.pop("genus", None):
        fields["species"] = join_name(genus, fields.get("species", ""))
    return fields


def checked_scale(scale: str | float, where: str) -> float:
    try:
        value = float(str(scale).replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise WoodcoreError(f"{where} has '{scale}' as its µm per pixel. Give a number above 0.")
    return value
