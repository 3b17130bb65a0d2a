"""Stopping and resuming a run, and sending it to another computer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import Timeout

from woodcore.errors import WoodcoreError
from woodcore.jobs import worker
from woodcore.jobs.runs import Run, find_run, list_runs
from woodcore.jobs.status import StatusLog, cancel_mark, last_written, worker_lock
from woodcore.learning.packs import Results, write_pack
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

_SECONDS_TO_STOP = 60


def cancel_run(workspace: Workspace, name: str) -> Run:
    """Returns once the worker has stopped. The last checkpoint is kept."""
    workspace.require("train")
    run = find_run(workspace, name)
    if run.status.state in ("finished", "failed"):
        raise WoodcoreError(
            f"{run.title} has already {run.status.state}: there is nothing to cancel."
        )
    cancel_mark(run.folder.path).touch()
    try:
        with worker_lock(run.folder.path).acquire(timeout=_SECONDS_TO_STOP):
            pass
    except Timeout:
        raise WoodcoreError(
            f"{run.title} has been told to stop, and is still busy. Wait."
        ) from None
    return run.refreshed()


def resume_now(workspace: Workspace, name: str, progress: Progress = silent) -> Run:
    run = _queued_again(workspace, name)
    worker.work(workspace, run.folder, progress)
    return run.refreshed()


def resume_in_background(workspace: Workspace, name: str) -> Run:
    run = _queued_again(workspace, name)
    worker.spawn(workspace, run.folder)
    return run.refreshed()


def pack_run(workspace: Workspace, name: str, path: str | Path, progress: Progress = silent) -> Run:
    """Write all that another computer needs. The run then waits for its results to come back."""
    workspace.require("train")
    run, place = find_run(workspace, name), pack_path(workspace, path)
    with _at_rest(run):
        write_pack(run.folder, workspace.images, place, progress)
        StatusLog(run.folder.path).enqueue(packed=True)
    return run.refreshed()


def pack_path(workspace: Workspace, path: str | Path) -> Path:
    place = workspace.path_to_write(path)
    if place.exists() or place.suffix.lower() != ".zip":
        raise WoodcoreError(
            f"A pack needs a new file whose name ends in .zip, and {place} is not one."
        )
    return place


def unpack_results(workspace: Workspace, zipped: Path | IO[bytes]) -> Run:
    workspace.require("train")
    results = Results(zipped)
    run = next((run for run in list_runs(workspace) if results.are_of(run.folder)), None)
    if run is None:
        raise WoodcoreError(
            "These results belong to no run of this workspace. Open the workspace that the run "
            "was packed from."
        )
    with _at_rest(run):
        results.copy_to(run.folder)
        StatusLog(run.folder.path).write("finished")
        run.folder.tidy()
    return run.refreshed()


def _queued_again(workspace: Workspace, name: str) -> Run:
    workspace.require("train")
    run = find_run(workspace, name)
    with _at_rest(run):
        StatusLog(run.folder.path).enqueue()
    return run


@contextmanager
def _at_rest(run: Run) -> Iterator[None]:
    """Hold an unfinished run that no worker has."""
    busy = WoodcoreError(
        f"{run.title} is already queued or running here. Cancel it first, or wait."
    )
    if run.active:
        raise busy
    try:
        held = worker_lock(run.folder.path).acquire(timeout=1)
    except Timeout:
        raise busy from None
    with held:
        if last_written(run.folder.path).state == "finished":
            raise WoodcoreError(f"{run.title} has already finished. Train again for another model.")
        yield
