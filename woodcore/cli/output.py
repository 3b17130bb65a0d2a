"""Results go to standard output, and everything else to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from woodcore.errors import WoodcoreError
from woodcore.progress import Progress
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import Workspace


def open_workspace(arguments: Namespace) -> Workspace:
    workspace = Workspace.locate(arguments.workspace)
    if workspace.synthetic:
        print(SYNTHETIC_NOTICE, file=sys.stderr if arguments.json else sys.stdout)
    return workspace


def show(arguments: Namespace, document: object, lines: Iterable[str]) -> None:
    print(json.dumps(document, indent=1) if arguments.json else "\n".join(lines), flush=True)


def destination(given: str, *suffixes: str) -> Path:
    """The suffix is checked, so that a slip overwrites no file of another kind."""
    place = Path(given).expanduser()
    if place.suffix.lower() not in suffixes:
        raise WoodcoreError(
            f"{given} does not end in {' or '.join(suffixes)}. Name a file that does."
        )
    return place


def table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    cells = [headings, *(["-" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each stage that lasts. A log file gets a line every few seconds."""
    bars: dict[str, Any] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(
                desc=stage,
                total=total,
                delay=0.5 if total > 1 else 0,
                mininterval=0.1 if sys.stderr.isatty() else 5,
                leave=total > 1,
                bar_format="{l_bar}{bar:20}| {n}/{total}, {remaining} left"
                if total > 1
                else "{desc}",
            )
        bars[stage].update(done - bars[stage].n)

    try:
        yield report
    finally:
        close()
