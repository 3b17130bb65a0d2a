"""One way in to every export of the collection."""

from functools import partial
from pathlib import Path

import pandas as pd

from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.exports.coco import as_coco
from woodcore.exports.darwin_core import as_darwin_core
from woodcore.exports.folders import path_in_export, write_images
from woodcore.exports.records import history_table, label_table, prediction_table, review_table
from woodcore.exports.selection import Selection
from woodcore.files import destination, write_atomically
from woodcore.jobs.runs import run_to_identify_with
from woodcore.progress import Progress
from woodcore.reports.spreadsheets import frame_as
from woodcore.vocabulary import EXPORTS

_TABLES = {
    "labels": label_table,
    "specimens": as_darwin_core,
    "reviews": review_table,
    "history": history_table,
}


def table_of(what: str, selection: Selection, run: str | None = None) -> pd.DataFrame:
    if what == "predictions":
        table = prediction_table(evaluate(run_to_identify_with(selection.workspace, run)))
        wanted = table["hash"].isin([image["hash"] for image in selection.images])
        return table if selection.whole else table[wanted].reset_index(drop=True)
    if what not in _TABLES:
        raise WoodcoreError(f"A table is one of {', '.join(_TABLES)} or predictions, not '{what}'.")
    return _TABLES[what](selection)


def write_export(
    what: str, selection: Selection, out: str | Path, run: str | None, progress: Progress
) -> int:
    """Returns the number of images, regions or rows."""
    if what not in EXPORTS:
        raise WoodcoreError(f"An export is one of {', '.join(EXPORTS)}, not '{what}'.")
    place = (
        Path(out).expanduser() if what == "images" else destination(out, *EXPORTS[what].suffixes)
    )
    if what == "images":
        write_images(selection, place, progress)
        return len(selection.images)
    if what == "regions":
        content, count = as_coco(selection, partial(path_in_export, selection))
    else:
        table = table_of(what, selection, run)
        content, count = frame_as(table, place.suffix.lower(), what), len(table)
    write_atomically(place, content)
    return count
