"""`audit`."""

from argparse import Namespace
from collections.abc import Iterator

from woodcore.audit.findings import CHECKS, last_audit
from woodcore.audit.reviewing import Review, accept, dismiss, review
from woodcore.cli.output import open_workspace, progress_bars, show, table
from woodcore.curation.deciding import deciding
from woodcore.errors import WoodcoreError

_MOST_LISTED = 20


def audit(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    found = last_audit(workspace)
    if found is None or not (arguments.accept or arguments.dismiss):
        from woodcore.audit.running import run_audit  # settling findings needs no torch

        with progress_bars() as progress:
            found = run_audit(workspace, progress)
    verdicts = dict.fromkeys(arguments.accept, accept) | dict.fromkeys(arguments.dismiss, dismiss)
    waiting = {f.id: f for own in review(workspace, found).waiting.values() for f in own}
    if unknown := sorted(verdicts.keys() - waiting.keys()):
        raise WoodcoreError(f"No finding '{unknown[0]}' is waiting. `woodcore audit` lists them.")
    for finding, verdict in verdicts.items():
        with deciding(workspace) as draft:
            verdict(draft, waiting[finding])
    left = review(workspace, found)
    document = left.as_json() | {"notes": found.notes, "synthetic": workspace.synthetic}
    show(arguments, document, [*_lines(left), *found.notes])


def _lines(left: Review) -> Iterator[str]:
    for check, entries in left.as_json().items():
        yield f"{CHECKS[check]}: {len(entries):,}"
        if entries:
            columns = ("id", "file", "why")
            yield from table(
                columns, ([own[key] for key in columns] for own in entries[:_MOST_LISTED])
            )
        if len(entries) > _MOST_LISTED:
            yield "--json lists the rest."
        yield ""
