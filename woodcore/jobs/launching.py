"""Freezing a run's inputs, and setting it going."""

from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

from woodcore import __version__
from woodcore.catalog import entries, images, models
from woodcore.catalog.connection import connect, person
from woodcore.collection.browsing import list_images
from woodcore.jobs import worker
from woodcore.jobs.runs import PREFIX, Run
from woodcore.jobs.selection import Selection, TrainOptions, select
from woodcore.jobs.status import StatusLog, read_status
from woodcore.learning.recipes import find_recipe
from woodcore.learning.run_folder import RunFolder, RunSettings
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

_LIBRARIES = ("torch", "timm", "numpy", "scipy", "pillow")


def preview_run(workspace: Workspace, options: TrainOptions) -> Selection:
    """What a run would use. Nothing is saved."""
    return select(list_images(workspace), options)


def train_now(workspace: Workspace, options: TrainOptions, progress: Progress = silent) -> Run:
    run = freeze_run(workspace, options)
    worker.work(workspace, run.folder, progress)
    return run.refreshed()


def train_in_background(workspace: Workspace, options: TrainOptions) -> Run:
    run = freeze_run(workspace, options)
    worker.spawn(workspace, run.folder)
    return run


def freeze_run(workspace: Workspace, options: TrainOptions) -> Run:
    recipe = find_recipe(options.recipe)
    # One transaction, so that two runs started together deal the same splits.
    with connect(workspace, write=workspace.catalog.exists()) as catalog:
        selection = select(images.find(catalog), options)
        entries.record_splits(catalog, selection.newly_dealt)
        in_use = models.chosen_run(catalog)
    settings = RunSettings(
        recipe=recipe,
        rank=options.rank,
        classes=selection.classes,
        test_split=selection.test_split,
        left_out=selection.left_out,
        kind=selection.kind,
        plane=selection.plane,
        seed=options.seed,
        synthetic=workspace.synthetic,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        person=person(),
        versions={"woodcore": __version__} | {name: version(name) for name in _LIBRARIES},
    )
    folder = RunFolder(_new_folder(workspace, in_use))
    StatusLog(folder.path).write("queued")
    folder.freeze(settings, selection.manifest)
    return Run(folder, read_status(folder.path))


def _new_folder(workspace: Workspace, in_use: str | None) -> Path:
    """Numbered above the run in use too: were its folder deleted, no new run may take its mark."""
    names = [path.name for path in workspace.runs.glob(f"{PREFIX}*")] + [in_use or ""]
    numbers = [name.removeprefix(PREFIX) for name in names]
    for number in count(max((int(n) for n in numbers if n.isdecimal()), default=0) + 1):
        path = workspace.runs / f"{PREFIX}{number}"
        try:
            path.mkdir(parents=True)
            break
        except FileExistsError:
            continue  # another process took it
    return path
