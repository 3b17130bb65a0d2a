"""An image on its way into the collection."""

import hashlib
from dataclasses import dataclass, field

from woodcore.catalog.connection import Row
from woodcore.collection.names import Taxon, accession_of
from woodcore.collection.reader import ImageFacts, inspect_image, pages_in, scale_in
from woodcore.collection.sources import SourceFile
from woodcore.collection.tables import SHEET_SUFFIXES
from woodcore.errors import UnreadableFile


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(slots=True)
class Arrival:
    file: SourceFile
    hash: str
    facts: ImageFacts
    um_per_px: float | None = None
    page: int | None = None
    """From 1, where its file holds several."""
    file_hash: str | None = None
    """Of the whole file, where that holds several pages."""
    source: str = ""
    plane: str = ""
    kind: str = ""
    written_name: str | None = None
    taxon: Taxon | None = None
    collection: str | None = None
    number: str | None = None
    specimen: str = ""
    split: str | None = None
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def stored(self) -> str:
        return f"{self.hash[:2]}/{self.hash}.{self.facts.suffix}"

    @property
    def accession(self) -> str:
        return accession_of(self.collection, self.number)

    def as_row(self) -> Row:
        return {
            "hash": self.hash,
            "file": self.file.path,
            "stored": self.stored,
            "width": self.facts.width,
            "height": self.facts.height,
            "page": self.page,
            "taken": self.facts.taken,
            "source": self.source,
            "plane": self.plane,
            "kind": self.kind,
            "um_per_px": self.um_per_px,
            "written_name": self.written_name,
            "taxon": self.taxon.name if self.taxon else None,
            "genus": self.taxon.genus if self.taxon else None,
            "genus_only": bool(self.taxon and self.taxon.genus_only),
            "collection": self.collection,
            "number": self.number,
            "specimen": self.specimen,
            "split": self.split,
        }


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def examine(file: SourceFile) -> list[Arrival] | Skipped:
    """Read a file to its end, so that a preview can promise what saving will do."""
    try:
        content = file.read()
        pages = [
            Arrival(file, content_hash(page), inspect_image(page), scale_in(page))
            for page in pages_in(content)
        ]
    except UnreadableFile as error:
        if file.path.lower().endswith(SHEET_SUFFIXES):
            return Skipped(
                file.path, "it is not an image: if it holds labels, give it as the sheet"
            )
        return Skipped(file.path, str(error))
    if len(pages) > 1:
        whole = content_hash(content)
        for number, page in enumerate(pages, 1):
            page.page, page.file_hash = number, whole
    return pages
