"""Where the bundled files are, and how to write a file so that a crash leaves no half of it."""

import csv
import hashlib
import json
import os
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from woodcore.errors import WoodcoreError

_PACKAGE = Path(__file__).parent

# app.py, pages/ and storage/ lie beside the package in a checkout, and inside it in a wheel.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
STORAGE = BUNDLE / "storage"
# A spreadsheet runs a cell that starts so.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def escaped_cell(text: str) -> str:
    """For CSV, where only an apostrophe keeps a formula text."""
    runs = text.lstrip("'").startswith(FORMULA_STARTS) and not _PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if runs else text


def unescaped_cell(text: str) -> str:
    escaped = text.startswith("'") and text.lstrip("'").startswith(FORMULA_STARTS)
    return text[1:] if escaped else text


def bundled_rows(name: str) -> list[dict[str, str]]:
    with (STORAGE / name).open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def destination(given: str | Path, *suffixes: str) -> Path:
    """The suffix is checked, so that a slip overwrites no file of another kind."""
    place = Path(given).expanduser()
    if place.suffix.lower() not in suffixes:
        raise WoodcoreError(
            f"{given} does not end in {' or '.join(suffixes)}. Name a file that does."
        )
    return place


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(content)


@contextmanager
def replacing(path: Path, *, durable: bool = True, private: bool = False) -> Iterator[IO[bytes]]:
    """`path` gets all that is written or none. Only what can be rebuilt need not be `durable`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        if private:
            partial.touch(0o600)
        with partial.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """What a killed process was writing. Nothing else may be writing in `folder`."""
    for partial in folder.glob(".*.partial"):
        partial.unlink()


def cached_json(path: Path, work_out: Callable[[], Any]) -> Any:
    with suppress(FileNotFoundError, ValueError):  # the cache may go, or be cut short, at any time
        return json.loads(path.read_bytes())
    worked_out = work_out()
    cache(path, json.dumps(worked_out).encode())
    return worked_out


def cache(path: Path, content: bytes) -> None:
    with suppress(OSError):  # a full disk need not stop people looking
        write_atomically(path, content, durable=False)


def digest_of(value: object) -> str:
    """For the name of a cached file."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
