"""Saving what the viewer sends. It repeats an event until answered, so twice must do no harm."""

from collections.abc import Mapping, Sequence
from typing import Any

from woodcore.catalog import decisions, images
from woodcore.catalog.bookmarks import set_bookmark
from woodcore.catalog.connection import Connection, Row, connect
from woodcore.catalog.decisions import Viewpoint
from woodcore.curation import marking
from woodcore.curation.deciding import Draft, restate, reverse
from woodcore.curation.determinations import name_unnamed
from woodcore.curation.features import assess
from woodcore.curation.outlining import correct_layer
from woodcore.curation.reviews import record_finding
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

Event = dict[str, Any]
"""An `id`, its `page`, the version that it had `seen`, its `images`, a `type` and a `value`."""


def save_events(
    workspace: Workspace, events: Sequence[Event], bookmark: tuple[str, str] | None = None
) -> list[dict[str, Any]]:
    """In order. Returns what the person must be told, about the events that were not applied."""
    problems = []
    with connect(workspace) as catalog:
        hashes = {image for event in events for image in event["images"]}
        found = (
            {image["hash"]: image for image in images.with_hashes(catalog, hashes)}
            if hashes
            else {}
        )
        for event in events:
            try:
                if told := _save(catalog, event, found):
                    problems.append({"id": event["id"], "held": True, "message": told})
            except WoodcoreError as error:
                problems.append({"id": event["id"], "held": False, "message": str(error)})
        if bookmark:
            set_bookmark(catalog, *bookmark)
    return problems


def _save(catalog: Connection, event: Event, found: Mapping[str, Row]) -> str | None:
    if earlier := decisions.find(catalog, event["id"]):
        waits = earlier["held"] and not earlier["undone"]
        return (
            f"Another change came first, so this is not applied: {earlier['summary']}"
            if waits
            else None
        )
    kind, value = event["type"], event.get("value")
    draft = Draft(catalog, Viewpoint(event["page"], event["seen"]), event["id"])
    if not found.keys() >= set(event["images"]):
        raise WoodcoreError("A change was about an image that this collection does not have.")
    own = [found[image] for image in event["images"]]
    match kind:
        case "undo":
            reverse(catalog, event["key"], True, event["page"])
        case "insist":
            draft.viewpoint = Viewpoint(event["page"], decisions.version(catalog))
            restate(draft, event["key"])
        case "mark":
            marking.mark_images(draft, own, value)
            for image in own:
                image["mark"] = value
        case "note":
            marking.write_note(draft, own[0], event["value"])
        case "region":
            marking.draw_region(draft, own[0], event["key"], value)
        case "scale":
            marking.set_scale(draft, own[0]["source"], event["value"])
        case "feature":
            assess(draft, own[0]["specimen"], event["key"], value)
        case "name":
            name_unnamed(draft, own[0]["specimen"], event["value"])
        case "layer":
            correct_layer(draft, own[0], event["key"], value)
        case "review":
            record_finding(draft, own[0], event["key"], value, event["taxon"])
        case _:
            raise WoodcoreError(f"Woodcore does not know the change '{kind}'. Reload the page.")
    return draft.record()
