"""Two runs on the test images that they share: what was fixed or broke, and is it luck?"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import Run
from woodcore.learning.manifest import ManifestRow
from woodcore.wording import counted

SIGNIFICANT_BELOW = 0.05


@dataclass(frozen=True)
class Pair:
    """One image, its name, and what each run called it."""

    row: ManifestRow
    truth: str
    first: str
    second: str

    @property
    def gain(self) -> int:
        return (self.second == self.truth) - (self.first == self.truth)


@dataclass(frozen=True)
class Comparison:
    first: Run
    second: Run
    rank: str
    pairs: list[Pair]
    notes: list[str]

    @property
    def fixed(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.gain > 0]

    @property
    def broken(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.gain < 0]

    @property
    def accuracies(self) -> tuple[float, float]:
        first = sum(pair.first == pair.truth for pair in self.pairs)
        second = sum(pair.second == pair.truth for pair in self.pairs)
        return first / len(self.pairs), second / len(self.pairs)

    @property
    def gains(self) -> Counter[str]:
        """For each specimen, its images fixed less its images broken."""
        gains: Counter[str] = Counter()
        for pair in self.pairs:
            gains[pair.row.specimen] += pair.gain
        return gains

    @property
    def p_value(self) -> float:
        return sign_flip_test(self.gains.values())

    def verdict(self) -> str:
        gain, p_value = sum(self.gains.values()), self.p_value
        if not gain:
            return "The two runs are right equally often."
        better = (self.second if gain > 0 else self.first).title
        p_text = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
        test = f"{p_text}, paired over {counted(len(self.gains), 'specimen')}"
        if p_value < SIGNIFICANT_BELOW:
            return f"{better} is better, by more than noise ({test})."
        return f"{better} is ahead, but the difference could be noise ({test})."

    def per_class(self) -> list[dict[str, Any]]:
        """The most changed first."""
        images, fixed, broken = (
            Counter(pair.truth for pair in pairs) for pairs in (self.pairs, self.fixed, self.broken)
        )
        return [
            {"taxon": name, "n": images[name], "fixed": fixed[name], "broken": broken[name]}
            for name in sorted(images, key=lambda name: (-fixed[name] - broken[name], name))
        ]

    def as_json(self) -> dict[str, Any]:
        def images(pairs: list[Pair]) -> list[dict[str, str]]:
            return [
                {"file": p.row.file, "truth": p.truth, "first": p.first, "second": p.second}
                for p in pairs
            ]

        return {
            "runs": [self.first.name, self.second.name],
            "synthetic": self.first.folder.settings.synthetic,
            "rank": self.rank,
            "n": len(self.pairs),
            "specimens": len(self.gains),
            "accuracy": list(self.accuracies),
            "p_value": self.p_value,
            "fixed": images(self.fixed),
            "broken": images(self.broken),
            "classes": self.per_class(),
            "notes": self.notes,
        }


def shared_ranks(first: Run, second: Run) -> list[str]:
    return [rank for rank in first.folder.settings.ranks if rank in second.folder.settings.ranks]


def compare(first: Run, second: Run, rank: str | None = None) -> Comparison:
    """By default at the lowest rank that both runs can name."""
    ranks = shared_ranks(first, second)
    if rank not in (None, *ranks):
        raise WoodcoreError(f"These runs can be compared by {' or '.join(ranks)}, not by {rank}.")
    rank = rank or ranks[0]
    before, after = _answers(first, rank), _answers(second, rank)
    # The specimen comes from the newer run: its number may have been added since.
    rows = after if second.number > first.number else before
    both = [image for image in before if image in after]
    pairs = [
        Pair(rows[image][0], before[image][0].name_at(rank), before[image][1], after[image][1])
        for image in both
        if before[image][0].name_at(rank) == after[image][0].name_at(rank)
    ]
    if not pairs:
        raise WoodcoreError(
            f"{first.title} and {second.title} share no test image of the same {rank}, so they "
            "cannot be compared. Choose other runs, or a higher rank."
        )
    notes = []
    if not len(both) == len(before) == len(after):
        notes.append(
            f"The test sets differ: {first.title} has {counted(len(before), 'image')} and "
            f"{second.title} has {len(after):,}. They are compared on the {len(pairs):,} "
            "that they share."
        )
    if renamed := len(both) - len(pairs):
        notes.append(
            f"Left out: {counted(renamed, 'image')} that the runs have under different names, "
            "through a grouping or a new determination."
        )
    if first.folder.settings.labels != second.folder.settings.labels:
        notes.append(
            "The runs learnt different classes, and fewer classes are easier to tell apart."
        )
    if any(pair.row.provisional for pair in pairs):
        notes.append(
            "Images without a specimen number count as a specimen each, so a difference may look "
            "surer than it is."
        )
    return Comparison(first, second, rank, pairs, notes)


def sign_flip_test(gains: Iterable[int]) -> float:
    """The exact two-sided chance of a total this large, were each gain as likely a loss."""
    gains = [gain for gain in gains if gain]
    chances = np.ones(1)  # of each sum of the sizes that came out as gains
    for size in map(abs, gains):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(1.0, float(chances[abs(totals) >= abs(sum(gains))].sum()))


def _answers(run: Run, rank: str) -> dict[str, tuple[ManifestRow, str]]:
    scoring = evaluate(run).at(rank)
    answers = zip(scoring.rows, scoring.predicted, strict=True)
    return {row.hash: (row, scoring.names[predicted]) for row, predicted in answers}
