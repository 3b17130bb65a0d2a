"""`evaluate`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from woodcore.api import Model
from woodcore.cli.output import open_workspace, show, table
from woodcore.evaluation.marks import figures_by_mark
from woodcore.evaluation.results import Evaluation, evaluate
from woodcore.evaluation.sources import SHARED_SITTING, figures_by_source
from woodcore.jobs.retraining import changes_since
from woodcore.jobs.runs import finished_run
from woodcore.screening.trial import CLAIM_TITLES, Trial, answer_titles
from woodcore.wording import counted, percent

_MOST_CONFUSIONS = _MOST_SOURCES = 10


def evaluate_run(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    model = Model(workspace, finished_run(workspace, arguments.run))
    evaluation = model.evaluate(arguments.source).evaluation
    document, lines = figures_of(evaluation)
    if arguments.by_mark:
        document["marks"] = {}
        for mark, own in figures_by_mark(workspace, evaluation.at()).items():
            document["marks"][mark] = {"accuracy": own.accuracy.value, "n": own.images}
            lines.append(f"{mark}: {percent(own.accuracy.value)} of {counted(own.images, 'image')}")
    if changes := changes_since(workspace, evaluation.run):
        print(changes, file=sys.stderr)
    show(arguments, document, lines)


def figures_of(evaluation: Evaluation) -> tuple[dict[str, Any], list[str]]:
    """As JSON, and as lines."""
    trial, sources = Trial(evaluation), figures_by_source(evaluate(evaluation.run))
    document = evaluation.as_json() | trial.as_json()
    document["sources"] = [own.as_json() for own in sources]
    lines = list(_lines(evaluation, trial))
    if len(sources) > 1:
        lines += ["", *(own.sentence() for own in sources[:_MOST_SOURCES]), SHARED_SITTING]
    return document, lines


def _lines(evaluation: Evaluation, trial: Trial) -> Iterator[str]:
    settings = evaluation.run.folder.settings
    yield f"{evaluation.run.title}: {counted(len(settings.classes), 'class', 'classes')}\n"
    ways = {settings.rank: evaluation.at()}
    for rank in settings.ranks[1:]:
        ways[f"{rank} of top {settings.rank}"] = evaluation.at(rank)
        ways[f"{rank}, summed"] = evaluation.at(rank, by_sum=True)
    yield from table(
        ("", "accuracy", "95% interval", "precision", "recall", "F1", "images", "specimens"),
        (
            (
                name,
                percent(figures.accuracy.value),
                figures.accuracy.interval,
                *(percent(mean.value) for mean in (figures.precision, figures.recall, figures.f1)),
                figures.images,
                figures.specimens,
            )
            for name, scoring in ways.items()
            if (figures := scoring.figures)
        ),
    )
    yield ""
    shares, titles = trial.answer_shares() | trial.claim_shares, answer_titles(settings.rank)
    yield from table(
        ("in screening", "share", "95% interval", "images"),
        (
            (title, percent(share.value), share.interval, f"{share.count} of {share.images}")
            for key, title in (titles | CLAIM_TITLES).items()
            if (share := shares[key])
        ),
    )
    yield ""
    if (patches := evaluation.patches_at()) and (cut := patches.figures):
        yield f"Patch accuracy: {percent(cut.accuracy.value)} of {cut.images:,} patches"
    for mistake in ways[settings.rank].confusions()[:_MOST_CONFUSIONS]:
        yield f"{mistake.truth} taken for {mistake.predicted}: {counted(mistake.images, 'image')}"
    yield from evaluation.caveats
