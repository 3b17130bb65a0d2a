"""Tables as CSV and xlsx. Text stays text, even where it starts as a formula does."""

import io
import zipfile
from collections.abc import Mapping, Sequence

import pandas as pd

from woodcore.evaluation.intervals import Share
from woodcore.files import FORMULA_STARTS
from woodcore.reports.parts import Cell, Table

_AS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False}


def as_csv(table: Table) -> bytes:
    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell

    rows = [{name: inert(cell) for name, cell in _flat(row).items()} for row in table.rows]
    # Excel takes a file for UTF-8 only if it is marked.
    return pd.DataFrame(rows, dtype=object).to_csv(index=False).encode("utf-8-sig")


def as_csv_zip(tables: Sequence[Table]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables:
            archive.writestr(file_name(table), as_csv(table))
    return stream.getvalue()


def as_xlsx(tables: Sequence[Table]) -> bytes:
    stream = io.BytesIO()
    with pd.ExcelWriter(stream, "xlsxwriter", engine_kwargs={"options": _AS_TEXT}) as book:
        for table in tables:
            frame = pd.DataFrame(map(_flat, table.rows))
            frame.to_excel(book, sheet_name=table.title, index=False, freeze_panes=(1, 0))
            book.sheets[table.title].autofit(500)
    return stream.getvalue()


def file_name(table: Table) -> str:
    return f"{table.title.lower().replace(' ', '-')}.csv"


def _flat(row: Mapping[str, Cell]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, cell in row.items():
        flat[name] = cell.value if isinstance(cell, Share) else cell
        if isinstance(cell, Share):
            flat |= {"95% from": cell.low, "95% to": cell.high}
            flat |= {"Images": cell.images, "Specimens": cell.specimens}
    return flat
