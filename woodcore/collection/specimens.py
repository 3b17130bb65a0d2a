"""Which piece of wood each arriving image shows, and whether given splits respect that."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from woodcore.catalog.connection import Row
from woodcore.collection.arrivals import Arrival, content_hash
from woodcore.collection.names import tidy
from woodcore.collection.terms import squashed
from woodcore.errors import WoodcoreError
from woodcore.wording import counted, listed

_NO_NUMBER = re.compile(r"0*|unk(nown)?0*|na|nan|none|null|sn")


class SplitCutsSpecimens(WoodcoreError):
    """The given splits would test a model on wood that it has learnt from."""


def accession_number(text: str) -> str | None:
    """The number as text, or None for the marks that stand in for a missing one."""
    return None if _NO_NUMBER.fullmatch(squashed(text)) else tidy(text)


def assign_specimens(arrivals: Sequence[Arrival], known: Sequence[Row]) -> list[str]:
    """Set each arrival's specimen, and return the numbers that several woods share.

    Many collections number their blocks 1, 2, 3 within each wood, so such a number makes one
    specimen per wood.
    """
    held = {
        (label, row["taxon"]): row["specimen"]
        for row in known
        for label in (row["accession"], row["hash"])
        if label
    }
    claims = [*held, *((a.accession, a.taxon.name) for a in arrivals if a.number and a.taxon)]
    woods_per_label = Counter(label for label, wood in set(claims) if wood)
    shared = set()
    for arrival in arrivals:
        wood = arrival.taxon.name if arrival.taxon else None
        label = arrival.accession or arrival.hash
        if (label, wood) in held:
            arrival.specimen = held[label, wood]
        elif not arrival.number:
            piece = f"{arrival.file_hash or label}{wood}"
            arrival.specimen = "provisional-" + content_hash(piece.encode())[:16]
        elif wood and woods_per_label[label] > 1:
            arrival.specimen = f"{label} ({wood})"
            shared.add(label)
        else:
            arrival.specimen = label
    return sorted(shared)


def refuse_cut_specimens(arrivals: Sequence[Arrival], known: Sequence[Row]) -> None:
    copies: dict[str, set[str]] = defaultdict(set)
    for arrival in arrivals:
        if arrival.split:
            copies[arrival.hash].add(arrival.split)
    earlier = {row["hash"]: row["given_split"] for row in known if row["provisional"]}
    splits: dict[str, set[str]] = defaultdict(set)
    for arrival in arrivals:
        split = arrival.split or earlier.get(arrival.hash)
        # Identical files in two splits count as training, and take their specimen with them.
        if arrival.number and split and len(copies.get(arrival.hash, ())) < 2:
            splits[arrival.specimen].add(split)
    for row in known:
        if row["specimen"] in splits and row["split"] and row["hash"] not in copies:
            splits[row["specimen"]].add(row["split"])
    if cut := sorted(specimen for specimen, sides in splits.items() if len(sides) > 1):
        raise SplitCutsSpecimens(
            f"The given splits cut through {counted(len(cut), 'specimen')} ({listed(cut, 20)}), so "
            "a model would be tested on wood that it has learnt from. Nothing was saved. Correct "
            "the splits, or let Woodcore deal them afresh by specimen."
        )
