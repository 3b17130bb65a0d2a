"""Folders, zips and uploads, each as the same list of files. Nothing here writes."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath

from woodcore.collection.reader import inspect_image, pages_in
from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.workspace import Workspace

MAX_FILE_BYTES = 2 * 2**30
MAX_ZIP_ENTRIES = 1_000_000
MAX_ZIP_BYTES = 500 * 2**30
MAX_PACKING = 200
"""No photograph packs this many times smaller."""
_PACKING_CHECKED_FROM = 64 * 2**20
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin"}


@dataclass(frozen=True)
class SourceFile:
    path: str
    """Within its source, with forward slashes."""
    read: Callable[[], bytes]
    """Raises UnreadableFile."""


@dataclass(frozen=True)
class Source:
    name: str
    files: list[SourceFile]


def open_path(path: str | Path, skip: Iterable[Path] = (), bounds: Path | None = None) -> Source:
    """A folder, a zip or a file, but for what is in `skip` and links out of `bounds`."""
    place = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (a link keeps its name)
    if place.is_dir():
        files = _walk(place, "", frozenset(other.resolve() for other in skip), bounds)
        return _source(place.name, files)
    if not place.exists():
        raise WoodcoreError(f"There is no folder or file at {place}. Check the spelling.")
    if place.suffix.lower() == ".zip":
        return _source(place.stem, _unzip(place, place.name))
    return _source(place.parent.name, [file_on_disk(place, place.name)])


def open_uploads(uploads: Iterable[tuple[str, bytes]]) -> Source:
    """Files from a browser, by name and content. Zips among them are opened."""
    files: list[SourceFile] = []
    for name, content in uploads:
        if name.lower().endswith(".zip"):
            files += _unzip(BytesIO(content), name)
        else:
            files.append(SourceFile(name, partial(bytes, content)))
    return _source("Uploads", files)


def open_for(workspace: Workspace, path: str | Path, skip: Iterable[Path] = ()) -> Source:
    """A path that a person has named, if they may."""
    return open_path(path, [workspace.root, *skip], workspace.bounds_of(path))


def files_at(workspace: Workspace, paths: Sequence[str]) -> list[SourceFile]:
    """In images, folders and zips, each under the path by which it was given."""
    files = []
    for given in paths:
        place, bounds = Path(given).expanduser(), workspace.bounds_of(given)
        if place.is_file() and place.suffix.lower() != ".zip":
            files.append(file_on_disk(place, given))
            continue
        for file in open_path(place, (), bounds).files:
            files.append(replace(file, path=os.path.join(given, file.path)))  # noqa: PTH118 (keeps ./)
    if not files:
        raise WoodcoreError(f"There are no files in {', '.join(paths) or 'what was given'}.")
    return files


def read_picture(given: str) -> bytes:
    """The one image at a path."""
    place = Path(given).expanduser()
    if not place.is_file():
        raise WoodcoreError(f"There is no file at {place}. Give the path of one image.")
    try:
        inspect_image(content := file_on_disk(place, given).read())
    except UnreadableFile as error:
        raise WoodcoreError(f"{given} cannot be read: {error}.") from error
    return content


def file_on_disk(place: Path, shown_as: str) -> SourceFile:
    return SourceFile(_printable(shown_as), partial(_read_from_disk, place))


def page_of(file: SourceFile, index: int) -> SourceFile:
    """One page of a TIFF that has several."""
    return SourceFile(file.path, lambda: next(islice(pages_in(file.read()), index, None)))


def _source(name: str, files: Iterable[SourceFile]) -> Source:
    wanted = (file for file in files if not any(map(_is_clutter, PurePosixPath(file.path).parts)))
    return Source(_printable(name), sorted(wanted, key=lambda file: file.path))


def _is_clutter(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _CLUTTER


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _walk(
    folder: Path, prefix: str, skip: frozenset[Path], bounds: Path | None
) -> Iterator[SourceFile]:
    real = folder.resolve()
    if real in skip:  # it holds the folders above too, so a link cannot make a loop
        return
    try:
        entries = [entry for entry in os.scandir(folder) if not _is_clutter(entry.name)]
    except OSError as error:
        yield SourceFile(prefix or folder.name, partial(_refuse, _system_reason(error)))
        return
    for entry in entries:
        if bounds and entry.is_symlink() and not Path(entry).resolve().is_relative_to(bounds):
            reason = "it is a link that leads out of the allowed folder"
            yield SourceFile(_printable(prefix + entry.name), partial(_refuse, reason))
        elif entry.is_dir():
            yield from _walk(Path(entry), f"{prefix}{entry.name}/", skip | {real}, bounds)
        elif real / entry.name not in skip:
            yield file_on_disk(Path(entry), prefix + entry.name)


def _read_from_disk(place: Path) -> bytes:
    try:
        _check_size(place.stat().st_size)
        return place.read_bytes() if place.is_file() else _refuse("it is not an ordinary file")
    except OSError as error:
        raise UnreadableFile(_system_reason(error)) from error


def _unzip(zipped: Path | BytesIO, name: str) -> list[SourceFile]:
    try:
        archive = zipfile.ZipFile(zipped)
    except zipfile.BadZipFile as error:
        raise WoodcoreError(f"{name} is damaged, or is not a zip. Make the zip again.") from error
    entries = archive.infolist()
    # An entry that is too large by itself is refused by itself.
    admitted = [entry for entry in entries if not _too_large(entry)]
    unpacked = sum(entry.file_size for entry in admitted)
    packed = sum(entry.compress_size for entry in admitted)
    swollen = unpacked > max(MAX_FILE_BYTES, MAX_PACKING * packed)
    if len(entries) > MAX_ZIP_ENTRIES or unpacked > MAX_ZIP_BYTES or swollen:
        raise WoodcoreError(
            f"{name} is past the limits for a zip: {MAX_ZIP_ENTRIES:,} files, "
            f"{MAX_ZIP_BYTES // 2**30} GB unpacked, or {MAX_PACKING} times its own size. If you "
            "trust it, unzip it and import the folder."
        )
    paths = ((_entry_path(entry), entry) for entry in entries)
    return [
        SourceFile(path, partial(_read_from_zip, archive, entry, path))
        for path, entry in paths
        if not path.endswith("/")
    ]


def _too_large(entry: zipfile.ZipInfo) -> bool:
    most = max(_PACKING_CHECKED_FROM, MAX_PACKING * entry.compress_size)
    return entry.file_size > min(most, MAX_FILE_BYTES)


def _entry_path(entry: zipfile.ZipInfo) -> str:
    path = entry.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes UTF-8 names without marking them so
        return path.encode("cp437").decode()
    return path


def _read_from_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: str) -> bytes:
    if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
        _refuse("its path leads out of the zip")
    if entry.flag_bits & 1:
        _refuse("it is locked with a password: unzip it first")
    _check_size(entry.file_size)
    if _too_large(entry):
        _refuse(f"it unpacks to over {MAX_PACKING} times its size: if you trust it, unzip it first")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError) as error:
        raise UnreadableFile("it could not be unpacked: unzip it first") from error


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        _refuse(f"it is larger than {MAX_FILE_BYTES // 2**30} GB")


def _system_reason(error: OSError) -> str:
    return f"it could not be opened ({error.strerror})"


def _refuse(reason: str) -> bytes:
    raise UnreadableFile(reason)
