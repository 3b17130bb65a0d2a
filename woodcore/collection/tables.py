"""From the bytes of a CSV file or a workbook to tables of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from woodcore.errors import WoodcoreError
from woodcore.vocabulary import ENCODINGS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
MAX_SHEET_BYTES = 256 * 2**20
MAX_ROWS = 500_000
MAX_CELLS = 25_000_000
TOP_ROWS = 50
"""The headings lie within these."""

_MAX_UNPACKED_BYTES = 2**30
_ZIP_START, _XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>')
_PADDED_FORMAT = re.compile(r"0{2,}")

Cells = list[list[Any]]


@dataclass(frozen=True)
class Worksheet:
    title: str
    rows: Cells

    @property
    def top(self) -> Cells:
        return self.rows[:TOP_ROWS]


@dataclass(frozen=True)
class Delimited:
    """The text cut at one separator. Only the right one is ever read to its end."""

    name: str
    text: str
    separator: str
    encoding: str

    @cached_property
    def top(self) -> Cells:
        try:
            return list(islice(self._reader(), TOP_ROWS))
        except csv.Error:
            return []

    @cached_property
    def rows(self) -> Cells:
        reader, rows, cells = self._reader(), [], 0
        try:
            for row in reader:
                rows.append(row)
                _check_extent(self.name, len(rows), cells := cells + len(row))
        except csv.Error as error:
            raise self._open_quote(len(rows) + 1) from error
        if reader.line_num > len(rows):
            self._refuse_open_quotes()
        return rows

    def _refuse_open_quotes(self) -> None:
        """A note may run over several lines, but a stray quotation mark swallows the next rows."""
        line = 1
        try:
            for _ in self._reader(strict=True):
                line += 1
        except csv.Error as error:
            raise self._open_quote(line) from error

    def _open_quote(self, line: int) -> WoodcoreError:
        return WoodcoreError(
            f"Line {line} of {self.name} has a quotation mark that is not closed where its cell "
            "ends. Close it, or take it out."
        )

    def _reader(self, *, strict: bool = False) -> Any:
        lines = (line.group() for line in re.finditer(r"[^\r\n]*(\r\n?|\n)|[^\r\n]+", self.text))
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


Table = Worksheet | Delimited


def tables_in(name: str, content: bytes, encoding: str | None = None) -> list[Table]:
    """Each way of reading the file as cells. The right one is the one that shows the headings."""
    check_sheet_size(name, len(content))
    if not content.startswith((_ZIP_START, _XLS_START)):  # 'xls' exports are often plain text
        text, encoding = _decoded(name, content, encoding)
        return [Delimited(name, text, separator, encoding) for separator in ",;\t|"]
    try:
        return list(_worksheets(name, content))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise WoodcoreError(
            f"{name} could not be read as a sheet ({error}). Save it again as CSV or xlsx, "
            "without a password."
        ) from error


def check_sheet_size(name: str, size: int) -> None:
    if size > MAX_SHEET_BYTES:
        raise WoodcoreError(f"{name} is over {MAX_SHEET_BYTES // 2**20} MB. Save it in parts.")


def _check_extent(name: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS + TOP_ROWS or cells > MAX_CELLS:
        raise WoodcoreError(
            f"{name} has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Delete any stray "
            "cells far from the table, or save it in parts."
        )


def _decoded(name: str, content: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding not in (None, *ENCODINGS):
        raise WoodcoreError(f"'{encoding}' is not one of the encodings {', '.join(ENCODINGS)}.")
    # Any bytes pass for a Windows code page, so only one is tried, and Unicode comes first.
    windows = encoding or "cp1252"
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", windows], threshold=1e3 if encoding else 0.2
    )
    best = min(readings, key=lambda reading: reading.encoding == windows, default=None)
    if best is None:
        raise WoodcoreError(
            f"{name} could not be read as text. Save it as 'CSV UTF-8' or xlsx, or say which "
            "encoding it has."
        )
    return str(best), best.encoding


def _worksheets(name: str, content: bytes) -> Iterator[Worksheet]:
    padded = content.startswith(_ZIP_START) and _survey(name, content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for title in book.sheet_names:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        _check_extent(name, sheet.total_height, sheet.total_height * sheet.total_width)
        rows = sheet.to_python(skip_empty_area=False)
        if padded and rows:
            _restore_zeros(content, title, rows)
        for (top, column), (bottom, _) in _merged(sheet):  # one name beside several rows
            for row in rows[top + 1 : bottom + 1]:
                row[column : column + 1] = rows[top][column : column + 1]
        yield Worksheet(title, rows)


def _merged(sheet: Any) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges
    except CalamineError:  # an ods file does not tell
        return []


def _survey(name: str, content: bytes) -> bool:
    """Refuse a workbook that would fill memory. Returns whether it shows numbers with zeros."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if sum(part.file_size for part in book.infolist()) > _MAX_UNPACKED_BYTES:
            raise WoodcoreError(f"{name} unpacks to over 1 GB. Save it in parts.")
        for part in book.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
                _check_extent(name, *_extent(book, part))
        styles = book.read("xl/styles.xml") if "xl/styles.xml" in book.namelist() else b""
    return bool(re.search(rb'formatCode="0{2,}"', styles))


def _extent(book: zipfile.ZipFile, part: str) -> tuple[int, int]:
    """Rows and cells up to the farthest filled one: calamine makes room for them all."""
    from openpyxl.utils import column_index_from_string

    rows, columns = 0, {b"A"}
    with book.open(part) as xml:
        while rows <= MAX_ROWS + TOP_ROWS and (piece := xml.read(2**22)):
            if found := _FILLED_CELL.findall(piece):
                rows = max(rows, int(found[-1][1]))
                columns.update(column for column, _ in found)
    return rows, rows * max(column_index_from_string(own.decode()[:3]) for own in columns)


def _restore_zeros(content: bytes, title: str, rows: Cells) -> None:
    """Excel shows 42 as 0042 under the format 0000, which calamine does not report."""
    import openpyxl

    sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
    shown = sheet.iter_rows(1, len(rows), 1, len(rows[0]))
    for row, cells in zip(rows, shown, strict=False):
        for column, cell in enumerate(cells):
            if isinstance(cell.value, int) and _PADDED_FORMAT.fullmatch(cell.number_format or ""):
                row[column] = str(cell.value).zfill(len(cell.number_format))
