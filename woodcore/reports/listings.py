"""How often a model's answer puts a wood on the wrong side of CITES."""

from dataclasses import dataclass

import numpy as np

from woodcore.evaluation.intervals import Share
from woodcore.screening.cites import Standing
from woodcore.screening.screener import Screener
from woodcore.screening.trial import Trial

_LISTED = ("listed", "by origin")


@dataclass(frozen=True)
class Crossings:
    listed_as_unlisted: Share | None
    listed_as_by_origin: Share | None
    """Such as red sanders passing as a Pterocarpus that is listed only from Africa."""
    unlisted_as_listed: Share | None
    escaping: list[str]
    """The listed woods that passed as less strictly listed ones."""
    standings: dict[str, Standing]
    """Of each class."""


def crossings(trial: Trial, screener: Screener) -> Crossings:
    """Only a wrong name crosses. A genus counts as listed if any species of it is."""
    judge, cites, settings = screener.judge, screener.cites, screener.run.folder.settings
    of_taxon = {row.taxon: row for row in trial.rows}
    standing = {taxon: cites.standing(judge.meanings.of(taxon)) for taxon in of_taxon}
    truth = np.array([standing[row.taxon] for row in trial.rows], str)
    said = np.array(
        [
            cites.standing(judge.woods(answer.taxon, answer.rank)) if outcome == "wrong" else ""
            for answer, outcome in zip(trial.answers, trial.outcomes, strict=True)
        ],
        str,
    )

    def share(chosen: np.ndarray, among: np.ndarray) -> Share | None:
        return trial.share(chosen, np.flatnonzero(among).tolist())

    is_listed, strict = np.isin(truth, _LISTED), truth == "listed"
    escaped = (is_listed & (said == "unlisted")) | (strict & (said == "by origin"))
    return Crossings(
        share(said == "unlisted", is_listed),
        share(said == "by origin", strict),
        share(np.isin(said, _LISTED), truth == "unlisted"),
        sorted({trial.rows[index].label for index in np.flatnonzero(escaped)}),
        {wood: cites.standing(judge.woods(wood, settings.rank)) for wood in settings.labels},
    )
