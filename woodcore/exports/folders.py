"""Images in class folders, with all that an import needs to make the same collection again."""

import io
import json
import shutil
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from threading import Lock

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.catalog.decisions import Fact
from woodcore.collection import restoring
from woodcore.collection.reader import read_image
from woodcore.collection.restoring import ExportedImage, Filing
from woodcore.errors import WoodcoreError
from woodcore.exports.coco import as_coco
from woodcore.exports.records import label_table
from woodcore.exports.selection import Selection
from woodcore.files import replacing
from woodcore.learning.originals import Original, from_original
from woodcore.progress import Progress, in_parallel
from woodcore.reports.spreadsheets import frame_as

Put = Callable[[str, bytes], object]


def write_images(selection: Selection, out: Path, progress: Progress) -> None:
    """`out` is a zip or a new folder. It appears only once it is whole."""
    with connect(selection.workspace) as catalog:
        rivals = {dispute["hash"]: dispute["filings"] for dispute in images.disputes(catalog)}
    with _zip(out) if out.suffix.lower() == ".zip" else _folder(out) as put:
        write = partial(_write_image, selection, put)
        written = in_parallel(write, selection.images, "Writing the images", progress)
        exported = {
            image["hash"]: ExportedImage(*places, image["page"], _filings(image, rivals))
            for image, places in zip(selection.images, written, strict=True)
        }
        paths = {image: own.path for image, own in exported.items()}
        record = {
            "format": restoring.FORMAT,
            "synthetic": selection.workspace.synthetic,
            "images": {image: asdict(own) for image, own in exported.items()},
            "facts": [fact._asdict() for fact in _facts(selection)],
        }
        put(restoring.SHEET, frame_as(label_table(selection, paths), ".csv"))
        put(restoring.REGIONS, as_coco(selection, lambda image: paths[image["hash"]])[0])
        put(restoring.RECORD, json.dumps(record).encode())


def path_in_export(selection: Selection, image: Row) -> str:
    place = partial(selection.places.of, image)
    return from_original(place, selection.workspace.images, Original.of(image))[0]


def _write_image(selection: Selection, put: Put, image: Row) -> tuple[str, str | None]:
    def write(content: bytes) -> tuple[str, str | None]:
        path, original = selection.places.of(image, content)
        if original:
            put(original, content)
        put(path, _plain_copy(content, path) if original else content)
        return path, original

    return from_original(write, selection.workspace.images, Original.of(image))


def _plain_copy(content: bytes, path: str) -> bytes:
    picture, stream = read_image(content), io.BytesIO()
    picture.info.clear()
    if path.endswith(".jpg"):
        picture.save(stream, "JPEG", quality=95, subsampling=0)
    else:
        picture.save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def _filings(image: Row, rivals: dict[str, list[Row]]) -> list[Filing]:
    others = [own for own in rivals.get(image["hash"], []) if own["taxon"] != image["taxon"]]
    keys = ("file", "written_name", "specimen", "owner", "number", "taxon", "genus", "genus_only")
    return [Filing(*(own[key] for key in keys)) for own in (image, *others)]


def _facts(selection: Selection) -> Iterator[Fact]:
    for kinds, keys in (
        (restoring.OF_IMAGES, ["hash"]),
        (restoring.OF_SPECIMENS, ["specimen"]),
        (restoring.OF_TAXA, ["taxon", "genus"]),
    ):
        subjects = {image[key] for image in selection.images for key in keys if image[key]}
        for kind in kinds:
            for subject, own in selection.facts(kind, subjects).items():
                yield from (Fact(kind, subject, value, key) for key, value in own.items())


@contextmanager
def _zip(out: Path) -> Iterator[Put]:
    lock = Lock()
    with replacing(out) as stream, zipfile.ZipFile(stream, "w") as archive:

        def put(path: str, content: bytes) -> None:
            with lock:
                archive.writestr(path, content)

        yield put


@contextmanager
def _folder(out: Path) -> Iterator[Put]:
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise WoodcoreError(f"{out} is already there and not empty. Name a new folder, or a zip.")
    unfinished = out.absolute().with_name(f".{uuid.uuid4().hex}.partial")

    def put(path: str, content: bytes) -> None:
        (unfinished / path).parent.mkdir(parents=True, exist_ok=True)
        (unfinished / path).write_bytes(content)

    try:
        yield put
        if out.exists():
            out.rmdir()
        unfinished.rename(out)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
