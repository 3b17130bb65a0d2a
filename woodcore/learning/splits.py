"""Dealing whole specimens to splits and folds, taxon by taxon."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

HELD_OUT_SHARE = 0.15
EXAMPLES = 5
"""Of each wood, from a new camera."""


def deal_splits(
    taxa: Mapping[str, str], settled: Mapping[str, str], seed: int, examples: Container[str] = ()
) -> dict[str, str]:
    """A split for each specimen in `taxa` (specimen to taxon) that has none in `settled`.

    Each goes where its taxon is short, so that a growing collection stays near 70/15/15.
    `examples` go to training, while their taxon keeps half its share of the test.
    """
    dealt = {}
    for specimens in _shuffled_by_taxon(taxa, seed):
        have = Counter(settled[specimen] for specimen in specimens if specimen in settled)
        share = max(1, round(HELD_OUT_SHARE * len(specimens)))
        wanted = {"train": 1, "test": share, "validation": share if len(specimens) > 3 else 0}
        for specimen in specimens:
            if specimen not in settled:
                split = next((name for name in wanted if have[name] < wanted[name]), "train")
                if specimen in examples and 2 * have["test"] >= share:
                    split = "train"
                have[split] += 1
                dealt[specimen] = split
    return dealt


def spare_for_validation(units: Mapping[str, str], seed: int) -> set[str]:
    """Some of `units` (specimen or image to label), leaving each label one to learn from."""
    spared = set()
    for own in _shuffled_by_taxon(units, seed):
        spared.update(own[: min(len(own) - 1, max(1, round(HELD_OUT_SHARE * len(own))))])
    return spared


def deal_folds(specimens: Sequence[str], labels: Sequence[str], folds: int, seed: int) -> list[int]:
    """A fold for each image. A taxon's specimens are spread over as many folds as possible."""
    by_taxon = _shuffled_by_taxon(dict(zip(specimens, labels, strict=True)), seed)
    in_turn = (specimen for group in by_taxon for specimen in group)
    fold_of = {specimen: turn % folds for turn, specimen in enumerate(in_turn)}
    return [fold_of[specimen] for specimen in specimens]


def _shuffled_by_taxon(taxa: Mapping[str, str], seed: int) -> list[list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for specimen in sorted(taxa):
        groups[taxa[specimen]].append(specimen)
    for taxon, specimens in groups.items():
        random.Random(f"{seed} {taxon}").shuffle(specimens)
    return [groups[taxon] for taxon in sorted(groups)]
