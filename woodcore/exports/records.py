"""Images, predictions, reviews and history, each as a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from woodcore.catalog import decisions, specimens
from woodcore.catalog.connection import Row, connect
from woodcore.collection.headings import HASH_COLUMN, READ_COLUMNS, RENAMED, SHOWN_COLUMNS
from woodcore.collection.terms import squashed
from woodcore.evaluation.results import Evaluation
from woodcore.exports.selection import Selection
from woodcore.learning.manifest import ManifestRow
from woodcore.screening.trial import Trial
from woodcore.vocabulary import CAUSES, UNKNOWN_FAMILY

_COLUMNS = (*READ_COLUMNS, *SHOWN_COLUMNS)
_TAKEN = set(map(squashed, _COLUMNS))


def label_table(selection: Selection, paths: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A sheet that an import or an update reads back. `paths` has each image's, by hash."""
    notes = selection.facts("note")
    rows = [
        image
        | {
            "file": paths[image["hash"]] if paths else image["file"],
            "species": image["taxon"],
            "family": None if image["family"] == UNKNOWN_FAMILY else image["family"],
            "collection": image["owner"],
            "specimen": image["number"],
            "note": notes[image["hash"]].get(""),
            "imported_as": image["file"],
            HASH_COLUMN: image["hash"],
        }
        for image in selection.images
    ]
    return with_fields(pd.DataFrame(rows, columns=_COLUMNS), selection.images, selection.fields)


def with_fields(
    table: pd.DataFrame, images: Sequence[Row], fields: Mapping[str, Mapping[str, str]]
) -> pd.DataFrame:
    more = pd.DataFrame([fields[image["hash"]] for image in images], index=table.index)
    taken = _TAKEN | set(map(squashed, table.columns))
    return table.join(more.rename(columns=lambda own: own + RENAMED * (squashed(own) in taken)))


def prediction_table(evaluation: Evaluation) -> pd.DataFrame:
    """For each test image, the first guess and the answer that screening would give."""
    labels = evaluation.run.folder.settings.labels
    guesses = [labels[index] for index in evaluation.probabilities.argmax(1)]
    rows = pd.DataFrame(evaluation.rows, columns=ManifestRow._fields)
    table = rows[["file", "hash", "specimen", "source", "label"]]
    return table.assign(
        predicted=guesses,
        probability=evaluation.probabilities.max(1).astype(float),
        right=table["label"] == guesses,
        answer=pd.array([answer.taxon for answer in Trial(evaluation).answers], "str"),
        run=evaluation.run.name,
    )


def review_table(selection: Selection) -> pd.DataFrame:
    images = {image["hash"]: image for image in selection.images}
    with connect(selection.workspace) as catalog:
        findings = decisions.signed(catalog, "review", by_last=True)
    rows = [
        images[own["subject"]] | own | {"run": own["key"], "finding": CAUSES[own["value"]]}
        for own in findings
        if own["subject"] in images
    ]
    columns = ["file", "hash", "specimen", "taxon", "run", "finding", "person", "made"]
    return _with_times(pd.DataFrame(rows, columns=columns), "made")


def history_table(selection: Selection) -> pd.DataFrame:
    """Oldest first. Under a filter, the decisions about its images, specimens and taxa."""
    hashes = [image["hash"] for image in selection.images]
    with connect(selection.workspace) as catalog:
        taxa = {image["taxon"] for image in selection.images if image["taxon"]}
        about = (
            None if selection.whole else [*hashes, *specimens.forerunners(catalog, hashes), *taxa]
        )
        found = sorted(decisions.history(catalog, about, None), key=lambda own: own["entry"])
    columns = ["made", "person", "summary", "held", "undone", "reversed_by", "reversed"]
    return _with_times(pd.DataFrame(found, columns=columns), "made", "reversed")


def _with_times(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """As ISO text in UTC, since a workbook's dates have no time zone."""
    times = {own: pd.to_datetime(table[own].astype(float), unit="s") for own in columns}
    return table.assign(**{own: times[own].dt.strftime("%Y-%m-%dT%H:%M:%SZ") for own in columns})
