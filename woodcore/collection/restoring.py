"""Importing one of Woodcore's own exports, with all that its sheet cannot hold."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from woodcore.catalog.connection import Row
from woodcore.catalog.decisions import Fact
from woodcore.collection.arrivals import Arrival
from woodcore.collection.names import Taxon
from woodcore.collection.sheets import Sheet, read_sheet
from woodcore.collection.sources import Source, SourceFile
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import MARKS

FORMAT = 1
RECORD, SHEET, REGIONS = "woodcore.json", "labels.csv", "regions.json"


def _having(*keys: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and value.keys() >= set(keys)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


# Each kind of fact that travels, with what its value must look like.
OF_IMAGES: dict[str, Callable[[Any], bool]] = {
    "mark": lambda value: value in list(MARKS),
    "note": _is_text,
    "region": _having("label", "shape", "points"),
    "layer": lambda value: isinstance(value, dict | int | float),
    "finding": _having("accepted", "taxon"),
}
OF_SPECIMENS: dict[str, Callable[[Any], bool]] = {
    "excluded": lambda value: value is True,
    "flag": _having("reason", "text", "state"),
    "comment": _having("flag", "text"),
    "feature": _is_text,
}
OF_TAXA: dict[str, Callable[[Any], bool]] = {"profile": _is_text, "alias": _is_text}


@dataclass(frozen=True)
class Filing:
    file: str
    written_name: str | None
    specimen: str
    collection: str | None
    number: str | None
    taxon: str | None
    genus: str | None
    genus_only: bool

    @property
    def wood(self) -> Taxon | None:
        return Taxon.of(vars(self))


@dataclass(frozen=True)
class ExportedImage:
    path: str
    original: str | None
    """Where `path` is a copy that other programs can read."""
    page: int | None
    filings: list[Filing]
    """More than one if it was filed under rival names."""


@dataclass(frozen=True)
class Export:
    images: dict[str, ExportedImage]
    """By hash."""
    facts: list[Fact]
    synthetic: bool
    sheet: Sheet | None = None

    def taxa(self) -> dict[str, Taxon | None]:
        filings = (filing for image in self.images.values() for filing in image.filings)
        return {filing.taxon: filing.wood for filing in filings if filing.taxon}

    def restore(self, arrivals: list[Arrival], known: Sequence[Row]) -> list[Fact]:
        """Give each arrival its old file name and specimen. Returns the facts about them."""
        held, subjects = {row["specimen"] for row in known}, {}
        for arrival in list(arrivals):
            if not (image := self.images.get(arrival.hash)):
                continue
            first, *rivals = image.filings
            arrival.file, arrival.page = replace(arrival.file, path=first.file), image.page
            subjects[arrival.hash] = arrival.hash
            unchanged = (first.wood, first.collection, first.number)
            if (arrival.taxon, arrival.collection, arrival.number) != unchanged:
                continue  # its row of the sheet was edited
            arrival.written_name = first.written_name
            if not held & {arrival.specimen, first.specimen}:
                arrival.specimen = first.specimen
            subjects |= {first.specimen: arrival.specimen}
            arrivals += [_refiled(arrival, rival) for rival in rivals]
        return [
            fact._replace(subject=subjects.get(fact.subject, fact.subject))
            for fact in self.facts
            if fact.subject in subjects or fact.kind in OF_TAXA
        ]


def unwrap(source: Source) -> tuple[Source, Export | None]:
    """An export's images, as their originals, without the files that describe them."""
    records = [file for file in source.files if file.path.rpartition("/")[2] == RECORD]
    if not records:
        return source, None
    if len(records) > 1:
        raise WoodcoreError(f"{source.name} holds several exports. Import them one at a time.")
    top = records[0].path.removesuffix(RECORD)
    files = {file.path: file for file in source.files}
    export = _read_record(files.pop(top + RECORD))
    files.pop(top + REGIONS, None)
    sheet = files.pop(top + SHEET, None)
    for image in export.images.values():
        original = files.pop(top + image.original, None) if image.original else None
        if original and top + image.path in files:
            files[top + image.path] = replace(original, path=top + image.path)
    export = replace(export, sheet=read_sheet(SHEET, sheet.read()) if sheet else None)
    return Source(source.name, list(files.values())), export


def _read_record(file: SourceFile) -> Export:
    try:
        record = json.loads(file.read())
        if record["format"] > FORMAT:
            raise WoodcoreError("A newer Woodcore made this export. Upgrade to import it.")
        images = {
            image: ExportedImage(**own | {"filings": [Filing(**one) for one in own["filings"]]})
            for image, own in record["images"].items()
        }
        facts = [Fact(**fact) for fact in record["facts"]]
        checks = OF_IMAGES | OF_SPECIMENS | OF_TAXA
        if not all(checks[fact.kind](fact.value) for fact in facts):
            raise ValueError("a fact has the wrong form")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise WoodcoreError(
            f"{file.path} is damaged. Export again, or import the folder of images by itself."
        ) from error
    return Export(images, facts, bool(record.get("synthetic")))


def _refiled(arrival: Arrival, filing: Filing) -> Arrival:
    return replace(
        arrival,
        file=replace(arrival.file, path=filing.file),
        written_name=filing.written_name,
        taxon=filing.wood,
        specimen=filing.specimen,
        collection=filing.collection,
        number=filing.number,
    )
