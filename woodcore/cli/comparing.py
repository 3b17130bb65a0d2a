"""`study`, `studies` and `compare`."""

from argparse import Namespace
from dataclasses import asdict

from woodcore.cli.output import open_workspace, show, table
from woodcore.cli.runs import about
from woodcore.cli.training import train_options
from woodcore.evaluation.comparison import compare
from woodcore.evaluation.papers import HEADINGS, cell_text, paper_tables
from woodcore.jobs.runs import finished_run, list_runs
from woodcore.jobs.studies import estimate_study, queue_study, studies_among
from woodcore.progress_bars import progress_bars
from woodcore.wording import counted, percent


def study(arguments: Namespace) -> None:
    workspace, common = open_workspace(arguments), train_options(arguments)
    if arguments.dry_run:
        with progress_bars() as progress:
            estimate = estimate_study(workspace, arguments.paper, common, progress)
        show(arguments, asdict(estimate), [estimate.sentence()])
        return
    queued = queue_study(workspace, arguments.paper, common)
    lines = [f"Queued {queued.title}. `woodcore studies` shows its tables."]
    show(arguments, [about(run) for run in queued.runs], lines)


def studies(arguments: Namespace) -> None:
    document, lines = [], []
    for own in studies_among(list_runs(open_workspace(arguments))):
        tables = paper_tables(own)
        document.append(
            {"paper": own.paper, "runs": [run.name for run in own.runs], "tables": tables}
        )
        lines.append(own.title)
        for heading, rows in tables.items():
            cells = ([cell_text(*cell) for cell in row.items()] for row in rows)
            lines += [f"\n{heading}", *table([HEADINGS[key] for key in rows[0]], cells)]
        lines.append("")
    show(arguments, document, lines or ["There are no studies yet. `woodcore study` queues one."])


def compare_runs(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    first, second = (finished_run(workspace, name) for name in arguments.runs)
    comparison = compare(first, second, arguments.rank)
    before, after = map(percent, comparison.accuracies)
    changed = [row for row in comparison.per_class() if row["fixed"] or row["broken"]]
    lines = [
        f"By {comparison.rank}, on {counted(len(comparison.pairs), 'test image')}: "
        f"{first.title} {before}, {second.title} {after}.",
        comparison.verdict(),
        *comparison.notes,
    ]
    if changed:
        lines += [
            "",
            *table(("taxon", "images", "fixed", "broken"), (row.values() for row in changed)),
        ]
    show(arguments, comparison.as_json(), lines)
