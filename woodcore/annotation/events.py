"""Saving what the viewer sends. It repeats an event until answered, so twice must do no harm."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from woodcore.catalog import decisions, images
from woodcore.catalog.bookmarks import set_bookmarks
from woodcore.catalog.connection import Connection, Row, acting_as
from woodcore.catalog.decisions import Viewpoint
from woodcore.catalog.pooling import Pool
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


class _Parcel(NamedTuple):
    workspace: Workspace
    events: Sequence[Event]
    bookmark: tuple[str, str] | None


def save_events(
    workspace: Workspace, events: Sequence[Event], bookmark: tuple[str, str] | None = None
) -> list[Row]:
    """In order. Returns what the person must be told, about the events that were not applied."""
    return _pool.run(workspace, _Parcel(workspace, events, bookmark))


class _Batch:
    """What several people sent at once. It asks the catalog once for what each event would ask."""

    def __init__(self, catalog: Connection, parcels: Sequence[_Parcel]) -> None:
        events = [event for parcel in parcels for event in parcel.events]
        hashes = {image for event in events for image in event["images"]}
        self._catalog, self._parcels = catalog, parcels
        self._images = (
            {own["hash"]: own for own in images.with_hashes(catalog, hashes)} if hashes else {}
        )
        self._recorded = decisions.recorded(catalog, (event["id"] for event in events))
        self._changes = decisions.last_changes(catalog, list(hashes))

    def save(self) -> list[list[Row]]:
        places = {
            (own.workspace.person, own.bookmark[0]): own.bookmark[1]
            for own in self._parcels
            if own.bookmark
        }
        if places:
            set_bookmarks(self._catalog, places)
        return [list(self._problems_of(parcel)) for parcel in self._parcels]

    def _problems_of(self, parcel: _Parcel) -> Iterator[Row]:
        for event in parcel.events:
            try:
                with acting_as(parcel.workspace):
                    told = self._save(event)
            except WoodcoreError as error:
                yield {"id": event["id"], "held": False, "message": str(error)}
            else:
                if told:
                    yield {"id": event["id"], "held": True, "message": told}

    def _save(self, event: Event) -> str | None:
        if event["id"] in self._recorded and (
            earlier := decisions.find(self._catalog, event["id"])
        ):
            waits = earlier["held"] and not earlier["undone"]
            told = f"Another change came first, so this is not applied: {earlier['summary']}"
            return told if waits else None
        self._recorded.add(event["id"])
        draft = _drafted(self._catalog, event, self._images)
        if event["type"] in ("undo", "insist"):
            self._changes.clear()
        # Taken out, since they are about to be out of date.
        known = [self._changes.pop(own, None) for own in {fact.subject for fact in draft.facts}]
        viewpoint = Viewpoint(event["page"], event["seen"])
        return draft.record(
            uncontested=all(own is not None and viewpoint.knows(own) for own in known)
        )


_pool = Pool[_Parcel, list[Row]](lambda catalog, parcels: _Batch(catalog, parcels).save())


def _drafted(catalog: Connection, event: Event, found: Mapping[str, Row]) -> Draft:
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
    return draft
