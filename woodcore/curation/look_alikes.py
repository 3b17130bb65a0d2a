"""Woods that anatomists expect to be confused: the branches of the confusion cladogram."""

import json
from collections.abc import Collection

from woodcore.catalog import decisions
from woodcore.catalog.connection import connect
from woodcore.curation.deciding import Draft
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

_KIND = "look-alikes"


def set_look_alikes(draft: Draft, names: Collection[str], *, alike: bool) -> None:
    """`names` are species, genera or families. Not `alike` also removes a default group."""
    if not names:
        raise WoodcoreError("Choose the woods that look alike.")
    draft.say(_KIND, json.dumps(sorted(names)), alike)
    verdict = "look alike" if alike else "can be told apart"
    draft.summary = f"The woods of {', '.join(sorted(names))} {verdict} under a lens."


def edited_look_alikes(workspace: Workspace) -> dict[frozenset[str], bool]:
    """Oldest first."""
    with connect(workspace) as catalog:
        said = decisions.present(catalog, _KIND)
    return {frozenset(json.loads(names)): own[""] for names, own in said.items()}
