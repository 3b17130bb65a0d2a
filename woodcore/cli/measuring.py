"""`measure`."""

from argparse import Namespace

from woodcore.anatomy.finding import find_layer
from woodcore.anatomy.measures import measure as measure_layer
from woodcore.cli.output import show
from woodcore.collection.reader import scale_in
from woodcore.collection.sheets import checked_scale
from woodcore.collection.sources import read_picture
from woodcore.errors import WoodcoreError

_LEAST_SCALE, _MOST_SCALE = 1e-4, 1e5


def measure(arguments: Namespace) -> None:
    given = arguments.um_per_px
    content = read_picture(arguments.image)
    scale = scale_in(content) if given is None else checked_scale(given, "The command")
    if scale and not _LEAST_SCALE <= scale <= _MOST_SCALE:
        raise WoodcoreError(f"No picture of wood has {scale:g} µm per pixel. Check the scale.")
    measures = measure_layer(find_layer(content), scale)
    lines = [f"{label}: {words}" for label, words in measures.lines()]
    show(arguments, {"file": arguments.image} | measures.as_json(), lines)
