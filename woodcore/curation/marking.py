"""What an anatomist says of an image: a mark, a note, regions, and its source's scale."""

import math
from collections.abc import Sequence
from typing import Any

from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Connection, Row, connect
from woodcore.collection.sheets import checked_scale
from woodcore.curation.deciding import Draft
from woodcore.curation.flags import MISIDENTIFICATION, open_flag
from woodcore.errors import WoodcoreError
from woodcore.learning.manifest import ManifestRow
from woodcore.vocabulary import ARTIFACTS, MARKS, REGION_FEATURES
from woodcore.wording import counted
from woodcore.workspace import Workspace

ARCHETYPES_SHOWN = 4


def mark_images(draft: Draft, marked: Sequence[Row], mark: str | None) -> None:
    """Suspecting an image flags its specimen, and another mark withdraws that flag."""
    if mark not in (*MARKS, None):
        raise WoodcoreError(f"A mark is one of: {', '.join(MARKS)}.")
    suspected = [image["specimen"] for image in marked if image["mark"] == "suspect"]
    flags = decisions.present(draft.catalog, "flag", suspected) if suspected else {}
    for image in marked:
        specimen, key = image["specimen"], image["hash"]
        draft.say("mark", key, mark)
        if mark == "suspect":
            draft.say(
                "flag", specimen, open_flag(MISIDENTIFICATION, f"Marked on {image['file']}."), key
            )
        elif (flag := flags.get(specimen, {}).get(key)) and flag["state"] == "open":
            draft.say("flag", specimen, flag | {"state": "withdrawn"}, key)
    what = marked[0]["file"] if len(marked) == 1 else counted(len(marked), "image")
    draft.summary = f"Marked {what}: {MARKS[mark].lower()}." if mark else f"Unmarked {what}."


def write_note(draft: Draft, image: Row, text: str) -> None:
    draft.say("note", image["hash"], text.strip() or None)
    draft.summary = f"Noted on {image['file']}: {text.strip() or '(nothing)'}"


def draw_region(draft: Draft, image: Row, key: str, region: dict[str, Any] | None) -> None:
    """A box has two opposite corners as its points. Without a region, this deletes one."""
    if region is None:
        draft.say("region", image["hash"], None, key)
        draft.summary = f"Deleted a region of {image['file']}."
        return
    label, shape, points = region["label"], region["shape"], region["points"]
    enough = len(points) == 2 if shape == "box" else shape == "polygon" and len(points) >= 3
    finite = all(math.isfinite(number) for point in points for number in point)
    if label not in (*ARTIFACTS, *REGION_FEATURES) or not enough or not finite:
        raise WoodcoreError("A region is a box or a polygon, labelled as an artifact or a feature.")
    inside = [[min(max(x, 0), image["width"]), min(max(y, 0), image["height"])] for x, y in points]
    draft.say("region", image["hash"], {"label": label, "shape": shape, "points": inside}, key)
    draft.summary = f"Drew or changed a region of {image['file']}: {label}."


def set_scale(draft: Draft, source: str, um_per_px: float) -> None:
    draft.say("scale", source, checked_scale(um_per_px, "The ruler"))
    draft.summary = f"Set the scale of {source} to {um_per_px:.4g} µm per pixel."


def archetypes_in(catalog: Connection) -> dict[str, list[Row]]:
    """By taxon. An image under any doubt is no reference."""
    found: dict[str, list[Row]] = {}
    for image in images.find(catalog, {"mark": "archetype"}):
        if not (image["excluded"] or image["flagged"] or image["disputed"]):
            found.setdefault(image["taxon"], []).append(image)
    return found


def archetypes(workspace: Workspace) -> dict[str, list[Row]]:
    with connect(workspace) as catalog:
        return archetypes_in(catalog)


def archetypes_of_classes(
    workspace: Workspace, rows: Sequence[ManifestRow], rank: str
) -> dict[str, list[Row]]:
    """Under the names that a run's rows have at `rank`, which may be genera or groups."""
    class_of = {row.taxon: row.name_at(rank) for row in rows}
    found: dict[str, list[Row]] = {}
    for taxon, own in archetypes(workspace).items():
        found.setdefault(class_of.get(taxon, taxon), []).extend(own)
    return found
