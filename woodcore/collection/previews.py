"""Small JPEGs of the originals, which every browser can show."""

import io
from contextlib import suppress
from pathlib import Path

from woodcore.collection.reader import read_image
from woodcore.errors import UnreadableFile
from woodcore.files import write_atomically
from woodcore.workspace import Workspace

PREVIEW_SIDE = 448


def make_preview(content: bytes) -> bytes:
    image = read_image(content, PREVIEW_SIDE // 2)
    image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=85, icc_profile=None)
    return encoded.getvalue()


def stored_preview(workspace: Workspace, stored: str) -> bytes | None:
    """The preview of an image in the collection, or None if its original is lost or damaged."""
    cached = workspace.cache / "previews" / f"{Path(stored).stem}-{PREVIEW_SIDE}.jpg"
    with suppress(FileNotFoundError):
        return cached.read_bytes()
    try:
        preview = make_preview((workspace.images / stored).read_bytes())
    except (OSError, UnreadableFile):
        return None
    with suppress(OSError):  # a full disk need not stop people looking
        write_atomically(cached, preview, durable=False)
    return preview
