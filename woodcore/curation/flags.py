"""Doubts about a specimen, and their discussion."""

from dataclasses import dataclass

from woodcore.catalog import decisions, specimens
from woodcore.catalog.connection import Row, connect
from woodcore.curation.deciding import Draft, new_id
from woodcore.curation.records import specimen_title, summary_of
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

MISIDENTIFICATION = "misidentification"
REASONS = (MISIDENTIFICATION, "wrong number or origin", "poor surface", "other")
UNRESOLVED = ("open", "in discussion")
STATES = (*UNRESOLVED, "confirmed", "re-determined", "excluded", "withdrawn")


@dataclass(frozen=True)
class Flag:
    id: str
    specimen: Row
    reason: str
    text: str
    state: str
    person: str
    made: float
    comments: list[Row]


def list_flags(workspace: Workspace) -> list[Flag]:
    """Oldest first."""
    with connect(workspace) as catalog:
        flags, comments = (decisions.signed(catalog, kind) for kind in ("flag", "comment"))
        about = specimens.summaries(catalog, {flag["subject"] for flag in flags})
    said: dict[str, list[Row]] = {flag["key"]: [] for flag in flags}
    for comment in comments:
        said.get(comment["value"]["flag"], []).append(comment | {"text": comment["value"]["text"]})
    every = []
    # A flag that followed its images to another specimen is still its first maker's.
    firsts = {flag["key"]: (flag["person"], flag["made"]) for flag in reversed(flags)}
    for flag in flags:
        value, own = flag["value"], said[flag["key"]]
        state = UNRESOLVED[bool(own)] if value["state"] == "open" else value["state"]
        specimen = about[flag["subject"]]
        if specimen["images"]:
            every.append(
                Flag(
                    flag["key"],
                    specimen,
                    value["reason"],
                    value["text"],
                    state,
                    *firsts[flag["key"]],
                    own,
                )
            )
    return every


def raise_flag(draft: Draft, specimen: str, reason: str, text: str = "") -> None:
    if reason not in REASONS:
        raise WoodcoreError(f"A flag's reason is one of: {', '.join(REASONS)}.")
    if reason == "other" and not text.strip():
        raise WoodcoreError("Say what the doubt is.")
    draft.say("flag", specimen, open_flag(reason, text), new_id())
    draft.summary = f"Flagged {_title_of_living(draft, specimen)}: {reason}. {text.strip()}".strip()


def open_flag(reason: str, text: str) -> dict[str, str]:
    return {"reason": reason, "text": text.strip(), "state": "open"}


def comment_on(draft: Draft, specimen: str, flag: str, text: str) -> None:
    if not text.strip():
        raise WoodcoreError("The comment is empty.")
    draft.say("comment", specimen, {"flag": flag, "text": text.strip()}, new_id())
    draft.summary = (
        f"Commented on {specimen_title(summary_of(draft.catalog, specimen))}: {text.strip()}"
    )


def withdraw(draft: Draft, specimen: str, flag: str) -> None:
    if present := decisions.present(draft.catalog, "flag", [specimen])[specimen].get(flag):
        draft.say("flag", specimen, present | {"state": "withdrawn"}, flag)
        draft.summary = f"Withdrew a flag on {_title_of_living(draft, specimen)}."


def close_flags(draft: Draft, specimen: str, state: str) -> None:
    """Those that the person has seen: one raised since their page was drawn stays open."""
    seen = draft.viewpoint.seen if draft.viewpoint else None
    for key, flag in decisions.present(draft.catalog, "flag", [specimen], seen)[specimen].items():
        if flag["state"] == "open":
            draft.say("flag", specimen, flag | {"state": state}, key)


def _title_of_living(draft: Draft, specimen: str) -> str:
    summary = summary_of(draft.catalog, specimen)
    if not summary["images"]:
        draft.say("regrouped", specimen, None)  # so that it is held back, as a stale change
    return specimen_title(summary)
