"""`cites`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from woodcore.catalog.connection import connect
from woodcore.cli.output import open_workspace, show, table
from woodcore.curation.deciding import deciding
from woodcore.screening.cites import table_in
from woodcore.screening.cites_exports import read_export, replace_table


def cites(arguments: Namespace) -> None:
    workspace, lines = open_workspace(arguments), []
    if arguments.replace or arguments.bundled:
        file = Path(arguments.replace).expanduser() if arguments.replace else None
        given = read_export(file.name, file.read_bytes(), arguments.date) if file else None
        with connect(workspace, write=True):
            pass  # a new workspace has no catalog yet
        with deciding(workspace) as draft:
            replace_table(draft, given)
        lines.append(draft.summary)
    with connect(workspace) as catalog:
        listings = table_in(catalog)
    if not lines:
        rows = (asdict(listing).values() for listing in listings.listings)
        lines += table(("taxon", "appendix", "scope", "annotation"), rows)
    show(arguments, asdict(listings), [*lines, f"This is {listings.title}: {listings.origin}."])
