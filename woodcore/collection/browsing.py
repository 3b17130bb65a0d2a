"""Looking through the collection, and correcting a family while doing so."""

from dataclasses import dataclass, replace

from woodcore.catalog import entries, images, imports
from woodcore.catalog.connection import Row, connect
from woodcore.catalog.images import Filters, Holdings
from woodcore.catalog.memory import until_changed
from woodcore.collection.names import family_name
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

PAGE_SIZE = 24


@dataclass(frozen=True)
class CollectionView:
    holdings: Holdings
    pages: int
    images: list[Row]
    taxa: list[Row]
    choices: dict[str, list[str]]
    disputes: list[Row]
    fields: list[str]


def browse(workspace: Workspace, filters: Filters, page: int = 1) -> CollectionView:
    """One page of the images that pass `filters`. Past the end, the last page."""
    view = _summary(workspace, filters)
    with connect(workspace) as catalog:
        start = (min(page, view.pages) - 1) * PAGE_SIZE
        return replace(view, images=images.find(catalog, filters, PAGE_SIZE, start))


@until_changed(16)
def _summary(workspace: Workspace, filters: Filters) -> CollectionView:
    with connect(workspace) as catalog:
        held = images.holdings(catalog, filters)
        return CollectionView(
            held,
            max(1, -(-held.images // PAGE_SIZE)),
            [],
            images.counts_per_taxon(catalog, filters),
            images.filter_choices(catalog, filters),
            images.disputes(catalog) if held.disputed else [],
            imports.field_names(catalog),
        )


@until_changed(2)
def overview(workspace: Workspace) -> tuple[Holdings, list[Row]]:
    """What the collection holds, in all and per taxon."""
    with connect(workspace) as catalog:
        return images.holdings(catalog), images.counts_per_taxon(catalog)


def is_empty(workspace: Workspace) -> bool:
    with connect(workspace) as catalog:
        return not images.any_held(catalog)


@until_changed(2)
def names_to_choose_from(workspace: Workspace) -> dict[str, list[str]]:
    """The values that each filter can take."""
    with connect(workspace) as catalog:
        return images.filter_choices(catalog, {})


@until_changed(8)
def values_of_field(workspace: Workspace, name: str) -> list[str]:
    with connect(workspace) as catalog:
        return imports.field_values(catalog, name)


def list_images(workspace: Workspace, filters: Filters | None = None) -> list[Row]:
    with connect(workspace) as catalog:
        return images.find(catalog, filters)


def images_with_fields(workspace: Workspace, filters: Filters) -> list[Row]:
    with connect(workspace) as catalog:
        found = images.find(catalog, filters)
        fields = imports.fields_of(catalog, (image["hash"] for image in found))
    return [image | {"fields": fields[image["hash"]]} for image in found]


def set_family(workspace: Workspace, name: str, family: str) -> None:
    """Put a genus, or a wood known by a common name, in a family."""
    workspace.require("curate")
    if not family.strip():
        raise WoodcoreError(f"Type the family of {name}, or 'unknown'.")
    with connect(workspace, write=True) as catalog:
        entries.assign_families(catalog, {name: family_name(family)})
