"""The answers and verdicts that a run gives on its own test images."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from woodcore.collection.names import parse_taxon
from woodcore.evaluation.intervals import Share, share_of
from woodcore.evaluation.results import Evaluation
from woodcore.learning.manifest import ManifestRow
from woodcore.screening.answers import Answer, Rule
from woodcore.screening.claims import Claim, Judge

OUTCOMES = ("right", "genus_only", "no_answer", "wrong")
CLAIM_TITLES = {
    "confirmed": "A true claim is confirmed",
    "false_alarms": "A true claim raises a false alarm",
    "caught_substitutions": "A false claim is caught",
    "missed_substitutions": "A false claim passes",
}


def answer_titles(rank: str) -> dict[str, str]:
    genus = {"genus_only": "Right genus only"} if rank == "species" else {}
    return {"right": f"Right {rank}", **genus, "no_answer": "No answer", "wrong": "Wrong name"}


@dataclass(frozen=True)
class Trial:
    evaluation: Evaluation

    @property
    def rows(self) -> list[ManifestRow]:
        return self.evaluation.rows

    @cached_property
    def judge(self) -> Judge:
        """Under the run's own names, so that later edits change no figure."""
        return Judge(self.evaluation.run.folder)

    @cached_property
    def answers(self) -> list[Answer]:
        folder = self.evaluation.run.folder
        rule = Rule(folder.settings.classes, folder.settings.rank, folder.calibration.limits)
        return list(map(rule.decide, self.evaluation.evidence()))

    @cached_property
    def outcomes(self) -> np.ndarray:
        """One of OUTCOMES for each image."""
        return np.array(list(map(self._outcome, self.rows, self.answers, strict=True)), str)

    def share(self, chosen: np.ndarray, among: Sequence[int] | None = None) -> Share | None:
        places = range(len(self.rows)) if among is None else among
        return share_of(chosen[list(places)], [self.rows[i].specimen for i in places])

    def answer_shares(self) -> dict[str, Share | None]:
        return {outcome: self.share(self.outcomes == outcome) for outcome in OUTCOMES}

    @cached_property
    def claim_shares(self) -> dict[str, Share | None]:
        """Each image is claimed as what it is, and as the wood that it most nearly passes for."""
        folder = self.evaluation.run.folder
        labels, rank = folder.settings.labels, folder.settings.rank
        places = folder.labels_of(self.rows)
        learnt = [index for index, place in enumerate(places) if place >= 0]
        rivals = self.evaluation.probabilities.copy()
        rivals[learnt, [places[index] for index in learnt]] = -1

        def verdicts(claimed: Sequence[int]) -> np.ndarray:
            claims = (Claim(labels[i], self.judge.woods(labels[i], rank), []) for i in claimed)
            found = map(self.judge.verdict, claims, self.answers, strict=True)
            return np.array([verdict.name for verdict in found], str)

        true, false = verdicts(places), verdicts(rivals.argmax(1).tolist())
        return {
            "confirmed": self.share(true == "consistent", learnt),
            "false_alarms": self.share(true == "inconsistent", learnt),
            "caught_substitutions": self.share(false == "inconsistent"),
            "missed_substitutions": self.share(false == "consistent"),
        }

    def as_json(self) -> dict[str, Any]:
        parts = {"answers": self.answer_shares(), "claims": self.claim_shares}
        return {
            part: {name: share and share.as_json() for name, share in shares.items()}
            for part, shares in parts.items()
        }

    def _outcome(self, row: ManifestRow, answer: Answer) -> str:
        settings = self.evaluation.run.folder.settings
        if not answer.rank:
            return "no_answer"
        if row.name_at(answer.rank) == answer.taxon:
            return "right" if answer.rank == settings.rank else "genus_only"
        taxon = parse_taxon(row.taxon, [row.genus])
        # Of an image that is known only to genus, no more can be checked.
        if taxon and taxon.genus_only and row.label not in settings.labels:
            named = (own for own in settings.classes if own[answer.rank] == answer.taxon)
            return "genus_only" if next(named).get("genus") == row.genus else "wrong"
        return "wrong"
