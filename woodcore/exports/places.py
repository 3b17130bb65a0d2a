"""Where each image lies in an export. It is the same whatever the filter."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from woodcore.catalog.connection import Row
from woodcore.collection.file_names import stem_of
from woodcore.collection.reader import reads_alike_anywhere
from woodcore.files import digest_of

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LOSSY = (".jpg", ".heic", ".avif")


class Places:
    def __init__(self, taxa: Iterable[str]) -> None:
        plain = {taxon: _safe(taxon) for taxon in taxa}
        uses = Counter(name.casefold() for name in plain.values())
        self._folders = {
            taxon: name if uses[name.casefold()] == 1 else f"{name} {digest_of(taxon)[:6]}"
            for taxon, name in plain.items()
        }

    def of(self, image: Row, content: bytes) -> tuple[str, str | None]:
        """Its path, and its original's where that path is to hold a copy that any loader reads."""
        named = image["taxon"] and not image["disputed"]
        folder = f"images/{self._folders[image['taxon']]}" if named else "unnamed"
        name = f"{_safe(stem_of(image['file']))}-{image['hash'][:10]}"
        suffix = PurePosixPath(image["stored"]).suffix
        if reads_alike_anywhere(content):
            return f"{folder}/{name}{suffix}", None
        return (
            f"{folder}/{name}{'.jpg' if suffix in _LOSSY else '.png'}",
            f"originals/{name}{suffix}",
        )


def _safe(name: str) -> str:
    """A name that Windows, macOS and Linux all take, and that no import passes over."""
    kept = re.sub(r'[\0-\x1f<>:"/\\|?*]', "_", name)[:_LONGEST_NAME].lstrip(".~$@ ").rstrip(". ")
    return f"_{kept}" if not kept or _WINDOWS_DEVICE.fullmatch(kept) else kept
