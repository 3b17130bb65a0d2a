"""What a report is made of. The page, the file and the spreadsheets all draw these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from woodcore.evaluation.intervals import Share

Cell = str | int | float | Share | None
"""A float is a share too, without an interval."""
Rows = Sequence[Mapping[str, Cell]]


@dataclass(frozen=True)
class Table:
    title: str
    rows: Rows
    note: str = ""
    folded: bool = False
    """Closed on a screen, and left out of print."""


@dataclass(frozen=True)
class Chart:
    title: str
    svg: bytes
    note: str


@dataclass(frozen=True)
class Section:
    title: str
    words: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
