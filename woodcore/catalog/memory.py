"""Keeping an answer that is slow in a large collection, for as long as the catalog is unchanged."""

from collections.abc import Callable
from threading import Lock
from typing import Any, cast

from cachetools import LRUCache, cached

from woodcore.catalog.connection import connect
from woodcore.workspace import Workspace

_ADDED_TO = (
    *("decisions", "reversals", "filings", "determinations", "family_assignments", "dealt_splits"),
    *("model_choices", "run_names", "run_deletions", "cases", "case_notes"),
)
# The time tells a restored catalog from the one that it replaced.
_LAST_CHANGE = "SELECT max(entry), epoch(max(made)) FROM ({})".format(
    " UNION ALL ".join(f"SELECT entry, made FROM {table}" for table in _ADDED_TO)
)


def until_changed[Question: Callable[..., Any]](most: int) -> Callable[[Question], Question]:
    """For a function of a workspace and of values that their `repr` tells apart.

    Everyone shares an answer, so it must not depend on who asks, and nobody may alter it.
    """
    return cast(Callable[[Question], Question], cached(LRUCache(most), _key, Lock()))


def _key(workspace: Workspace, *given: object, **named: object) -> tuple[object, ...]:
    with connect(workspace) as catalog:
        return workspace.root, catalog.execute(_LAST_CHANGE).fetchone(), repr((given, named))
