"""`recipes`, `train`, `runs` and `use`."""

from argparse import Namespace
from dataclasses import asdict, fields
from typing import Any

from woodcore.cli.output import open_workspace, progress_bars, show, table
from woodcore.jobs.launching import train_in_background, train_now
from woodcore.jobs.runs import Run, list_runs, run_in_use, use_run
from woodcore.jobs.selection import TrainOptions
from woodcore.learning.recipes import RECIPES


def recipes(arguments: Namespace) -> None:
    every = RECIPES.values()
    lines = (f"{recipe.name}: {recipe.summary}" for recipe in every)
    show(arguments, [asdict(recipe) for recipe in every], lines)


def train(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    options = TrainOptions(**{f.name: getattr(arguments, f.name) for f in fields(TrainOptions)})
    if arguments.detach:
        run = train_in_background(workspace, options)
        show(arguments, _about(run), [f"Started {run.name}. `woodcore runs` shows its state."])
        return
    with progress_bars() as progress:
        run = train_now(workspace, options, progress)

    # Only here: scikit-learn takes a second to import, which `runs` should not pay.
    from woodcore.cli.figures import figure_lines
    from woodcore.evaluation.results import evaluate

    evaluation = evaluate(run)
    lines = list(figure_lines(evaluation))
    if (in_use := run_in_use(workspace)) and in_use.name != run.name:
        lines.append(f"{in_use.title} is still in use. To change that: woodcore use {run.name}")
    show(arguments, evaluation.as_json() | _about(run), lines)


def runs(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    in_use = run_in_use(workspace)
    every = [
        _about(run) | {"in_use": in_use is not None and run.name == in_use.name}
        for run in list_runs(workspace)
    ]
    columns = ("run", "state", "recipe", "rank", "created")
    rows = (
        [*(run[name] for name in columns), "in use" if run["in_use"] else run["error"] or ""]
        for run in every
    )
    show(arguments, every, table([*columns, ""], rows))


def use(arguments: Namespace) -> None:
    run = use_run(open_workspace(arguments), arguments.run)
    show(arguments, _about(run), [f"{run.title} now identifies new pictures."])


def _about(run: Run) -> dict[str, Any]:
    settings = run.folder.settings
    return {
        "run": run.name,
        "state": run.status.state,
        "pid": run.status.pid,
        "folder": str(run.folder.path),
        "recipe": settings.recipe.name,
        "rank": settings.rank,
        "created": settings.created,
        "error": run.status.error,
    }
