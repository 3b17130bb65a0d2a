"""Whether a model's confidence means anything: coverage against accuracy, and calibration."""

import math

import numpy as np

from woodcore.evaluation.intervals import share_of
from woodcore.reports.charts import Point, calibration_chart, coverage_chart
from woodcore.reports.parts import Chart, Rows, Section, Table
from woodcore.screening.trial import Trial
from woodcore.wording import percent

_STEPS = 20
_BIN_EDGES = (0.5, 0.8, 0.9, 0.97)


def confidence_section(trial: Trial) -> Section:
    scoring, title = trial.evaluation.at(), "Coverage and calibration"
    if not scoring.rows:
        return Section(title, ["There are no test images."])
    right, sure = scoring.truth == scoring.predicted, scoring.probability
    specimens = np.array([row.specimen for row in scoring.rows])

    def points(groups: list[tuple[float, np.ndarray]]) -> list[Point]:
        shares = ((x, share_of(right[own], specimens[own].tolist())) for x, own in groups)
        return [Point(x, share) for x, share in shares if share]

    def rows(heading: str, own: list[Point]) -> Rows:
        return [{heading: point.x, "Right": point.y} for point in own]

    order, total = np.argsort(-sure, kind="stable"), len(sure)
    counts = sorted({math.ceil(total * step / _STEPS) for step in range(2, _STEPS + 1)})
    curve = points([(count / total, order[:count]) for count in counts])
    places = np.digitize(sure, _BIN_EDGES)
    members = [np.flatnonzero(places == place) for place in np.unique(places)]
    bins = points([(float(sure[own].mean()), own) for own in members])

    answered, chosen = trial.outcomes[trial.outcomes != "no_answer"], None
    covering = "The model answers none of the test images."
    if len(answered):
        chosen = len(answered) / len(trial.rows), float(np.mean(answered != "wrong"))
        covering = (
            f"Woodcore answers {percent(chosen[0])} of the test images, some by genus only, and "
            f"{percent(chosen[1])} of those answers are right."
        )
    calibrated = (
        f"On average the model is {percent(float(sure.mean()))} sure of its first guess, which is "
        f"right for {percent(float(right.mean()))}. Points below the line mean that it is too sure."
    )
    charts = [
        Chart("Coverage against accuracy", coverage_chart(curve, chosen), covering),
        Chart("Calibration", calibration_chart(bins), calibrated),
    ]
    tables = [
        Table("Coverage figures", rows("Answered", curve), folded=True),
        Table("Calibration figures", rows("Sure", bins), folded=True),
    ]
    return Section(title, [], charts, tables)
