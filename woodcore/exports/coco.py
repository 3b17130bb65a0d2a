"""Regions as a COCO file, in the pixels of the upright images."""

import json
from collections.abc import Callable

import numpy as np

from woodcore.catalog.connection import Row
from woodcore.exports.selection import Selection
from woodcore.vocabulary import ARTIFACTS, REGION_FEATURES

_LABELS = (*ARTIFACTS, *REGION_FEATURES)


def as_coco(selection: Selection, path_of: Callable[[Row], str]) -> tuple[bytes, int]:
    """With the number of regions. An image without any is left out: it may never have been seen."""
    regions = selection.facts("region")
    marked = [image for image in selection.images if regions[image["hash"]]]
    drawn = [
        (number, region)
        for number, image in enumerate(marked, 1)
        for region in regions[image["hash"]].values()
    ]
    document = {
        "info": {"description": "Regions marked in Woodcore"},
        "licenses": [],
        "categories": [
            {
                "id": number,
                "name": label,
                "supercategory": "artifact" if label in ARTIFACTS else "feature",
            }
            for number, label in enumerate(_LABELS, 1)
        ],
        "images": [
            {"id": number, "file_name": path_of(image)}
            | {key: image[key] for key in ("width", "height", "taxon", "specimen", "um_per_px")}
            for number, image in enumerate(marked, 1)
        ],
        "annotations": [
            {"id": number, "image_id": image} | _annotation(region)
            for number, (image, region) in enumerate(drawn, 1)
        ],
    }
    return json.dumps(document).encode(), len(drawn)


def _annotation(region: Row) -> Row:
    points = np.array(region["points"], float)
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    if region["shape"] == "box":
        points = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    x, y = points.T
    return {
        "category_id": _LABELS.index(region["label"]) + 1,
        "bbox": [left, top, right - left, bottom - top],
        "segmentation": [points.ravel().tolist()],
        "area": float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2),
        "iscrowd": 0,
    }
