"""Which name, if any, Woodcore stands behind."""

from dataclasses import dataclass

import numpy as np

from woodcore.learning.ranks import summed
from woodcore.learning.run_folder import RunSettings

SURE_FROM = 0.8


@dataclass(frozen=True)
class Answer:
    taxon: str | None
    reason: str | None = None
    """Why there is no name, or only a genus."""


def decide(
    probabilities: np.ndarray, likeness: float, settings: RunSettings, familiar_from: float | None
) -> Answer:
    if familiar_from is None:
        return Answer(None, "The model has learnt from too few images to be sure of anything.")
    # Probabilities only compare the known woods: a picture of a cat can still get 99%.
    if likeness < familiar_from:
        return Answer(
            None,
            "This is unlike the images that the model has learnt from. Is it another wood, "
            "camera or magnification?",
        )
    if probabilities.max() >= SURE_FROM:
        return Answer(settings.labels[int(probabilities.argmax())])
    if settings.rank == "species":
        genera, totals = summed(probabilities, settings.classes, "genus")
        if totals.max() >= SURE_FROM:
            return Answer(genera[int(totals.argmax())], "The genus is clear, but not the species.")
    return Answer(None, "Several woods fit about as well. Try a picture of another spot.")
