"""A workspace: its collection and its models."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

import pandas as pd

from woodcore.api.model import Model
from woodcore.api.outcomes import Imported, Updated
from woodcore.catalog.connection import Row
from woodcore.catalog.images import Filters, with_field_filters
from woodcore.collection.browsing import images_with_fields
from woodcore.collection.examining import Examined, examine_source
from woodcore.collection.file_names import NamePattern
from woodcore.collection.importing import past_imports, save_import, undo_import
from woodcore.collection.planning import ImportOptions, plan_import
from woodcore.collection.sheets import Sheet, open_sheet
from woodcore.collection.sources import open_for
from woodcore.collection.updating import plan_update
from woodcore.curation.deciding import deciding
from woodcore.errors import WoodcoreError
from woodcore.exports.records import with_fields
from woodcore.exports.selection import Selection
from woodcore.exports.writing import table_of, write_export
from woodcore.jobs.launching import train_in_background, train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import run_to_identify_with
from woodcore.progress import Progress
from woodcore.progress_bars import progress_bars
from woodcore.vocabulary import FILTERS
from woodcore.workspace import Workspace

_IMAGE_COLUMNS = (
    *("file", "page", "taxon", "genus", "family", "specimen", "provisional", "split", "source"),
    *("plane", "kind", "um_per_px", "width", "height", "mark", "excluded", "flagged", "hash"),
)


class Filter(TypedDict, total=False):
    family: str | None
    genus: str | None
    taxon: str | None
    specimen: str | None
    source: str | None
    plane: str | None
    split: str | None
    mark: str | None
    fields: Mapping[str, str]


class ImportKeywords(TypedDict, total=False):
    source: str | None
    plane: str
    kind: str
    um_per_px: float | None
    species: str | None
    folders: Sequence[str]
    renames: Mapping[str, str]
    deal_afresh: bool
    pattern: NamePattern | None
    matches: Mapping[str, str]


class TrainKeywords(TypedDict, total=False):
    rank: str
    seed: int
    kind: str | None
    plane: str | None
    keep_genus_only: bool
    filters: Mapping[str, Sequence[str]]
    groups: Sequence[str]
    settings: Mapping[str, Any]
    backbone: str | None
    weights: str | None
    device: str | None


class Lab:
    """Opens a workspace, by default the dashboard's. Nothing is made until something is saved.

    Long work shows a bar on standard error, unless it is given a `progress` to call.
    """

    def __init__(self, workspace: str | Path | Workspace | None = None) -> None:
        self.workspace = (
            workspace if isinstance(workspace, Workspace) else Workspace.locate(workspace)
        )

    def __repr__(self) -> str:
        return f"Lab({str(self.workspace.root)!r})"

    def import_images(
        self,
        images: str | Path | Examined,
        sheet: str | Path | Sheet | None = None,
        *,
        dry_run: bool = False,
        progress: Progress | None = None,
        **options: Unpack[ImportKeywords],
    ) -> Imported:
        """Add a folder, a zip or a file. With `dry_run`, only say what was understood."""
        self.workspace.require("curate")
        chosen, table = ImportOptions(**options), self._opened(sheet) if sheet else None
        with progress_bars(progress) as report:
            if not isinstance(images, Examined):
                skip = [table.path] if table and table.path else []
                images = examine_source(open_for(self.workspace, images, skip), report)
            plan = plan_import(self.workspace, images, table, chosen)
            if not dry_run:
                save_import(self.workspace, plan, report)
        return Imported(plan)

    def imports(self) -> pd.DataFrame:
        """Past imports, newest first."""
        columns = ["number", "summary", "undone", "person", "made"]
        table = pd.DataFrame(past_imports(self.workspace), columns=columns)
        return table.assign(made=pd.to_datetime(table["made"], unit="s", utc=True))

    def undo_import(self, number: int, *, put_back: bool = False) -> int:
        """Returns how many images left the collection, or came back."""
        return undo_import(self.workspace, number, undone=not put_back)

    def update(
        self,
        sheet: str | Path | Sheet,
        *,
        dry_run: bool = False,
        matches: Mapping[str, str] | None = None,
    ) -> Updated:
        """Change records as a later sheet says. With `dry_run`, only list the changes."""
        plan = plan_update(self.workspace, self._opened(sheet), matches)
        if not dry_run:
            with deciding(self.workspace) as draft:
                plan.apply(draft)
        return Updated(plan)

    def records(self, **wanted: Unpack[Filter]) -> list[Row]:
        """As `images`, but a dictionary for each, with its `fields` in one of their own."""
        return images_with_fields(self.workspace, _filters(wanted))

    def images(self, **wanted: Unpack[Filter]) -> pd.DataFrame:
        """A row for each image, with the `path` of its original and a column for each field."""
        found = self.records(**wanted)
        table = pd.DataFrame(found, columns=_IMAGE_COLUMNS)
        table["path"] = [str(self.workspace.images / image["stored"]) for image in found]
        return with_fields(table, found, {image["hash"]: image["fields"] for image in found})

    def table(self, what: str, run: str | None = None, **wanted: Unpack[Filter]) -> pd.DataFrame:
        """'labels', 'specimens', 'predictions', 'reviews' or 'history', as `export` writes it."""
        return table_of(what, Selection.of(self.workspace, _filters(wanted)), run)

    def export(
        self,
        what: str,
        out: str | Path,
        run: str | None = None,
        *,
        progress: Progress | None = None,
        **wanted: Unpack[Filter],
    ) -> int:
        """Write 'images', 'regions' or a table. Returns how many were written."""
        place = self.workspace.path_to_write(out)
        selection = Selection.of(self.workspace, _filters(wanted))
        with progress_bars(progress) as report:
            return write_export(what, selection, place, run, report)

    def download(
        self,
        what: str,
        suffix: str,
        run: str | None = None,
        *,
        progress: Progress | None = None,
        **wanted: Unpack[Filter],
    ) -> tuple[int, bytes]:
        """As `export`, but returns the file's content too, and leaves no file."""
        selection = Selection.of(self.workspace, _filters(wanted))
        with progress_bars(progress) as report, tempfile.TemporaryDirectory() as scratch:
            place = Path(scratch, "export").with_suffix(suffix)
            return write_export(what, selection, place, run, report), place.read_bytes()

    def train(
        self,
        recipe: str = TrainOptions.recipe,
        *,
        detach: bool = False,
        progress: Progress | None = None,
        **options: Unpack[TrainKeywords],
    ) -> Model:
        """With `detach` it returns at once, and the model can be used when its run has finished."""
        chosen = TrainOptions(recipe, **options)
        if detach:
            return Model(self.workspace, train_in_background(self.workspace, chosen))
        with progress_bars(progress) as report:
            return Model(self.workspace, train_now(self.workspace, chosen, report))

    def model(self, run: str | int | None = None) -> Model:
        """By its number or name. By default the one in use."""
        name = None if run is None else str(run)
        return Model(self.workspace, run_to_identify_with(self.workspace, name))

    def _opened(self, sheet: str | Path | Sheet) -> Sheet:
        if isinstance(sheet, Sheet):
            return sheet
        self.workspace.bounds_of(sheet)
        return open_sheet(sheet)


def _filters(wanted: Filter) -> Filters:
    plain: dict[str, Any] = dict(wanted)
    fields = plain.pop("fields", {})
    if unknown := sorted(plain.keys() - set(FILTERS)):
        raise WoodcoreError(f"A filter is one of {', '.join(FILTERS)} or fields, not {unknown[0]}.")
    return with_field_filters(plain, fields)
