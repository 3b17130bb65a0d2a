"""The part of the collection that an export is of."""

from collections.abc import Collection
from dataclasses import dataclass

from woodcore.catalog import decisions, images, imports
from woodcore.catalog.connection import Row, connect
from woodcore.catalog.images import Filters
from woodcore.errors import WoodcoreError
from woodcore.exports.places import Places
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Selection:
    workspace: Workspace
    images: list[Row]
    fields: dict[str, dict[str, str]]
    """By image."""
    places: Places
    whole: bool

    @classmethod
    def of(cls, workspace: Workspace, filters: Filters | None = None) -> Selection:
        whole = all(value is None for value in (filters or {}).values())
        with connect(workspace) as catalog:
            found = images.find(catalog, filters)
            fields = imports.fields_of(catalog, (image["hash"] for image in found))
            taxa = (row["taxon"] for row in images.counts_per_taxon(catalog) if row["taxon"])
            places = Places(taxa)
        if not found:
            why = "The collection is empty" if whole else "No image passes that filter"
            raise WoodcoreError(f"{why}, so there is nothing to export.")
        return cls(workspace, found, fields, places, whole)

    def facts(self, kind: str, subjects: Collection[str] | None = None) -> dict[str, Row]:
        """By default about its images."""
        about = [image["hash"] for image in self.images] if subjects is None else subjects
        with connect(self.workspace) as catalog:
            return decisions.present(catalog, kind, about)
