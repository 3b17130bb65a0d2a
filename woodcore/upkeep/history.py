"""The lab's history: the catalog's, with the runs that were started and the changes to accounts."""

from woodcore.access.register import read_register
from woodcore.catalog import events
from woodcore.catalog.connection import Row, connect
from woodcore.jobs.runs import list_runs
from woodcore.workspace import Workspace

PAGE_SIZE = 25


def search_history(
    workspace: Workspace, search: events.Search, page: int = 1
) -> tuple[list[Row], list[str]]:
    """One page of it, and everyone who appears anywhere in it."""
    others = [
        {
            "person": run.folder.settings.person,
            "made": run.started.timestamp(),
            "kind": "Model",
            "summary": f"Started {run.name}: {run.recipe_title}.",
        }
        for run in list_runs(workspace)
    ]
    if workspace.may("administer"):
        others += [own | {"kind": "Account"} for own in read_register(workspace.root).log]
    with connect(workspace) as catalog:
        found = events.find(catalog, others, search, PAGE_SIZE, (page - 1) * PAGE_SIZE)
        return found, events.people(catalog, others)
