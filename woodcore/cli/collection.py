"""`import` and `list`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from woodcore.cli.output import open_workspace, progress_bars, show, table
from woodcore.collection.browsing import list_images
from woodcore.collection.importing import save_import
from woodcore.collection.planning import ImportOptions, ImportPlan, examine_source, plan_import
from woodcore.collection.sheets import open_sheet
from woodcore.collection.sources import open_path
from woodcore.collection.specimens import SplitCutsSpecimens
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import FILTERS, FOLDER_ROLES
from woodcore.wording import counted


def import_images(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    options = _options(arguments)
    sheet = open_sheet(arguments.sheet) if arguments.sheet else None
    source = open_path(
        arguments.path, [workspace.root, *([Path(arguments.sheet)] if sheet else [])]
    )
    with progress_bars() as progress:
        try:
            plan = plan_import(workspace, examine_source(source, progress), sheet, options)
        except SplitCutsSpecimens as error:
            raise WoodcoreError(f"{error} For that, add --deal-afresh.") from error
        if not arguments.dry_run:
            save_import(workspace, plan, progress)
    document = {
        "imported": plan.new_images,
        "duplicates": len(plan.arrivals) - plan.new_images,
        "skipped": [vars(skipped) for skipped in plan.skipped],
        "dry_run": arguments.dry_run,
        "layouts": plan.layouts,
        "taxa": plan.taxa(),
        "spellings": plan.spellings,
        "notes": plan.notes,
    }
    show(arguments, document, _import_lines(plan, arguments.dry_run))


def list_collection(arguments: Namespace) -> None:
    filters = {name: getattr(arguments, name) for name in FILTERS}
    images = list_images(open_workspace(arguments), filters)
    columns = ("file", "taxon", "specimen", "split", "width", "height")
    shown = (image | {"specimen": None} if image["provisional"] else image for image in images)
    show(arguments, images, table(columns, ([row[name] for name in columns] for row in shown)))


def _options(arguments: Namespace) -> ImportOptions:
    folders = arguments.folders.strip("/").split("/") if arguments.folders else []
    if unknown := [role for role in folders if role not in FOLDER_ROLES]:
        raise WoodcoreError(f"--folders has '{unknown[0]}'. Use {', '.join(FOLDER_ROLES)}.")
    return ImportOptions(
        source=arguments.source,
        plane=arguments.plane,
        kind=arguments.kind,
        um_per_px=arguments.um_per_px,
        species=arguments.species,
        folders=folders,
        renames=dict(arguments.rename),
        deal_afresh=arguments.deal_afresh,
    )


def _import_lines(plan: ImportPlan, dry_run: bool) -> Iterator[str]:
    columns = ("taxon", "family", "images", "specimens", "written_as")
    yield from table(columns, ([row[name] for name in columns] for row in plan.taxa()))
    yield f"\n{plan.summary()}"
    yield from (f"Skipped {skipped.file}: {skipped.reason}." for skipped in plan.skipped)
    yield from plan.notes
    for old, new in plan.spellings.items():
        yield f"Did you mean {new}? If so, import with {shlex.join(['--rename', old, new])}"
    yield f"{'Would import' if dry_run else 'Imported'} {counted(plan.new_images, 'image')}."
