"""Where the bundled files are, and how to write a file so that a crash leaves no half of it."""

import os
import uuid
from pathlib import Path

_PACKAGE = Path(__file__).parent

# app.py, pages/ and storage/ lie beside the package in a checkout, and inside it in a wheel.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
STORAGE = BUNDLE / "storage"


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Write all of `content` or none. Only what can be rebuilt may do without `durable`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
