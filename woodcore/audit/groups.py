"""Images without a specimen number that probably show one block."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from woodcore.audit.duplicates import connected
from woodcore.audit.findings import Finding
from woodcore.catalog.connection import Row
from woodcore.collection.file_names import time_in_name
from woodcore.wording import counted, day, duration

# Joining two blocks only costs test images, and parting one flatters the figures.
LONGEST_PAUSE = timedelta(minutes=2)


def probable_specimens(images: Sequence[Row], same_spot: np.ndarray) -> Iterator[Finding]:
    """Of one name, and shot in one burst or of one spot. `same_spot` pairs places in `images`."""
    free = {i for i, image in enumerate(images) if image["provisional"] and not image["disputed"]}
    times = {i: time for i in free if (time := _taken(images[i]))}
    sittings, specimens = defaultdict(list), defaultdict(list)
    for i in sorted(times, key=times.__getitem__):
        sittings[images[i]["source"], images[i]["taxon"]].append(i)
    for i in free:
        specimens[images[i]["specimen"]].append(i)
    pairs = [
        *(pair for own in specimens.values() for pair in pairwise(own)),
        *(
            (first, second)
            for own in sittings.values()
            for first, second in pairwise(own)
            if times[second] - times[first] <= LONGEST_PAUSE
        ),
        *(
            (first, second)
            for first, second in same_spot.tolist()
            if {first, second} <= free and images[first]["taxon"] == images[second]["taxon"]
        ),
    ]
    held = Counter(image["taxon"] for image in images)
    for group in connected(np.array(pairs, int).reshape(-1, 2), len(images)):
        own = [images[i] for i in sorted(group, key=lambda i: times.get(i, datetime.max))]
        if len({image["specimen"] for image in own}) > 1:
            moments = sorted(times[i] for i in group if i in times)
            yield _finding(own, moments, alone=len(own) == held[own[0]["taxon"]])


def _taken(image: Row) -> datetime | None:
    return datetime.fromisoformat(image["taken"]) if image["taken"] else time_in_name(image["file"])


def _finding(images: Sequence[Row], times: Sequence[datetime], *, alone: bool) -> Finding:
    taxon, count = images[0]["taxon"], counted(len(images), "image")
    pauses = [second - first for first, second in pairwise(times)]
    how = "show the same spots of wood, or follow each other closely"
    if not pauses:
        how = "show the same spots of wood"
    elif len(times) == len(images) and max(pauses) <= LONGEST_PAUSE:
        span = duration(max((times[-1] - times[0]).total_seconds(), 1))
        how = f"were taken within {span} on {day(times[0])}"
    cut = len({image["split"] for image in images} - {None}) > 1
    why = (
        f"{count} of {taxon or 'unnamed wood'} {how}."
        + " They lie in several splits, which flatters the figures." * cut
        + " They are all that there is of this wood, which could then not be tested." * alone
    )
    score = 0.5 * cut + 0.5 * (1 - 1 / len(images))
    return Finding("groups", [image["hash"] for image in images], taxon, score, why)
