"""The runs of a workspace: their names, which is in use, and deleting them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from woodcore.catalog import cases, entries, models
from woodcore.catalog.connection import Connection, connect
from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.jobs.status import ACTIVE, PREFIX, Status, read_status, run_folders
from woodcore.learning.journal import Journal, read_journal
from woodcore.learning.run_folder import RunFolder
from woodcore.vocabulary import RANK_PLURALS
from woodcore.wording import counted
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    status: Status
    given_name: str = ""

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
    def recipe_title(self) -> str:
        recipe = self.folder.settings.recipe
        return recipe.title + ", augmented" * (recipe.augment and recipe.augmentation == "kilic")

    @property
    def description(self) -> str:
        """It may hold a person's words, so show it as plain text."""
        settings = self.folder.settings
        woods = counted(len(settings.classes), settings.rank, RANK_PLURALS[settings.rank])
        return " · ".join(filter(None, (self.title, self.given_name, self.recipe_title, woods)))

    @property
    def started(self) -> datetime:
        """In this computer's time zone."""
        return datetime.fromisoformat(self.folder.settings.created).astimezone()

    @property
    def active(self) -> bool:
        """Whether a worker on this computer has it."""
        return self.status.state in ACTIVE and not self.status.packed

    @property
    def finished(self) -> bool:
        return self.status.state == "finished"

    @property
    def journal(self) -> Journal:
        return read_journal(self.folder.path)

    def refreshed(self) -> Run:
        return replace(self, status=read_status(self.folder.path))


def list_runs(workspace: Workspace) -> list[Run]:
    """Oldest first."""
    with connect(workspace) as catalog:
        return _runs(workspace, catalog)


def finished_runs(workspace: Workspace) -> list[Run]:
    return [run for run in list_runs(workspace) if run.finished]


def find_run(workspace: Workspace, name: str) -> Run:
    """By its number ('run-3' or '3'), or by the name that a person gave it."""
    return _named(list_runs(workspace), name)


def finished_run(workspace: Workspace, name: str | None = None) -> Run:
    """The run called `name`, or else the newest finished one."""
    if name is not None:
        return _with_model(find_run(workspace, name))
    if finished := finished_runs(workspace):
        return finished[-1]
    raise WoodcoreError(f"{workspace.root} has no finished run yet. Train a model first.")


def run_in_use(workspace: Workspace) -> Run | None:
    """The one that a person last chose; until then, the first to have finished."""
    with connect(workspace) as catalog:
        return _in_use(_runs(workspace, catalog), catalog)


def run_to_identify_with(workspace: Workspace, name: str | None = None) -> Run:
    run = finished_run(workspace, name)
    in_use = run if name else run_in_use(workspace)
    if in_use is None:
        raise WoodcoreError("The run that was in use is gone. Put another one in use.")
    return in_use


def use_run(workspace: Workspace, name: str) -> Run:
    workspace.require("curate")
    with connect(workspace) as catalog:
        run = _with_model(_named(_runs(workspace, catalog), name))
        entries.choose_model(catalog, run.name)
    return run


def name_run(workspace: Workspace, name: str, given_name: str) -> Run:
    """An empty name takes the old one away."""
    workspace.require("train")
    given = tidy(given_name)
    with connect(workspace) as catalog:
        runs = _runs(workspace, catalog)
        run = _named(runs, name)
        if given.removeprefix(PREFIX).isdecimal():
            raise WoodcoreError(f"'{given}' would be taken for a run's number. Add a word to it.")
        for other in runs:
            if given and other.given_name == given and other.name != run.name:
                raise WoodcoreError(
                    f"{other.title} is already called '{given}'. Choose another name."
                )
        entries.name_run(catalog, run.name, given)
    return replace(run, given_name=given)


def delete_run(workspace: Workspace, name: str) -> Run:
    """Its number is never given to another run."""
    workspace.require("curate")
    with connect(workspace) as catalog:
        runs = _runs(workspace, catalog)
        run, in_use = _named(runs, name), _in_use(runs, catalog)
        if in_use and in_use.name == run.name:
            raise WoodcoreError(f"{run.title} is in use. Put another run in use first.")
        if run.status.state in ACTIVE:
            raise WoodcoreError(f"{run.title} is {run.status.state}. Cancel it first.")
        if screened := cases.screened_with(catalog, run.name):
            raise WoodcoreError(
                f"{run.title} screened {counted(screened, 'case')}, so it is kept as their record."
            )
        entries.record_deletion(catalog, run.name)
        # One step, so that a crash leaves no half of a run.
        run.folder.path.rename(workspace.runs / f".deleted-{run.name}")
    for deleted in (*workspace.runs.glob(".deleted-*"), workspace.run_cache(run.name)):
        shutil.rmtree(deleted, ignore_errors=True)
    return run


def _runs(workspace: Workspace, catalog: Connection) -> list[Run]:
    names = models.run_names(catalog)
    return [
        Run(RunFolder(path), read_status(path), names.get(path.name, ""))
        for path in run_folders(workspace.runs)
    ]


def _named(runs: Sequence[Run], name: str) -> Run:
    for run in runs:
        if name and tidy(name) in (run.name, str(run.number), run.given_name or run.name):
            return run
    raise WoodcoreError(f"There is no run called '{name}'. `woodcore runs` lists them.")


def _with_model(run: Run) -> Run:
    if not run.finished:
        remedy = "Wait for it to finish" if run.status.state in ACTIVE else "Resume it"
        raise WoodcoreError(f"{run.title} has no model: it is {run.status.state}. {remedy}.")
    return run


def _in_use(runs: Sequence[Run], catalog: Connection) -> Run | None:
    finished, chosen = [run for run in runs if run.finished], models.chosen_run(catalog)
    if chosen is None:
        return min(finished, key=lambda run: run.status.at, default=None)
    return next((run for run in finished if run.name == chosen), None)
