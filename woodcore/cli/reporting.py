"""`report`."""

from argparse import Namespace

from woodcore.cli.output import open_workspace, show
from woodcore.files import destination, write_atomically
from woodcore.jobs.runs import run_to_identify_with
from woodcore.reports.documents import SUFFIXES, report_file
from woodcore.reports.report import build_report


def report(arguments: Namespace) -> None:
    workspace, out = open_workspace(arguments), destination(arguments.out, *SUFFIXES)
    run = run_to_identify_with(workspace, arguments.run)
    built = build_report(workspace, run)
    write_atomically(out, report_file(built, out.suffix.lower()))
    document = built.trial.as_json() | {
        "run": run.name,
        "file": str(out),
        "qualifications": built.qualifications,
        "readiness": built.woods,
        "next": [vars(step) for step in built.steps],
    }
    show(arguments, document, [f"The report on {run.title} is in {out}."])
