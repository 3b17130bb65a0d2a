"""`export`."""

from argparse import Namespace

from woodcore.cli.output import destination, open_workspace, progress_bars, show
from woodcore.files import replacing
from woodcore.jobs.runs import run_to_identify_with


def model(arguments: Namespace) -> None:
    workspace, out = open_workspace(arguments), destination(arguments.out, ".zip")
    run = run_to_identify_with(workspace, arguments.run)

    from woodcore.field.exporting import export_model  # mistakes above need not wait for torch

    with progress_bars() as progress, replacing(out) as stream:
        exported = export_model(workspace, run, stream, progress)
    document = {"run": run.name, "file": str(out)} | vars(exported)
    show(arguments, document, [f"{run.title} is in {out}. {exported.sentence()}"])
