"""The next useful step, given what a workspace holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from woodcore.catalog.images import Holdings
from woodcore.jobs.runs import Run
from woodcore.wording import counted


@dataclass(frozen=True)
class Step:
    why: str
    action: str
    page: str


def next_step(held: Holdings, runs: Sequence[Run]) -> Step:
    finished = [run for run in runs if run.finished]
    if any(run.active for run in runs):
        return Step("A model is being trained.", "Watch it", "Train")
    if held.disputed:
        why = f"Filed under two names, and so not used: {counted(held.disputed, 'image')}."
        return Step(why, "Choose the names", "Collection")
    if held.flagged:
        why = f"Perhaps misidentified, and so not used: {counted(held.flagged, 'specimen')}."
        return Step(why, "See the flags", "Curate")
    if held.taxa < 2:
        return Step("A model needs named images of at least two woods.", "Import images", "Import")
    if not finished:
        return Step("The images are ready to learn from.", "Train a model", "Train")
    newest = finished[-1].folder
    if added := held.images - len(newest.manifest) - sum(newest.settings.left_out.values()):
        why = f"The collection has gained {counted(added, 'image')} since the newest model."
        return Step(why, "Train again", "Train")
    return Step("See which woods the newest model confuses.", "See the results", "Results")
