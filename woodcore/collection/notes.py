"""What a curator should hear about an import before saving it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from woodcore.catalog.connection import Row
from woodcore.collection.arrivals import Arrival
from woodcore.collection.matching import Matches
from woodcore.collection.sheets import Sheet
from woodcore.wording import counted, listed


def sheet_notes(sheet: Sheet, matches: Matches, paths: Sequence[str]) -> Iterator[str]:
    for rows, problem in (
        (matches.unmatched, "matching no readable image"),
        (matches.ambiguous, "not naming one image beyond doubt, and so not used"),
    ):
        if rows:
            lines = listed(f"line {row.line} ({row.file})" for row in rows)
            yield f"The sheet has {counted(len(rows), 'row')} {problem}: {lines}."
    if missing := [path for path in paths if path not in matches.fields]:
        yield f"The sheet says nothing of {counted(len(missing), 'image')}: {listed(missing, 3)}."
    if sheet.unused_columns:
        yield f"Columns of the sheet not used: {listed(sheet.unused_columns)}."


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
            "pictures of one block can be both learnt and tested, which flatters the accuracy."
        )
