"""Saving a planned import into the workspace, and taking one back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from woodcore.catalog import decisions, images, imports, specimens
from woodcore.catalog.connection import Row, connect
from woodcore.collection.arrivals import Arrival, content_hash
from woodcore.collection.planning import ImportPlan
from woodcore.collection.reader import pages_in
from woodcore.curation.deciding import Draft, reverse
from woodcore.curation.regrouping import follow_new_numbers
from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.files import write_atomically
from woodcore.learning.originals import fault_of
from woodcore.progress import Progress, in_parallel, silent
from woodcore.wording import counted
from woodcore.workspace import Workspace

DEMO_TAKES_NO_IMAGES = "This is the synthetic demo, and real images are never mixed into it."


def save_import(workspace: Workspace, plan: ImportPlan, progress: Progress = silent) -> None:
    """Copy the originals, then record them all at once. If stopped, it can be run again."""
    workspace.require("curate")
    if workspace.synthetic and not plan.synthetic:
        raise WoodcoreError(f"{DEMO_TAKES_NO_IMAGES} Import into a workspace of your own.")
    if plan.synthetic:
        workspace.mark_synthetic()
    with connect(workspace, write=True):
        pass  # the catalog comes first: it is what marks the folder as a workspace
    store_originals(workspace, plan.arrivals, progress)
    rows = [arrival.as_row() for arrival in plan.arrivals]
    with connect(workspace, write=True) as catalog:
        draft, curated = Draft(catalog), specimens.provisional_with_facts(catalog)
        new, added = imports.add_images(catalog, rows, draft.decision, deal_afresh=plan.deal_afresh)
        follow_new_numbers(draft, curated)
        changed = _say_the_rest(draft, plan)
        if added or changed:
            draft.say("import", plan.name, new)
            draft.summary = f"Imported {plan.name}: {counted(new, 'new image')}."
            draft.record()


def _say_the_rest(draft: Draft, plan: ImportPlan) -> bool:
    """Returns whether any of it is news."""
    catalog, changed = draft.catalog, bool(plan.redetermined)
    for specimen, taxon in plan.redetermined.items():
        draft.say("determination", specimen, vars(taxon))
    known = images.families(catalog)
    for name, family in plan.given_families.items():
        draft.say("family", name, family)
        changed |= known.get(name) != family
    given: dict[str, dict[str, str]] = defaultdict(dict)
    for arrival in plan.arrivals:
        if arrival.fields:
            given[arrival.hash] |= arrival.fields
    earlier = decisions.present(catalog, "fields", given)
    for image, fields in given.items():
        before = earlier[image].get("", {})
        draft.say("fields", image, before | fields)
        changed |= before != before | fields
    for kind in {fact.kind for fact in plan.restored}:
        present = decisions.present(catalog, kind)
        for fact in plan.restored:
            if fact.kind == kind and fact.key not in present[fact.subject]:
                draft.say(*fact)
    return changed


def store_originals(
    workspace: Workspace, arrivals: Iterable[Arrival], progress: Progress = silent
) -> None:
    by_file = defaultdict(list)
    for arrival in {arrival.hash: arrival for arrival in arrivals}.values():
        by_file[arrival.file].append(arrival)
    in_parallel(
        partial(_store, workspace),
        list(by_file.values()),
        "Saving the images",
        progress,
        gives_way=True,
    )


def _store(workspace: Workspace, pages: Sequence[Arrival]) -> None:
    places = {page.hash: workspace.images / page.stored for page in pages}
    wanted = {image: place for image, place in places.items() if fault_of(place)}
    with suppress(UnreadableFile):
        for content in pages_in(pages[0].file.read()) if wanted else ():
            if place := wanted.pop(content_hash(content), None):
                write_atomically(place, content)
    if wanted:
        raise WoodcoreError(
            f"{pages[0].file.path} has changed or gone since it was checked. Nothing was added to "
            "the collection. Start the import again."
        )


def past_imports(workspace: Workspace) -> list[Row]:
    """Newest first."""
    with connect(workspace) as catalog:
        return imports.list_imports(catalog)


def undo_import(workspace: Workspace, number: int, *, undone: bool = True) -> int:
    """Returns how many images the collection has gained or lost.

    Their originals are kept, for the runs that used them and so that it can be put back.
    """
    workspace.require("curate")
    with connect(workspace) as catalog:
        found = [own for own in imports.list_imports(catalog) if own["number"] == number]
        if not found:
            raise WoodcoreError(f"There is no import {number}. `woodcore imports` lists them.")
        before = images.holdings(catalog).images
        reverse(catalog, found[0]["decision"], undone, None)
        return abs(images.holdings(catalog).images - before)
