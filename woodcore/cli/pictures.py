"""The one image that a command is given."""

from pathlib import Path

from woodcore.collection.reader import inspect_image
from woodcore.collection.sources import file_on_disk
from woodcore.errors import UnreadableFile, WoodcoreError


def read_picture(given: str) -> bytes:
    place = Path(given).expanduser()
    if not place.is_file():
        raise WoodcoreError(f"There is no file at {place}. Give the path of one image.")
    try:
        inspect_image(content := file_on_disk(place, given).read())
    except UnreadableFile as error:
        raise WoodcoreError(f"{given} cannot be read: {error}.") from error
    return content
