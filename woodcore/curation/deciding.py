"""Making a decision without overwriting another person's, and taking one back."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from woodcore.access.roles import Right
from woodcore.catalog import decisions, specimens
from woodcore.catalog.connection import Connection, Row, connect, person, require
from woodcore.catalog.decisions import Fact, Viewpoint
from woodcore.curation.rights import right_for
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace


class Stale(WoodcoreError):
    """The decision is kept, but held back until a person applies or drops it."""


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass
class Draft:
    """A decision being put together, inside a transaction."""

    catalog: Connection
    viewpoint: Viewpoint | None = None
    """None for a caller who has looked at no page, and so cannot be stale."""
    decision: str = field(default_factory=new_id)
    summary: str = ""
    _facts: dict[tuple[str, str, str], Fact] = field(default_factory=dict)

    def say(self, kind: str, subject: str, value: Any, key: str = "") -> None:
        self._facts[kind, subject, key] = Fact(kind, subject, value, key)

    @property
    def facts(self) -> list[Fact]:
        return list(self._facts.values())

    def record(self, *, uncontested: bool = False) -> str | None:
        """Save it. If it is held back, returns what its maker must be told."""
        if not (facts := self.facts):
            return None
        require(right := right_for(self.catalog, facts))
        may_be_stale = None if uncontested else self.viewpoint
        rival = may_be_stale and decisions.rival(self.catalog, facts, may_be_stale)
        page = self.viewpoint.page if self.viewpoint else None
        decisions.add(
            self.catalog, self.decision, self.summary, facts, page, right, held=bool(rival)
        )
        if not rival:
            return None
        act = "undid or put back" if rival["reversal"] else "made"
        return (
            f"Since this page was drawn, {rival['person']} {act} another change: "
            f"{rival['summary']} Yours is kept, but has not been applied: {self.summary}"
        )


@contextmanager
def deciding(workspace: Workspace, viewpoint: Viewpoint | None = None) -> Iterator[Draft]:
    with connect(workspace) as catalog:
        draft = Draft(catalog, viewpoint)
        yield draft
        told = draft.record()
    if told:
        raise Stale(told)


def current_version(workspace: Workspace) -> int:
    with connect(workspace) as catalog:
        return decisions.version(catalog)


def undo(workspace: Workspace, decision: str, *, undone: bool = True) -> None:
    """Undoing a held decision drops it. Without `undone`, an undone one is put back."""
    with connect(workspace) as catalog:
        reverse(catalog, decision, undone, None)


def reverse(catalog: Connection, decision: str, undone: bool, page: str | None) -> None:
    found = decisions.find(catalog, decision)
    if not found or found["undone"] == undone:
        return
    require(_right_over(found))
    if not found["held"] and (later := decisions.built_upon_by(catalog, decision)):
        raise WoodcoreError(f"A later change rests on this one. Undo that first: {later}")
    decisions.reverse(catalog, decision, undone, page)


def apply_anyway(workspace: Workspace, decision: str) -> None:
    with deciding(workspace) as draft:
        restate(draft, decision)


def restate(draft: Draft, decision: str) -> None:
    """Make a held decision again, now that its maker knows what it replaces."""
    held = decisions.find(draft.catalog, decision)
    if not held or not held["held"] or held["undone"]:
        return
    facts = decisions.facts_of(draft.catalog, decision)
    # Checked first, since the held one is dropped below.
    require(_right_over(held))
    require(right_for(draft.catalog, facts))
    about = {fact.subject for fact in facts if fact.kind in ("determination", "excluded", "flag")}
    receiving = {fact.value["specimen"] for fact in facts if fact.kind == "filing"}
    summaries = specimens.summaries(draft.catalog, about - receiving).values()
    if summaries and not any(summary["images"] for summary in summaries):
        raise WoodcoreError(
            "That specimen has since been merged into another. Make the change on that one."
        )
    draft.summary = held["summary"]
    for fact in facts:
        draft.say(*fact)
    decisions.reverse(draft.catalog, decision, True, None)


def _right_over(decision: Row) -> Right:
    return decision["needs"] if decision["person"] == person() else "curate"
