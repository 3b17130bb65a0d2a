"""What has changed in the collection since a run, and training it again."""

from woodcore.catalog.memory import until_changed
from woodcore.errors import WoodcoreError
from woodcore.jobs.launching import preview_run
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.learning.recipes import QUICK
from woodcore.wording import counted
from woodcore.workspace import Workspace


def same_again(run: Run) -> TrainOptions:
    """The same images and classes from cached features. A fine-tuned run becomes a quick one."""
    settings, recipe = run.folder.settings, run.folder.settings.recipe
    same_network = not recipe.fine_tunes
    return TrainOptions(
        recipe.name if same_network else QUICK.name,
        rank=settings.rank,
        seed=settings.seed,
        kind=settings.kind,
        plane=settings.plane,
        keep_genus_only=settings.keep_genus_only,
        filters=settings.filters,
        groups=settings.groups,
        settings={"size": recipe.size} if same_network else {},
        backbone=recipe.weights.backbone if same_network and not recipe.weights.file else None,
        weights=recipe.weights.file if same_network else None,
        device=settings.device,
    )


@until_changed(32)
def changes_since(workspace: Workspace, run: Run) -> str | None:
    """In a sentence, or None if a new run would use the same images under the same names."""
    before = run.folder.manifest
    try:
        now = {row.hash: row for row in preview_run(workspace, same_again(run)).manifest}
    except WoodcoreError as error:
        return f"The collection has changed so that this run cannot be repeated. {error}"
    kept = [(row, now[row.hash]) for row in before if row.hash in now]
    counts = {
        "renamed": sum(old.taxon != new.taxon for old, new in kept),
        "moved to another specimen": sum(old.specimen != new.specimen for old, new in kept),
        "left out": len(before) - len(kept),
        "added": len(now) - len(kept),
    }
    changes = [f"{counted(count, 'image')} {change}" for change, count in counts.items() if count]
    if not changes:
        return None
    return f"Since this run: {', '.join(changes)}. Its figures are still those of the old labels."
