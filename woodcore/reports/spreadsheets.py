"""Tables as CSV, xlsx and Parquet. Text stays text, even where it starts as a formula does."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from woodcore.evaluation.intervals import Share
from woodcore.files import escaped_cell
from woodcore.reports.parts import Cell, Table


def frame_as(frame: pd.DataFrame, suffix: str, title: str = "Table") -> bytes:
    if suffix == ".xlsx":
        return _workbook({title: frame})
    if suffix == ".parquet":
        return frame.to_parquet(index=False)
    inert = frame.astype(object).map(lambda own: escaped_cell(own) if isinstance(own, str) else own)
    # Excel takes a file for UTF-8 only if it is marked.
    return inert.rename(columns=escaped_cell).to_csv(index=False).encode("utf-8-sig")


def as_csv(table: Table) -> bytes:
    return frame_as(_frame(table), ".csv")


def as_csv_zip(tables: Sequence[Table]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables:
            archive.writestr(file_name(table), as_csv(table))
    return stream.getvalue()


def as_xlsx(tables: Sequence[Table]) -> bytes:
    return _workbook({table.title: _frame(table) for table in tables})


def file_name(table: Table) -> str:
    return f"{table.title.lower().replace(' ', '-')}.csv"


def _workbook(frames: Mapping[str, pd.DataFrame]) -> bytes:
    stream = io.BytesIO()
    with pd.ExcelWriter(stream, "xlsxwriter") as writer:
        for title, frame in frames.items():
            sheet = writer.book.add_worksheet(title)
            sheet.add_write_handler(str, _write_text)
            frame.to_excel(writer, sheet_name=title, index=False, freeze_panes=(1, 0))
            sheet.autofit(500)
    return stream.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    """Left to itself, xlsxwriter makes formulas and links of text."""
    return sheet.write_string(row, column, text, *style) if text else None


def _frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(map(_flat, table.rows)).convert_dtypes()


def _flat(row: Mapping[str, Cell]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, cell in row.items():
        flat[name] = cell.value if isinstance(cell, Share) else cell
        if isinstance(cell, Share):
            flat |= {"95% from": cell.low, "95% to": cell.high}
            flat |= {"Images": cell.images, "Specimens": cell.specimens}
    return flat
