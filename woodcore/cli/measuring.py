"""`measure`."""

from argparse import Namespace
from pathlib import Path

from woodcore.anatomy.finding import find_layer
from woodcore.anatomy.measures import measure as measure_layer
from woodcore.cli.output import show
from woodcore.collection.sheets import checked_scale
from woodcore.collection.sources import file_on_disk
from woodcore.errors import UnreadableFile, WoodcoreError

_LEAST_SCALE, _MOST_SCALE = 1e-4, 1e5


def measure(arguments: Namespace) -> None:
    given = arguments.um_per_px
    scale = None if given is None else checked_scale(given, "The command")
    if scale and not _LEAST_SCALE <= scale <= _MOST_SCALE:
        raise WoodcoreError(f"No picture of wood has {scale:g} µm per pixel. Check the scale.")
    place = Path(arguments.image).expanduser()
    if not place.is_file():
        raise WoodcoreError(f"There is no file at {place}. Give the path of one image.")
    file = file_on_disk(place, arguments.image)
    try:
        measures = measure_layer(find_layer(file.read()), scale)
    except UnreadableFile as error:
        raise WoodcoreError(f"{file.path} cannot be measured: {error}.") from error
    lines = [f"{label}: {words}" for label, words in measures.lines()]
    show(arguments, {"file": file.path} | measures.as_json(), lines)
