"""Reading a specimen's record, and the history of decisions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from woodcore.catalog import decisions, images, imports, specimens
from woodcore.catalog.connection import Connection, Row, connect
from woodcore.catalog.memory import until_changed
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

HISTORY_PAGE = 20
MOST_FOUND = 200


@dataclass(frozen=True)
class Record:
    summary: Row
    images: list[Row]
    excluded: bool
    features: dict[str, str]
    fields: dict[str, list[str]]
    """From sheets. Its images may differ in one."""
    imports: list[Row]
    subjects: list[str]
    """Whatever its history is about: its images, and the specimens that they have been."""


def specimen_title(summary: Row) -> str:
    """Its number, or else its first file."""
    return (
        summary["accession"] or f"unnumbered {(summary['file'] or 'specimen').rpartition('/')[2]}"
    )


def summary_of(catalog: Connection, specimen: str) -> Row:
    if summary := specimens.summaries(catalog, [specimen]).get(specimen):
        return summary
    raise WoodcoreError(f"There is no specimen called '{specimen}'.")


def pooled_fields(of_images: Iterable[Mapping[str, str]]) -> dict[str, list[str]]:
    values = defaultdict(set)
    for fields in of_images:
        for name, text in fields.items():
            values[name].add(text)
    return {name: sorted(own) for name, own in values.items()}


def read_record(workspace: Workspace, specimen: str) -> Record:
    with connect(workspace) as catalog:
        own = images.find(catalog, {"specimen": specimen})
        hashes = [image["hash"] for image in own]
        return Record(
            summary_of(catalog, specimen),
            own,
            bool(decisions.present(catalog, "excluded", [specimen])),
            decisions.present(catalog, "feature", [specimen])[specimen],
            pooled_fields(imports.fields_of(catalog, hashes).values()),
            specimens.imports_of(catalog, hashes),
            [specimen, *hashes, *specimens.forerunners(catalog, hashes)],
        )


@until_changed(16)
def find_specimens(workspace: Workspace, words: str, also: str | None = None) -> dict[str, str]:
    """The first few that match, each with a line that describes it."""
    with connect(workspace) as catalog:
        found = [*filter(None, [also]), *specimens.search(catalog, words, MOST_FOUND)]
        about = specimens.summaries(catalog, found)
    return {
        name: f"{specimen_title(about[name])} · {about[name]['taxon'] or 'no name'}"
        for name in found
        if name in about and about[name]["images"]
    }


def read_history(
    workspace: Workspace, subjects: list[str] | None = None, page: int = 1
) -> list[Row]:
    with connect(workspace) as catalog:
        return decisions.history(catalog, subjects, HISTORY_PAGE, (page - 1) * HISTORY_PAGE)


def held_decisions(workspace: Workspace) -> list[Row]:
    with connect(workspace) as catalog:
        return decisions.waiting(catalog)
