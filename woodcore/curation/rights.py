"""Which decisions an anatomist may make. Every other is a curator's."""

from collections.abc import Sequence

from woodcore.access.roles import Right
from woodcore.catalog import decisions, specimens
from woodcore.catalog.connection import Connection, person
from woodcore.catalog.decisions import Fact

_ANNOTATIONS = {
    *("mark", "note", "region", "layer", "scale", "feature", "profile"),
    *("review", "finding", "comment", "look-alikes"),
}


def right_for(catalog: Connection, facts: Sequence[Fact]) -> Right:
    """Besides annotating, they may raise a flag, withdraw their own, and name unnamed wood."""
    others = [fact for fact in facts if fact.kind not in _ANNOTATIONS]
    flags = [fact for fact in others if fact.kind == "flag"]
    rest = [fact for fact in others if fact.kind != "flag"]
    allowed = _are_own_doubts(catalog, flags) and (not rest or _is_first_name(catalog, rest))
    return "annotate" if allowed else "curate"


def _are_own_doubts(catalog: Connection, flags: Sequence[Fact]) -> bool:
    if not (closed := [flag for flag in flags if flag.value["state"] != "open"]):
        return True
    raisers = {
        (own["subject"], own["key"]): own["person"] for own in decisions.signed(catalog, "flag")
    }
    return all(
        flag.value["state"] == "withdrawn" and raisers.get((flag.subject, flag.key)) == person()
        for flag in closed
    )


def _is_first_name(catalog: Connection, facts: Sequence[Fact]) -> bool:
    named = {fact.subject for fact in facts if fact.kind == "determination"}
    only_naming = all(
        fact.kind == "determination" or (fact.kind == "filing" and fact.value["specimen"] in named)
        for fact in facts
    )
    return only_naming and not any(
        own["taxon"] for own in specimens.summaries(catalog, named).values()
    )
