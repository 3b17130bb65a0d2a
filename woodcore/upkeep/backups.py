"""One zip that holds a workspace as it was at one moment, with the hash of every file."""

import hashlib
import io
import json
import shutil
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO

from woodcore.catalog import integrity, migrations
from woodcore.catalog.connection import at_rest, catalog_files, connect
from woodcore.errors import WoodcoreError
from woodcore.files import replacing
from woodcore.jobs.status import LOG, last_written, run_folders
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

CONTENTS = "woodcore-backup.json"
_SMALL_FILES = ("*.json", "*.toml", "*.txt")


@dataclass(frozen=True)
class Backup:
    files: int
    faulty: list[str]
    """Originals that were already missing or damaged in the workspace."""


def back_up(workspace: Workspace, out: str | Path, progress: Progress = silent) -> Backup:
    """People wait only while the catalog is copied. Originals never change, so they follow it."""
    place = workspace.path_to_write(out)
    if not workspace.catalog.exists():
        raise WoodcoreError(f"There is no workspace at {workspace.root} to back up.")
    if place.exists() and not _is_backup(place):
        raise WoodcoreError(f"{place} is already there, and is no backup. Name a new file.")
    place.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(".partial", ".", place.parent) as scratch,
        replacing(place, private=True) as stream,
        zipfile.ZipFile(stream, "w") as archive,
    ):
        copy = Workspace(Path(scratch))
        with at_rest(workspace):
            small = [file for pattern in _SMALL_FILES for file in workspace.root.glob(pattern)]
            for file in (*catalog_files(workspace), *small):
                shutil.copyfile(file, copy.root / file.name)
        with connect(copy) as catalog:  # which also shows that it opens
            expected = integrity.originals(catalog)
        hashes = {}
        for name, content in _contents(workspace, copy, progress):
            with archive.open(name, "w", force_zip64=True) as entry:
                hashes[name] = _copied(content, entry)
        archive.writestr(CONTENTS, json.dumps({"format": migrations.FORMAT, "files": hashes}))
    faulty = [
        file for own, file in expected.items() if hashes.get(f"images/{own}") != Path(own).stem
    ]
    return Backup(len(hashes), faulty)


def _contents(
    workspace: Workspace, copy: Workspace, progress: Progress
) -> Iterator[tuple[str, IO[bytes]]]:
    small = [file for pattern in _SMALL_FILES for file in copy.root.glob(pattern)]
    for file in (*catalog_files(copy), *small):
        with file.open("rb") as content:
            yield file.name, content
    for folder in run_folders(workspace.runs):
        progress("Copying the runs", 0, 1)
        yield from _run_files(folder)
    originals = sorted(workspace.images.glob("*/[!.]*"))
    for done, file in enumerate(originals, 1):
        with file.open("rb") as content:
            yield file.relative_to(workspace.root).as_posix(), content
        progress("Copying the images", done, len(originals))


def _run_files(folder: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """All opened within one state of the run, since a worker may replace them at any time."""
    while folder.exists():
        with ExitStack() as stack:
            state = last_written(folder).state
            opened: dict[str, IO[bytes]] = {}
            try:
                for file in folder.glob("[!.]*"):
                    if file.is_file() and file.suffix != ".lock":
                        opened[file.name] = stack.enter_context(file.open("rb"))
            except FileNotFoundError:
                continue
            # The log grows in place, so it is cut where it stands now.
            if log := opened.get(LOG):
                opened[LOG] = io.BytesIO(log.read())
            if last_written(folder).state == state and folder.exists():
                yield from ((f"runs/{folder.name}/{name}", own) for name, own in opened.items())
                return


def restore(
    backup: str | Path, root: Path, progress: Progress = silent, *, replace: bool = False
) -> Path | None:
    """Nothing is touched until every file is verified. Returns where a replaced workspace went."""
    occupied = root.exists() and (root.is_file() or any(root.iterdir()))
    if occupied and not (
        replace and any((root / own).exists() for own in ("catalog.duckdb", "images"))
    ):
        raise WoodcoreError(
            f"{root} is not empty. Restore into a new folder with --workspace, or add --replace to "
            "set a workspace that is there aside."
        )
    unpacked = Workspace(root.with_name(f".{uuid.uuid4().hex}.partial"))
    aside = root.with_name(f"{root.name}-replaced-{datetime.now():%Y-%m-%d-%H%M%S}")
    try:
        _unpack(Path(backup).expanduser(), unpacked.root, progress)
        with connect(unpacked):
            pass
        if occupied:
            root.rename(aside)
        elif root.exists():
            root.rmdir()
        unpacked.root.rename(root)
    finally:
        shutil.rmtree(unpacked.root, ignore_errors=True)
    return aside if occupied else None


def _unpack(backup: Path, root: Path, progress: Progress) -> None:
    if not backup.is_file():
        raise WoodcoreError(f"There is no backup at {backup}. Check the spelling.")
    try:
        with zipfile.ZipFile(backup) as archive:
            contents = json.loads(archive.read(CONTENTS))
            migrations.refuse_newer(contents["format"])
            if "catalog.duckdb" not in contents["files"]:
                raise KeyError("catalog.duckdb")
            for done, (name, expected) in enumerate(contents["files"].items(), 1):
                if not (root / name).resolve().is_relative_to(root):
                    raise ValueError(f"{name} leads out of the workspace")
                private = PurePosixPath(name).suffix in (".json", ".toml") and "/" not in name
                with archive.open(name) as entry, replacing(root / name, private=private) as file:
                    if _copied(entry, file) != expected:
                        raise ValueError(f"{name} has changed")
                progress("Restoring", done, len(contents["files"]))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError) as error:
        raise WoodcoreError(
            f"{backup} is damaged, or is no backup of Woodcore's ({error}). Nothing was changed. "
            "Use another copy."
        ) from error


def _is_backup(place: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(place) as archive:
        return CONTENTS in archive.namelist()
    return False


def _copied(source: IO[bytes], target: IO[bytes]) -> str:
    """Returns the hash of what passed."""
    digest = hashlib.sha256()
    while piece := source.read(2**20):
        digest.update(piece)
        target.write(piece)
    return digest.hexdigest()
