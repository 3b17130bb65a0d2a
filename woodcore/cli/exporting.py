"""`export`."""

from argparse import Namespace

from woodcore.api import Lab
from woodcore.cli.collection import filters_in
from woodcore.cli.output import open_workspace, show
from woodcore.errors import WoodcoreError
from woodcore.files import destination, replacing
from woodcore.jobs.runs import run_to_identify_with
from woodcore.progress_bars import progress_bars
from woodcore.vocabulary import EXPORTS
from woodcore.wording import counted


def export(arguments: Namespace) -> None:
    what, out = arguments.what, arguments.out
    if arguments.run and what not in ("model", "predictions"):
        raise WoodcoreError(
            f"Only a model and predictions are of a run. Leave out {arguments.run}."
        )
    if what == "model":
        _model(arguments)
        return
    count = Lab(open_workspace(arguments)).export(what, out, arguments.run, **filters_in(arguments))
    line = f"Wrote {counted(count, EXPORTS[what].unit)} to {out}."
    show(arguments, {"exported": count, "file": out}, [line])


def _model(arguments: Namespace) -> None:
    if any(filters_in(arguments).values()):
        raise WoodcoreError("A model is exported whole. Leave out the filters.")
    workspace, out = open_workspace(arguments), destination(arguments.out, ".zip")
    run = run_to_identify_with(workspace, arguments.run)

    from woodcore.field.exporting import export_model  # mistakes above need not wait for torch

    with progress_bars() as progress, replacing(out) as stream:
        exported = export_model(workspace, run, stream, progress)
    document = {"run": run.name, "file": str(out)} | vars(exported)
    show(arguments, document, [f"{run.title} is in {out}. {exported.sentence()}"])
