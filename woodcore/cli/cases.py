"""`cases` and `case`."""

from argparse import Namespace

from woodcore.cli.output import open_workspace, show, table
from woodcore.files import destination, write_atomically
from woodcore.reports.case_sheet import case_sheet
from woodcore.screening.cases import Case, find_case, give_opinion, list_cases, refer
from woodcore.wording import moment

_HEADINGS = ("case", "screened", "reference", "claim", "answer", "verdict", "state")


def cases(arguments: Namespace) -> None:
    every = list_cases(open_workspace(arguments))
    chosen = [own for own in every if own.waits or not arguments.referred]
    show(arguments, [own.as_json() for own in chosen], table(_HEADINGS, map(_cells, chosen)))


def case(arguments: Namespace) -> None:
    workspace, out = (
        open_workspace(arguments),
        arguments.out and destination(arguments.out, ".html"),
    )
    found = find_case(workspace, arguments.number)
    if arguments.refer is not None:
        found = refer(workspace, found.number, arguments.refer)
    if arguments.opinion is not None:
        found = give_opinion(workspace, found.number, arguments.opinion)
    lines = [*table(_HEADINGS, [_cells(found)])]
    lines += [f"{note['person']}, {note['kind']}: {note['text']}" for note in found.notes]
    if out:
        write_atomically(out, case_sheet(workspace, found).encode())
        lines.append(f"Its printable page is {out}.")
    show(arguments, found.as_json(), lines)


def _cells(own: Case) -> list[object]:
    said = (own.result[key] for key in ("claim", "headline", "verdict"))
    return [own.number, moment(own.made), own.reference, *said, own.state]
