"""Reading every file of an import to its end, before anything is planned."""

from collections.abc import Sequence
from dataclasses import dataclass

from woodcore.collection.arrivals import Arrival, Skipped, examine
from woodcore.collection.restoring import Export, unwrap
from woodcore.collection.sources import Source, SourceFile
from woodcore.collection.tables import WORKBOOK_SUFFIXES
from woodcore.progress import Progress, in_parallel, silent


@dataclass(frozen=True)
class Examined:
    """A source whose files have been read. This is the slow part, and needs no options."""

    name: str
    arrivals: list[Arrival]
    skipped: list[Skipped]
    export: Export | None = None
    sheets: Sequence[SourceFile] = ()
    """Those that lay among the images."""


def examine_source(source: Source, progress: Progress = silent) -> Examined:
    source, export = unwrap(source)
    outcomes = in_parallel(examine, source.files, "Checking the files", progress, gives_way=True)
    return Examined(
        source.name,
        [page for outcome in outcomes if isinstance(outcome, list) for page in outcome],
        [outcome for outcome in outcomes if isinstance(outcome, Skipped)],
        export,
        [
            file
            for file in source.files
            if file.path.lower().endswith((".csv", ".tsv", *WORKBOOK_SUFFIXES))
        ],
    )
