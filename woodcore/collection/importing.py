"""Saving a planned import into the workspace."""

from functools import partial

from woodcore.catalog import entries, specimens
from woodcore.catalog.connection import connect
from woodcore.collection.arrivals import Arrival, content_hash
from woodcore.collection.planning import ImportPlan
from woodcore.curation.regrouping import follow_new_numbers
from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.files import write_atomically
from woodcore.progress import Progress, in_parallel, silent
from woodcore.workspace import Workspace

DEMO_TAKES_NO_IMAGES = "This is the synthetic demo, and real images are never mixed into it."


def save_import(
    workspace: Workspace, plan: ImportPlan, progress: Progress = silent, *, synthetic: bool = False
) -> None:
    """Copy the originals, then record them all at once. If stopped, it can be run again."""
    if workspace.synthetic and not synthetic:
        raise WoodcoreError(f"{DEMO_TAKES_NO_IMAGES} Import into a workspace of your own.")
    with connect(workspace, write=True):
        pass  # the catalog comes first: it is what marks the folder as a workspace
    distinct = list({arrival.hash: arrival for arrival in plan.arrivals}.values())
    in_parallel(partial(store_original, workspace), distinct, "Saving the images", progress)
    rows = [arrival.as_row() for arrival in plan.arrivals]
    with connect(workspace, write=True) as catalog:
        for specimen, taxon in plan.redetermined.items():
            entries.determine(catalog, specimen, taxon.name, taxon.genus, taxon.genus_only)
        curated = specimens.provisional_with_facts(catalog)
        entries.add_images(catalog, rows, deal_afresh=plan.deal_afresh)
        follow_new_numbers(catalog, curated)
        entries.assign_families(catalog, plan.given_families)


def store_original(workspace: Workspace, arrival: Arrival) -> None:
    original = workspace.images / arrival.stored
    if original.exists() and content_hash(original.read_bytes()) == arrival.hash:
        return
    try:
        content = arrival.file.read()
    except UnreadableFile:
        content = b""
    if content_hash(content) != arrival.hash:
        raise WoodcoreError(
            f"{arrival.file.path} has changed or gone since it was checked. Nothing was added to "
            "the collection. Start the import again."
        )
    write_atomically(original, content)
