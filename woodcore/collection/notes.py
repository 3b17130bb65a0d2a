"""What a curator should hear about an import before saving it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from woodcore.catalog.connection import Row
from woodcore.collection.arrivals import Arrival
from woodcore.collection.matching import Matches
from woodcore.collection.sheets import Sheet
from woodcore.wording import counted, listed

_REWRITTEN_NUMBER = re.compile(r"\d+\.0|\d[.,]\d+E\+\d+|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")


def sheet_notes(sheet: Sheet, matches: Matches) -> Iterator[str]:
    yield from sheet.notes
    if sheet.roles[matches.heading] != "file":
        yield f"The sheet's rows were matched to the images by its column '{matches.heading}'."
    for misses, problem in (
        (matches.unmatched, "matching no readable image"),
        (matches.ambiguous, "not naming one image beyond doubt, and so not used"),
    ):
        if misses:
            lines = listed(f"{miss.place} ({miss.text or 'empty'})" for miss in misses)
            yield f"The sheet has {counted(len(misses), 'row')} {problem}: {lines}."
    numbers = {row.said.get("specimen", "") for row in sheet.rows}
    if rewritten := sorted(filter(_REWRITTEN_NUMBER.fullmatch, numbers)):
        yield (
            "Specimen numbers that a spreadsheet may have rewritten, and that are kept as they "
            f"stand: {listed(rewritten)}."
        )


def arrival_notes(
    arrivals: Sequence[Arrival], known: Sequence[Row], shared_numbers: Sequence[str]
) -> Iterator[str]:
    files = {arrival.hash: arrival.file.path for arrival in arrivals}
    # For each image, everything that this import and earlier ones say of it.
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    earlier = [row | {"split": row["given_split"]} for row in known if row["hash"] in files]
    now = [arrival.as_row() | {"provisional": not arrival.number} for arrival in arrivals]
    for row in earlier + now:
        for field in ("taxon", "split") if row["provisional"] else ("taxon", "split", "specimen"):
            if row[field]:
                said[row["hash"], field].add(row[field])

    if repeats := len(arrivals) - len(files) + len(earlier):
        yield (
            "Identical to another file here or in the collection, and so kept once, with its "
            f"first source, plane and scale: {counted(repeats, 'file')}."
        )
    for field, outcome in (
        ("taxon", "names, and left out of training until you choose on the Collection page"),
        ("split", "splits, and so used for training"),
        ("specimen", "specimens, and kept with the first"),
    ):
        if torn := [file for image, file in files.items() if len(said[image, field]) > 1]:
            yield f"Filed under two {outcome}: {listed(torn, 3)}."
    if stacks := {arrival.file.path for arrival in arrivals if arrival.page}:
        yield f"Several pages, each taken as an image of one specimen: {listed(sorted(stacks), 3)}."
    if shared_numbers:
        yield (
            "Specimen numbers that several woods share, taken as a separate specimen of each: "
            f"{listed(shared_numbers)}."
        )
    if unnamed := sum(not said[image, "taxon"] for image in files):
        yield f"Without a name, and so not used in training: {counted(unnamed, 'image')}."
    if unnumbered := sum(not said[image, "specimen"] for image in files):
        yield (
            f"No specimen number was found for {counted(unnumbered, 'image')}. Without numbers, "
            "pictures of one block can be both learnt and tested, which flatters the accuracy. "
            "The audit offers groups of them for a curator to confirm."
        )
