"""Small JPEGs of the originals, which every browser can show."""

import io
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PIL import Image

from woodcore.collection.reader import read_image
from woodcore.errors import UnreadableFile
from woodcore.files import cache
from woodcore.workspace import Workspace

PREVIEW_SIDE = 448
SCREEN_SIDE = 1600


def make_preview(content: bytes, side: int = PREVIEW_SIDE) -> bytes:
    return _as_jpeg(read_image(content, side // 3), side)


def stored_detail(workspace: Workspace, stored: str, box: tuple[int, int, int, int]) -> bytes:
    """Part of an image (left, top, right, bottom), as sharp as a screen can show it."""
    image = _decoded(workspace.images / stored)
    left, top, right, bottom = box
    if not (0 <= left < right <= image.width and 0 <= top < bottom <= image.height):
        raise UnreadableFile("that part lies outside the image")
    return _as_jpeg(image.crop(box), 2 * SCREEN_SIDE)


@lru_cache(maxsize=1)
def _decoded(original: Path) -> Image.Image:
    """Someone who has zoomed in will pan next."""
    return read_image(original.read_bytes())


def _as_jpeg(image: Image.Image, side: int) -> bytes:
    image.thumbnail((side, side))
    encoded = io.BytesIO()
    quality = {"quality": 85} if side <= PREVIEW_SIDE else {"quality": 95, "subsampling": 0}
    image.save(encoded, "JPEG", icc_profile=None, **quality)
    return encoded.getvalue()


def stored_preview(workspace: Workspace, stored: str, side: int = PREVIEW_SIDE) -> bytes | None:
    """The preview of an image in the collection, or None if its original is lost or damaged."""
    cached = workspace.cache / "previews" / f"{Path(stored).stem}-{side}.jpg"
    with suppress(FileNotFoundError):
        return cached.read_bytes()
    try:
        preview = make_preview((workspace.images / stored).read_bytes(), side)
    except OSError, UnreadableFile:
        return None
    cache(cached, preview)
    return preview
