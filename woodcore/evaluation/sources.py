"""How a run does on each camera or batch, on pictures that it was judged without."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from safetensors import safe_open

from woodcore.evaluation.intervals import Share, share_of
from woodcore.evaluation.results import Evaluation
from woodcore.wording import counted, listed, percent

SHARED_SITTING = (
    "Pictures of one block from one sitting flatter this figure. Expect less on a new block."
)


@dataclass(frozen=True)
class SourceFigures:
    source: str
    learnt: int
    untaught: list[str]
    """The model's woods that it has not seen from this source."""
    accuracy: Share | None

    def sentence(self) -> str:
        said = f"{self.source}: none of its pictures could be tested."
        if own := self.accuracy:
            said = (
                f"{self.source}: the first guess is right for {percent(own.value)} of "
                f"{counted(own.images, 'picture')} ({own.interval})."
            )
        return said + f" Not learnt from it: {listed(self.untaught)}." * bool(self.untaught)

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"accuracy": self.accuracy and self.accuracy.as_json()}


def figures_by_source(evaluation: Evaluation) -> list[SourceFigures]:
    """The largest first. A few examples can spare no test images, so the learnt ones count too,
    each as judged by a head that was fitted without its specimen.
    """
    folder, scoring = evaluation.run.folder, evaluation.at()
    learnt = folder.learnt_rows
    judged = list(zip(scoring.rows, scoring.truth == scoring.predicted, strict=True))
    with safe_open(folder.predictions, "np") as saved:
        if "held_out" in saved.keys() and folder.calibration.held_out == "specimens":  # noqa: SIM118
            each = zip(learnt, folder.labels_of(learnt), saved.get_tensor("held_out"), strict=True)
            judged += [(row, label == guess) for row, label, guess in each if guess >= 0]
    rights, specimens, taught = defaultdict(list), defaultdict(list), defaultdict(list)
    for row, right in judged:
        rights[row.source].append(right)
        specimens[row.source].append(row.specimen)
    for row in learnt:
        taught[row.source].append(row.label)
    return [
        SourceFigures(
            source,
            len(taught[source]),
            sorted(set(folder.settings.labels).difference(taught[source])),
            share_of(np.array(rights[source]), specimens[source]),
        )
        for source in sorted({*taught, *rights}, key=lambda own: (-len(taught[own]), own))
    ]
