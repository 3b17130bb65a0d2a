"""A run's test figures, split by what anatomists have said of the images."""

from woodcore.catalog import decisions
from woodcore.catalog.connection import connect
from woodcore.evaluation.metrics import Figures
from woodcore.evaluation.scoring import Scoring
from woodcore.vocabulary import ARTIFACTS, MARKS
from woodcore.workspace import Workspace


def figures_by_mark(workspace: Workspace, scoring: Scoring) -> dict[str, Figures]:
    """By today's marks, so images can be marked after a run. Empty while none has one."""
    with connect(workspace) as catalog:
        marked, regions = (decisions.present(catalog, kind) for kind in ("mark", "region"))
    marks = {image: own[""] for image, own in marked.items()}
    groups = {title: {i for i in marks if marks[i] == mark} for mark, title in MARKS.items()}
    groups["With an artifact drawn on it"] = {
        image
        for image, own in regions.items()
        if any(r["label"] in ARTIFACTS for r in own.values())
    }
    if not any(row.hash in group for group in groups.values() for row in scoring.rows):
        return {}
    groups["Not marked"] = {row.hash for row in scoring.rows} - marks.keys()
    return {title: own for title, group in groups.items() if (own := scoring.among(group).figures)}
