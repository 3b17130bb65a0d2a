"""An anatomist's corrections to the vessels and rays that were found in an image."""

import math
from typing import Any

from woodcore.catalog.connection import Row
from woodcore.curation.deciding import Draft
from woodcore.errors import WoodcoreError

VESSELS, RAY_ANGLE, RAY_SPACING = "vessels", "ray angle", "ray spacing"


def correct_layer(draft: Draft, image: Row, key: str, value: Any) -> None:
    """Each correction is a fact of its own, so that it outlasts a better way of finding vessels.

    storage/003_decisions.sql lists the keys. None takes a correction back.
    """
    if value is not None and not _fits(key, value):
        raise WoodcoreError("That is not a correction of the vessels or rays. Reload the page.")
    draft.say("layer", image["hash"], value, key)
    what = key if key in (RAY_ANGLE, RAY_SPACING) else VESSELS
    draft.summary = f"Corrected the {what} of {image['file']}."


def _fits(key: str, value: Any) -> bool:
    if key == VESSELS:
        return isinstance(value, bool)
    if key == RAY_ANGLE:
        return value is False or (_are_numbers(value) and abs(value) <= 90)
    if key == RAY_SPACING:
        return _are_numbers(value) and value > 0
    match value:
        case {"not_at": [x, y]}:
            return _are_numbers(x, y)
        case {"outline": [_, _, _, *_] as points}:
            return all(len(point) == 2 and _are_numbers(*point) for point in points)
    return False


def _are_numbers(*values: Any) -> bool:
    return all(isinstance(value, int | float) and math.isfinite(value) for value in values)
