"""The vessels and rays of a collection's image: as they were found, and as they were corrected."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import cv2
import numpy as np

from woodcore.anatomy.layer import VERSION, Layer, Outline
from woodcore.anatomy.measures import measure
from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.outlining import RAY_ANGLE, RAY_SPACING, VESSELS
from woodcore.files import cached_json
from woodcore.learning.originals import Original, from_original
from woodcore.loading import loading_library
from woodcore.workspace import Workspace

_RULED_OUT = "An anatomist found that this picture does not allow it."
_UNFINISHED = "Outline every vessel, then press “All are outlined”."


def found_layer(workspace: Workspace, image: Row) -> Layer:
    def find() -> dict[str, Any]:
        with loading_library:  # it would delay the dashboard's start
            from woodcore.anatomy.finding import find_layer

        return asdict(from_original(find_layer, workspace.images, Original.of(image)))

    return Layer(**cached_json(workspace.cache / f"layers-{VERSION}/{image['hash']}.json", find))


def corrected(found: Layer, corrections: Mapping[str, Any]) -> Layer:
    """A few drawn vessels give no figures where none were found: the count would be too low."""
    drawn, kept = _outlines(found, corrections)
    layer, verdict = found, corrections.get(VESSELS)
    if verdict is False:
        layer = replace(layer, vessels=None, no_vessels=_RULED_OUT, caution="")
    elif verdict:
        layer = replace(layer, vessels=[*kept, *drawn.values()], no_vessels="", caution="")
    elif found.vessels is not None:
        layer = replace(layer, vessels=[*kept, *drawn.values()])
    elif drawn:
        layer = replace(layer, no_vessels=_UNFINISHED)
    angle = corrections.get(RAY_ANGLE, found.ray_angle)
    if angle is False:
        return replace(layer, ray_angle=None, ray_spacing=None, no_rays=_RULED_OUT)
    if RAY_ANGLE in corrections and not _much_the_same(angle, found.ray_angle):
        # What was found is the spacing of something else, such as bands of parenchyma.
        layer = replace(layer, ray_spacing=None, no_rays="Count the rays along a line.")
    return replace(
        layer, ray_angle=angle, ray_spacing=corrections.get(RAY_SPACING, layer.ray_spacing)
    )


def describe_layer(workspace: Workspace, image: str) -> dict[str, Any]:
    """For the viewer."""
    with connect(workspace) as catalog:
        row = images.still_held(catalog, [image])[image]
        corrections = decisions.present(catalog, "layer", [image])[image]
        seen = decisions.version(catalog)
    found = found_layer(workspace, row)
    layer, (drawn, kept) = corrected(found, corrections), _outlines(found, corrections)
    shown = corrections.get(VESSELS) is not False
    return {
        "found": kept if shown else [],
        "drawn": drawn if shown else {},
        "verdict": corrections.get(VESSELS),
        "ray_angle": layer.ray_angle,
        "ray_spacing": layer.ray_spacing,
        "rays_ruled_out": corrections.get(RAY_ANGLE) is False,
        "lines": measure(layer, row["um_per_px"]).lines(),
        "seen": seen,
    }


def _outlines(
    found: Layer, corrections: Mapping[str, Any]
) -> tuple[dict[str, Outline], list[Outline]]:
    """The drawn ones by key, and the found ones that stand. Drawing over one replaces it."""
    edits = {key: own for key, own in corrections.items() if isinstance(own, dict)}
    drawn: dict[str, Outline] = {}
    gone = [own["not_at"] for own in edits.values() if "not_at" in own]
    for key, own in edits.items():
        if "outline" in own:
            gone.append(centre := np.mean(own["outline"], 0).tolist())
            drawn = {key: old for key, old in drawn.items() if not _holds(old, [centre])}
            drawn[key] = own["outline"]
    return drawn, [outline for outline in found.vessels or [] if not _holds(outline, gone)]


def _holds(outline: Outline, points: list[list[float]]) -> bool:
    shape = np.array(outline, np.float32)
    return any(cv2.pointPolygonTest(shape, point, False) >= 0 for point in points)


def _much_the_same(angle: float, other: float | None) -> bool:
    return other is not None and abs((angle - other + 90) % 180 - 90) < 15
