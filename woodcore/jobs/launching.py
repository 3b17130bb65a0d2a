"""Freezing a run's inputs, and setting it going."""

import shutil
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from woodcore import __version__
from woodcore.catalog import decisions, entries, images, models
from woodcore.catalog.connection import connect
from woodcore.catalog.memory import until_changed
from woodcore.jobs import worker
from woodcore.jobs.control import cancel_run, pack_path, pack_run
from woodcore.jobs.corrections import corrected_after_dispute
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.jobs.selection import COLUMNS, Selection, select
from woodcore.jobs.status import PREFIX, StatusLog, read_status
from woodcore.learning.run_folder import RunFolder, RunSettings
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

_LIBRARIES = ("torch", "timm", "numpy", "scipy", "pillow")


@until_changed(2)
def preview_run(workspace: Workspace, options: TrainOptions) -> Selection:
    """What a run would use. Nothing is saved."""
    with connect(workspace) as catalog:
        collection = images.find(catalog, columns=COLUMNS)
        regions = decisions.present(catalog, "region")
    return select(collection, options, regions)


def train_now(workspace: Workspace, options: TrainOptions, progress: Progress = silent) -> Run:
    run = freeze_run(workspace, options)
    worker.work(workspace, run.folder, progress)
    return run.refreshed()


def train_in_background(
    workspace: Workspace, options: TrainOptions, study: str | None = None
) -> Run:
    run = freeze_run(workspace, options, study)
    worker.spawn(workspace, run.folder)
    return run.refreshed()


def train_elsewhere(
    workspace: Workspace, options: TrainOptions, pack: str | Path, progress: Progress = silent
) -> Run:
    """Freeze a run and write its pack."""
    pack_path(workspace, pack)
    run = freeze_run(workspace, options, packed=True)
    try:
        return pack_run(workspace, run.name, pack, progress)
    except BaseException:
        cancel_run(workspace, run.name)  # no pack has left, so no results are to be waited for
        raise


def freeze_run(
    workspace: Workspace, options: TrainOptions, study: str | None = None, *, packed: bool = False
) -> Run:
    workspace.require("train")
    if options.weights:
        workspace.bounds_of(options.weights)
    recipe = options.chosen_recipe()
    # One transaction, so that two runs started together deal the same splits.
    with connect(workspace) as catalog:
        collection = images.find(catalog, columns=COLUMNS)
        selection = select(collection, options, decisions.present(catalog, "region"))
        corrected = corrected_after_dispute(workspace, catalog, collection, selection.test_split)
        entries.record_splits(catalog, selection.newly_dealt)
        folder = RunFolder(_new_folder(workspace, models.mentioned_runs(catalog)))
    settings = RunSettings(
        recipe=recipe,
        rank=options.rank,
        classes=selection.classes,
        test_split=selection.test_split,
        left_out=selection.left_out,
        kind=selection.kind,
        plane=selection.plane,
        filters={name: list(values) for name, values in options.filters.items() if values},
        groups=list(options.groups),
        keep_genus_only=options.keep_genus_only,
        corrected_after_dispute=corrected,
        fields_of_view=selection.fields_of_view,
        study=study,
        device=options.device,
        seed=options.seed,
        synthetic=workspace.synthetic,
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        person=workspace.person,
        versions={"woodcore": __version__} | {name: version(name) for name in _LIBRARIES},
    )
    try:
        if recipe.weights.file:  # the user's copy may move or change while the run waits
            shutil.copyfile(recipe.weights.file, folder.given_weights)
        StatusLog(folder.path).enqueue(packed=packed)
        folder.freeze(settings, selection.manifest)
    except OSError:
        shutil.rmtree(folder.path)
        raise
    return Run(folder, read_status(folder.path))


def _new_folder(workspace: Workspace, mentioned: list[str]) -> Path:
    """Numbered above deleted runs too, so that no new run takes over an old one's name or mark."""
    names = [path.name for path in workspace.runs.glob(f"{PREFIX}*")] + mentioned
    numbers = [name.removeprefix(PREFIX) for name in names]
    path = (
        workspace.runs / f"{PREFIX}{max((int(n) for n in numbers if n.isdecimal()), default=0) + 1}"
    )
    path.mkdir(parents=True)
    return path
