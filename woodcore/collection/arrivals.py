"""An image on its way into the collection."""

import hashlib
from dataclasses import dataclass

from woodcore.catalog.connection import Row
from woodcore.collection.names import Taxon
from woodcore.collection.reader import ImageFacts, inspect_image
from woodcore.collection.sheets import SHEET_SUFFIXES
from woodcore.collection.sources import SourceFile
from woodcore.errors import UnreadableFile


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass
class Arrival:
    file: SourceFile
    hash: str
    facts: ImageFacts
    source: str = ""
    plane: str = ""
    kind: str = ""
    um_per_px: float | None = None
    written_name: str | None = None
    taxon: Taxon | None = None
    collection: str | None = None
    number: str | None = None
    specimen: str = ""
    split: str | None = None

    @property
    def stored(self) -> str:
        return f"{self.hash[:2]}/{self.hash}.{self.facts.suffix}"

    @property
    def accession(self) -> str:
        """Empty without a number."""
        return " ".join(filter(None, (self.collection, self.number))) if self.number else ""

    def as_row(self) -> Row:
        return {
            "hash": self.hash,
            "file": self.file.path,
            "stored": self.stored,
            "width": self.facts.width,
            "height": self.facts.height,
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


def examine(file: SourceFile) -> Arrival | Skipped:
    """Read a file to its end, so that a preview can promise what saving will do."""
    try:
        content = file.read()
        return Arrival(file, content_hash(content), inspect_image(content))
    except UnreadableFile as error:
        if file.path.lower().endswith(SHEET_SUFFIXES):
            return Skipped(
                file.path, "it is not an image: if it holds labels, give it as the sheet"
            )
        return Skipped(file.path, str(error))
