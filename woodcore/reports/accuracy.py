"""A report's tables of accuracy: by rank, wood, source and run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from woodcore.errors import WoodcoreError
from woodcore.evaluation.intervals import Share, share_of
from woodcore.evaluation.results import Evaluation, evaluate
from woodcore.evaluation.scoring import Scoring
from woodcore.files import cached_json, digest_of
from woodcore.jobs.runs import Run, finished_runs
from woodcore.reports.charts import history_chart
from woodcore.reports.parts import Chart, Rows, Section, Table
from woodcore.wording import day
from woodcore.workspace import Workspace


def accuracy_section(workspace: Workspace, evaluation: Evaluation) -> Section:
    settings = evaluation.run.folder.settings
    scorings = [evaluation.at(rank) for rank in settings.ranks]
    overall: Rows = [
        {"Rank": own.rank.capitalize(), "Accuracy": _accuracy(own)} for own in scorings
    ]
    own = scorings[0]
    sources = _by(
        own, "Source", [row.source for row in own.rows], sorted({r.source for r in own.rows})
    )
    tables = [Table("Accuracy by rank", overall), Table("Accuracy by source", sources)]
    for scoring in scorings:
        names = [scoring.names[index] for index in scoring.truth]
        rows = _by(scoring, scoring.rank.capitalize(), names, scoring.names)
        tables.append(Table(f"Accuracy by {scoring.rank}", rows))
    history = list(_history(workspace, settings.rank))
    over_time: Rows = [
        {"Trained": day(run.started), "Model": run.description, "Accuracy": share}
        for run, share in history
    ]
    caution = (
        "Runs may differ in their woods and test images. The Compare page sets two side by side."
    )
    tables.append(Table("Accuracy over time", over_time, caution))
    charts = []
    if len(history) > 1:
        points = [(run.started.replace(tzinfo=None), share) for run, share in history]
        charts.append(Chart("Over time", history_chart(points), f"Each run, at {settings.rank}."))
    words = "How often the model's first guess is right, counting the guesses that it would refuse."
    return Section("Accuracy", [words], charts, tables)


def _accuracy(scoring: Scoring, among: list[int] | None = None) -> Share | None:
    places = list(range(len(scoring.rows))) if among is None else among
    right = scoring.truth[places] == scoring.predicted[places]
    return share_of(right, [scoring.rows[index].specimen for index in places])


def _by(scoring: Scoring, heading: str, groups: Sequence[str], order: Sequence[str]) -> Rows:
    members = defaultdict(list)
    for index, group in enumerate(groups):
        members[group].append(index)
    return [{heading: name, "Accuracy": _accuracy(scoring, members[name])} for name in order]


def _history(workspace: Workspace, rank: str) -> Iterator[tuple[Run, Share]]:
    def work_out(run: Run) -> dict[str, float] | None:
        share = _accuracy(evaluate(run).at(rank)) if rank in run.folder.settings.ranks else None
        return vars(share) if share else None

    for run in finished_runs(workspace):
        with suppress(WoodcoreError):  # a damaged run must not take the others' report with it
            name = f"accuracy-{digest_of((rank, run.folder.settings.created))}.json"
            if saved := cached_json(workspace.run_cache(run.name) / name, partial(work_out, run)):
                yield run, Share(**saved)
