"""How much wood a run's images show, so that a new picture can be cut to the same."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median_low

from woodcore.catalog.connection import Row


def fields_of_view(images: Sequence[Row]) -> list[list[float]]:
    """The usual width and height in µm of each source that has a scale.

    A source that shows few of the woods is passed over: the rest were not learnt at its scale.
    """
    by_source: dict[str, list[Row]] = defaultdict(list)
    for image in images:
        by_source[image["source"]].append(image)
    woods = {source: len({image["taxon"] for image in own}) for source, own in by_source.items()}
    fields = set()
    for source, own in by_source.items():
        scaled = [image for image in own if image["um_per_px"]]
        if 2 * woods[source] >= max(woods.values()) and 2 * len(scaled) >= len(own):
            sizes = [(i["width"] * i["um_per_px"], i["height"] * i["um_per_px"]) for i in scaled]
            fields.add(median_low(sizes))
    return [list(field) for field in sorted(fields)]
