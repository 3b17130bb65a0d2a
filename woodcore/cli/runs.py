"""`runs`, and the commands that act on one run."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from woodcore.cli.output import open_workspace, show, table
from woodcore.jobs import control
from woodcore.jobs.runs import Run, delete_run, list_runs, name_run, run_in_use, use_run
from woodcore.progress_bars import progress_bars
from woodcore.wording import duration, progress_text
from woodcore.workspace import Workspace


def runs(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    in_use = run_in_use(workspace)
    every, rows = [], []
    for run in list_runs(workspace):
        own = about(run) | {"in_use": in_use is not None and run.name == in_use.name}
        every.append(own)
        cells = [own[key] for key in ("run", "state", "recipe", "rank", "name")]
        rows.append([*cells, "in use" if own["in_use"] else _remark(run)])
    show(arguments, every, table(("run", "state", "recipe", "rank", "name", ""), rows))


def use(arguments: Namespace) -> None:
    run = use_run(open_workspace(arguments), arguments.run)
    show(arguments, about(run), [f"{run.title} now identifies new pictures."])


def cancel(arguments: Namespace) -> None:
    run = control.cancel_run(open_workspace(arguments), arguments.run)
    show(arguments, about(run), [f"{run.title} is {run.status.state}."])


def resume(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    if arguments.detach:
        show_queued(arguments, control.resume_in_background(workspace, arguments.run))
        return
    with progress_bars() as progress:
        run = control.resume_now(workspace, arguments.run, progress)
    show_finished(arguments, workspace, run)


def name(arguments: Namespace) -> None:
    run = name_run(open_workspace(arguments), arguments.run, arguments.name)
    called = f"is now called {run.given_name}" if run.given_name else "has no name now"
    show(arguments, about(run), [f"{run.title} {called}."])


def delete(arguments: Namespace) -> None:
    run = delete_run(open_workspace(arguments), arguments.run)
    show(arguments, {"deleted": run.name}, [f"{run.title} is deleted."])


def pack(arguments: Namespace) -> None:
    with progress_bars() as progress:
        run = control.pack_run(open_workspace(arguments), arguments.run, arguments.out, progress)
    show_packed(arguments, run, arguments.out)


def unpack(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    run = control.unpack_results(workspace, Path(arguments.results).expanduser())
    show_finished(arguments, workspace, run)


def show_queued(arguments: Namespace, run: Run) -> None:
    show(arguments, about(run), [f"Queued {run.name}. `woodcore runs` shows its state."])


def show_packed(arguments: Namespace, run: Run, path: str) -> None:
    advice = "Unzip it on the other computer, and follow its README.txt."
    show(arguments, about(run), [f"{run.title} is packed in {path}. {advice}"])


def show_finished(arguments: Namespace, workspace: Workspace, run: Run) -> None:
    # Only here: scikit-learn takes a second to import, which `runs` should not pay.
    from woodcore.cli.figures import figures_of
    from woodcore.evaluation.results import evaluate

    document, lines = figures_of(evaluate(run))
    if (in_use := run_in_use(workspace)) and in_use.name != run.name:
        lines.append(f"{in_use.title} is still in use. To change that: woodcore use {run.name}")
    show(arguments, document | about(run), lines)


def about(run: Run) -> dict[str, Any]:
    settings, journal = run.folder.settings, run.journal
    return {
        "run": run.name,
        "name": run.given_name or None,
        "state": run.status.state,
        "pid": run.status.pid,
        "packed": run.status.packed,
        "folder": str(run.folder.path),
        "recipe": settings.recipe.name,
        "rank": settings.rank,
        "created": settings.created,
        "device": journal.device or None,
        "seconds": journal.seconds,
        "seconds_left": journal.seconds_left if run.status.state == "running" else None,
        "images_per_second": journal.images_per_second,
        "error": run.status.error,
    }


def _remark(run: Run) -> str:
    status, left = run.status, run.journal.seconds_left
    if status.state == "running":
        rest = f"; up to {duration(left)} left" if left else ""
        return progress_text(status.stage, status.done, status.total) + rest
    return "packed for another computer" if status.packed else status.error or ""
