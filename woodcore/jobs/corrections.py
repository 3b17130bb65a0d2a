"""Test specimens that were corrected because a model disagreed with them."""

from collections.abc import Sequence

from safetensors.numpy import load_file

from woodcore.catalog import decisions, specimens
from woodcore.catalog.connection import Connection, Row
from woodcore.jobs.status import run_folders
from woodcore.learning.run_folder import RunFolder
from woodcore.workspace import Workspace


def corrected_after_dispute(
    workspace: Workspace, catalog: Connection, collection: Sequence[Row], test_split: str
) -> int:
    """A dispute is an accepted doubt of the audit's, or an earlier run's mistake."""
    named = specimens.ever_corrected(catalog)
    tested = [image for image in collection if image["split"] == test_split]
    touched = [image for image in tested if _left_out(image) or image["specimen"] in named]
    if not touched:
        return 0
    disputed_as = _mistaken(workspace) | {
        image: verdicts["labels"]["taxon"]
        for image, verdicts in decisions.present(catalog, "finding").items()
        if verdicts.get("labels", {}).get("accepted")
    }
    return len(
        {
            image["specimen"]
            for image in touched
            if image["hash"] in disputed_as
            and (_left_out(image) or disputed_as[image["hash"]] != image["taxon"])
        }
    )


def _left_out(image: Row) -> bool:
    return image["excluded"] or image["flagged"] or image["mark"] == "exclude"


def _mistaken(workspace: Workspace) -> dict[str, str]:
    """Each test image that a run got wrong, with the name that it first had."""
    wrong: dict[str, str] = {}
    for folder in map(RunFolder, run_folders(workspace.runs)):
        if folder.predictions.exists():
            rows, answers = (
                folder.test_rows,
                load_file(folder.predictions)["probabilities"].argmax(1),
            )
            for row, label, answer in zip(rows, folder.labels_of(rows), answers, strict=True):
                if label not in (-1, answer):
                    wrong.setdefault(row.hash, row.taxon)
    return wrong
