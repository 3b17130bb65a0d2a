"""The runs of a workspace, and which of them is in use."""

from dataclasses import dataclass

from woodcore.catalog import entries, models
from woodcore.catalog.connection import connect
from woodcore.errors import WoodcoreError
from woodcore.jobs.status import ACTIVE, Status, read_status
from woodcore.learning.run_folder import RunFolder
from woodcore.workspace import Workspace

PREFIX = "run-"


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    status: Status

    @property
    def name(self) -> str:
        return self.folder.path.name

    @property
    def number(self) -> int:
        return int(self.name.removeprefix(PREFIX))

    @property
    def title(self) -> str:
        return f"Run {self.number}"

    @property
    def active(self) -> bool:
        return self.status.state in ACTIVE

    @property
    def finished(self) -> bool:
        return self.status.state == "finished"

    def refreshed(self) -> "Run":
        return Run(self.folder, read_status(self.folder.path))


def list_runs(workspace: Workspace) -> list[Run]:
    """Oldest first."""
    folders = (settings.parent for settings in workspace.runs.glob(f"{PREFIX}*/settings.json"))
    numbered = (path for path in folders if path.name.removeprefix(PREFIX).isdecimal())
    runs = [Run(RunFolder(path), read_status(path)) for path in numbered]
    return sorted(runs, key=lambda run: run.number)


def finished_runs(workspace: Workspace) -> list[Run]:
    return [run for run in list_runs(workspace) if run.finished]


def finished_run(workspace: Workspace, name: str | None = None) -> Run:
    """The run called `name` ('run-3' or '3'), or else the newest finished one."""
    runs = list_runs(workspace)
    if name is None:
        if finished := [run for run in runs if run.finished]:
            return finished[-1]
        raise WoodcoreError(f"{workspace.root} has no finished run yet. Train a model first.")
    named = next((run for run in runs if name in (run.name, str(run.number))), None)
    if named is None:
        raise WoodcoreError(f"There is no run called '{name}'. `woodcore runs` lists them.")
    if not named.finished:
        remedy = "Wait for it to finish" if named.active else "Train again"
        raise WoodcoreError(f"{named.title} has no model: it is {named.status.state}. {remedy}.")
    return named


def run_in_use(workspace: Workspace) -> Run | None:
    """The one that a person last chose; until then, the first to have finished."""
    finished = finished_runs(workspace)
    if not finished:
        return None
    with connect(workspace) as catalog:
        chosen = models.chosen_run(catalog)
    if chosen is None:
        return min(finished, key=lambda run: run.status.at)
    return next((run for run in finished if run.name == chosen), None)


def run_to_identify_with(workspace: Workspace, name: str | None = None) -> Run:
    run = finished_run(workspace, name)
    in_use = run if name else run_in_use(workspace)
    if in_use is None:
        raise WoodcoreError("The run that was in use is gone. Put another one in use.")
    return in_use


def use_run(workspace: Workspace, name: str) -> Run:
    run = finished_run(workspace, name)
    with connect(workspace, write=True) as catalog:
        entries.choose_model(catalog, run.name)
    return run
