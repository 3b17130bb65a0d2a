"""`measure`."""

from argparse import Namespace

from woodcore.anatomy.finding import find_layer
from woodcore.anatomy.measures import measure as measure_layer
from woodcore.cli.output import show
from woodcore.cli.pictures import read_picture
from woodcore.collection.sheets import checked_scale
from woodcore.errors import WoodcoreError

_LEAST_SCALE, _MOST_SCALE = 1e-4, 1e5


def measure(arguments: Namespace) -> None:
    given = arguments.um_per_px
    scale = None if given is None else checked_scale(given, "The command")
    if scale and not _LEAST_SCALE <= scale <= _MOST_SCALE:
        raise WoodcoreError(f"No picture of wood has {scale:g} µm per pixel. Check the scale.")
    measures = measure_layer(find_layer(read_picture(arguments.image)), scale)
    lines = [f"{label}: {words}" for label, words in measures.lines()]
    show(arguments, {"file": arguments.image} | measures.as_json(), lines)
