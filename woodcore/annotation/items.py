"""All that the viewer shows about some images."""

from collections.abc import Sequence
from typing import Any

from woodcore.audit.findings import Audit
from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.marking import ARCHETYPES_SHOWN, archetypes_in
from woodcore.wording import chance
from woodcore.workspace import Workspace

_SHOWN = (
    "hash",
    "stored",
    "file",
    "width",
    "height",
    "taxon",
    "specimen",
    "accession",
    "source",
    "um_per_px",
    "mark",
    "flagged",
    "excluded",
)


def describe_images(
    workspace: Workspace, hashes: Sequence[str], audit: Audit | None
) -> dict[str, Any]:
    with connect(workspace) as catalog:
        found = images.still_held(catalog, hashes)
        notes, regions = (decisions.present(catalog, kind, hashes) for kind in ("note", "region"))
        features = decisions.present(catalog, "feature", {i["specimen"] for i in found.values()})
        archetypes, seen = archetypes_in(catalog), decisions.version(catalog)
    taxa = {image["taxon"] for image in found.values()} - {None}
    return {
        "items": [
            _shown(found[image])
            | {
                "note": notes[image].get("", ""),
                "regions": regions[image],
                "features": features[found[image]["specimen"]],
                "suggestion": _suggestion(found[image], audit),
                "seen": seen,
            }
            for image in hashes
        ],
        # One more than is shown, since the image itself may be among them.
        "archetypes": {
            taxon: list(map(_shown, archetypes.get(taxon, [])[: ARCHETYPES_SHOWN + 1]))
            for taxon in taxa
        },
    }


def similar_images(workspace: Workspace, image: str, audit: Audit | None) -> list[Row] | None:
    """None until an audit has described the image."""
    if not audit or image not in audit.opinions:
        return None
    nearest = audit.opinions[image].neighbours
    with connect(workspace) as catalog:
        found = images.with_hashes(catalog, nearest)
    return [_shown(row) for row in sorted(found, key=lambda row: nearest.index(row["hash"]))]


def _shown(image: Row) -> Row:
    return {key: image[key] for key in _SHOWN}


def _suggestion(image: Row, audit: Audit | None) -> dict[str, str] | None:
    opinion = audit.opinions.get(image["hash"]) if audit else None
    if not opinion or opinion.suggested in (None, image["taxon"]):
        return None
    if image["taxon"] and (opinion.doubt or 0) <= 0:
        return None
    return {"taxon": str(opinion.suggested), "chance": chance(opinion.probability)}
