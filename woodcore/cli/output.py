"""Results go to standard output, and everything else to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import Workspace


def open_workspace(arguments: Namespace) -> Workspace:
    workspace = Workspace.locate(arguments.workspace)
    if workspace.synthetic:
        print(SYNTHETIC_NOTICE, file=sys.stderr if arguments.json else sys.stdout)
    return workspace


def show(arguments: Namespace, document: object, lines: Iterable[str]) -> None:
    print(json.dumps(document, indent=1) if arguments.json else "\n".join(lines), flush=True)


def table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    cells = [headings, *(["-" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
