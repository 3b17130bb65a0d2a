"""`audit`."""

from argparse import Namespace
from collections.abc import Iterator

from woodcore.audit.findings import CHECKS, last_audit
from woodcore.audit.reviewing import Review, accept, accept_groups, dismiss, review
from woodcore.audit.running import run_audit
from woodcore.cli.output import open_workspace, show, table
from woodcore.curation.deciding import deciding
from woodcore.errors import WoodcoreError
from woodcore.progress_bars import progress_bars

_MOST_LISTED = 20


def audit(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    settling = arguments.accept or arguments.dismiss
    if settling and arguments.pixels_only:
        raise WoodcoreError("Only a whole audit's findings can be settled. Drop --pixels-only.")
    if not (found := last_audit(workspace) if settling else None):
        with progress_bars() as progress:
            found = run_audit(workspace, progress, pixels_only=arguments.pixels_only)
    verdicts = dict.fromkeys(arguments.accept, accept) | dict.fromkeys(arguments.dismiss, dismiss)
    left = review(workspace, found)
    waiting = {finding.id: finding for own in left.waiting.values() for finding in own}
    all_groups = "groups" in arguments.accept and verdicts.pop("groups")
    if unknown := sorted(verdicts.keys() - waiting.keys()):
        raise WoodcoreError(f"No finding '{unknown[0]}' is waiting. `woodcore audit` lists them.")
    for finding, verdict in verdicts.items():
        with deciding(workspace) as draft:
            verdict(draft, waiting[finding])
    if all_groups and (groups := review(workspace, found).waiting["groups"]):
        with deciding(workspace) as draft:
            accept_groups(draft, groups)
    left = review(workspace, found) if settling else left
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
