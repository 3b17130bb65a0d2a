"""`import`, `imports` and `update`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator, Mapping

from woodcore.api import Lab, NamePattern, open_sheet
from woodcore.cli.output import open_workspace, show, table
from woodcore.collection.importing import past_imports
from woodcore.collection.planning import ImportPlan
from woodcore.collection.sheets import Sheet
from woodcore.collection.specimens import SplitCutsSpecimens
from woodcore.collection.updating import Change
from woodcore.errors import WoodcoreError
from woodcore.wording import counted, moment

_MOST_CHANGES_LISTED = 200


def import_images(arguments: Namespace) -> None:
    if bool(arguments.example) != bool(arguments.part):
        raise WoodcoreError("--example and --part go together: one file's name, and its parts.")
    if not arguments.sheet and (arguments.column or arguments.encoding or arguments.match):
        raise WoodcoreError("--column, --encoding and --match are about a sheet. Add --sheet.")
    try:
        plan = (
            Lab(open_workspace(arguments))
            .import_images(
                arguments.path,
                _sheet(arguments) if arguments.sheet else None,
                dry_run=arguments.dry_run,
                source=arguments.source,
                plane=arguments.plane,
                kind=arguments.kind,
                um_per_px=arguments.um_per_px,
                species=arguments.species,
                folders=arguments.folders.strip("/").split("/") if arguments.folders else [],
                renames=dict(arguments.rename),
                deal_afresh=arguments.deal_afresh,
                pattern=arguments.example
                and NamePattern.quoted(arguments.example, dict(arguments.part)),
                matches=dict(arguments.match),
            )
            .plan
        )
    except SplitCutsSpecimens as error:
        raise WoodcoreError(f"{error} For that, add --deal-afresh.") from error
    document = {
        "imported": plan.new_images,
        "duplicates": len(plan.arrivals) - plan.new_images,
        "skipped": [vars(skipped) for skipped in plan.skipped],
        "dry_run": arguments.dry_run,
        "layouts": plan.layouts,
        "columns": plan.columns,
        "taxa": plan.taxa(),
        "spellings": plan.spellings,
        "slips": plan.slips,
        "notes": plan.notes,
    }
    show(arguments, document, _import_lines(plan, arguments.dry_run))


def imports(arguments: Namespace) -> None:
    lab, lines = Lab(open_workspace(arguments)), []
    if arguments.undo is not None:
        lines.append(f"{counted(lab.undo_import(arguments.undo), 'image')} left the collection.")
    if arguments.put_back is not None:
        back = lab.undo_import(arguments.put_back, put_back=True)
        lines.append(f"{counted(back, 'image')} came back.")
    every = past_imports(lab.workspace)
    rows = (
        (
            own["number"],
            moment(own["made"]),
            own["person"],
            own["summary"],
            "undone" * own["undone"],
        )
        for own in every
    )
    show(arguments, every, [*table(("number", "when", "who", "", ""), rows), *lines])


def update(arguments: Namespace) -> None:
    lab, dry_run = Lab(open_workspace(arguments)), arguments.dry_run
    plan = lab.update(_sheet(arguments), dry_run=dry_run, matches=dict(arguments.match)).plan
    document = {
        "changes": [change._asdict() for change in plan.changes],
        "dry_run": dry_run,
        "slips": plan.slips,
        "notes": plan.notes,
    }
    lines = [
        *(table(Change._fields, plan.changes[:_MOST_CHANGES_LISTED]) if plan.changes else ()),
        *["--json lists the rest."] * (len(plan.changes) > _MOST_CHANGES_LISTED),
        *plan.notes,
        *_offers("--match", plan.slips),
        f"{'Would make' if dry_run else 'Made'} {counted(len(plan.changes), 'change')}.",
    ]
    show(arguments, document, lines)


def _sheet(arguments: Namespace) -> Sheet:
    return open_sheet(arguments.sheet, arguments.encoding).with_roles(dict(arguments.column))


def _import_lines(plan: ImportPlan, dry_run: bool) -> Iterator[str]:
    columns = ("taxon", "family", "images", "specimens", "written_as")
    yield from table(columns, ([row[name] for name in columns] for row in plan.taxa()))
    yield f"\n{plan.summary()}"
    yield from (f"Skipped {skipped.file}: {skipped.reason}." for skipped in plan.skipped)
    yield from plan.notes
    yield from _offers("--match", plan.slips)
    yield from _offers("--rename", plan.spellings)
    yield f"{'Would import' if dry_run else 'Imported'} {counted(plan.new_images, 'image')}."


def _offers(option: str, corrections: Mapping[str, str]) -> Iterator[str]:
    for old, new in corrections.items():
        yield f"Did you mean {new}? If so, add {shlex.join([option, old, new])}"
