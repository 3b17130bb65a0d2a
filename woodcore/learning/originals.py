"""Reading the workspace's own copy of an image."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.learning.manifest import ManifestRow


class Original(NamedTuple):
    """An image that need not be in any run."""

    file: str
    hash: str
    stored: str

    @classmethod
    def of(cls, image: Mapping[str, Any]) -> "Original":
        return cls(image["file"], image["hash"], image["stored"])


def fault_of(original: Path) -> str | None:
    try:
        with original.open("rb") as content:
            intact = hashlib.file_digest(content, "sha256").hexdigest() == original.stem
    except FileNotFoundError:
        return "missing"
    except OSError:
        return "unreadable"
    return None if intact else "damaged"


def from_original[Outcome](
    read: Callable[[bytes], Outcome], images: Path, row: ManifestRow | Original
) -> Outcome:
    try:
        return read((images / row.stored).read_bytes())
    except (FileNotFoundError, UnreadableFile) as error:
        raise WoodcoreError(
            f"The workspace's copy of {row.file} is missing or damaged. Import that file again to "
            "restore it and try again, or mark it Exclude and start afresh."
        ) from error
