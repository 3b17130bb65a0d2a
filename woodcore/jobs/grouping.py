"""Taxa that an expert wants learnt as one class, such as 'Khaya + Swietenia'."""

from collections.abc import Sequence

from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import RANKS

Lineage = dict[str, str]
"""A name at each rank."""
JOINER = " + "


def grouped(lineages: Sequence[Lineage], groups: Sequence[str], rank: str) -> list[Lineage]:
    """The lineages under the groups' names.

    Genera or families that a group spans are joined too, so that each class keeps one parent.
    """
    ranks = RANKS[RANKS.index(rank) :]
    joined: dict[str, dict[str, str]] = {name: {} for name in ranks}
    for group in groups:
        members = _members(group, lineages, ranks)
        inside = [own for own in lineages if members & {own[name] for name in ranks}]
        if twice := sorted(joined[rank].keys() & {own[rank] for own in inside}):
            raise WoodcoreError(f"{twice[0]} is in two groups. Leave it in one.")
        joined[rank] |= {own[rank]: JOINER.join(sorted(members)) for own in inside}
        for above in ranks[1:]:
            spanned = {own[above] for own in inside}
            earlier = {joined[above].get(name) for name in spanned}
            spanned |= {name for name, whole in joined[above].items() if whole in earlier}
            joined[above] |= dict.fromkeys(spanned, JOINER.join(sorted(spanned)))
    return [
        own | {name: joined[name].get(own[name], own[name]) for name in ranks} for own in lineages
    ]


def _members(group: str, lineages: Sequence[Lineage], ranks: Sequence[str]) -> set[str]:
    known = {own[name].casefold(): own[name] for own in lineages for name in ranks}
    # A name may hold a plus of its own, so a spaced one is tried first.
    parts = [tidy(part) for part in group.split(JOINER if JOINER in group else "+")]
    for part in parts:
        if part.casefold() not in known:
            raise WoodcoreError(
                f"The group '{group}' names '{part}', which is no {' or '.join(ranks)} of this "
                "run's images. Check the spelling, the rank and the filters."
            )
    return {known[part.casefold()] for part in parts}
