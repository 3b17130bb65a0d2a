"""A study's results, laid out as its paper lays out its own."""

from typing import Any

from woodcore.evaluation.results import evaluate
from woodcore.evaluation.scoring import Scoring
from woodcore.jobs.runs import Run
from woodcore.jobs.studies import Study

Tables = dict[str, list[dict[str, Any]]]
"""Rows under each table's heading. A run that has not finished has None for its figures."""
HEADINGS = {
    "model": "Model",
    "run": "Run",
    "state": "State",
    "seconds": "Duration",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "accuracy": "Accuracy",
    "patch_accuracy": "Patch accuracy",
    "image_accuracy": "Image accuracy",
}


def paper_tables(study: Study) -> Tables:
    tables: Tables = {}
    for run in study.runs:
        recipe = run.folder.settings.recipe
        if study.paper == "kilic":
            heading = "With augmentation" if recipe.augment else "Without augmentation"
            tables.setdefault(heading, []).append(_kilic_row(run))
        else:
            tables.setdefault(recipe.title, []).extend(_ravindran_rows(run))
    return tables


def cell_text(key: str, value: Any) -> str | None:
    if key == "seconds" and value is not None:
        return f"{value / 60:.2f} min"
    return f"{value:.1%}" if isinstance(value, float) else value


def _kilic_row(run: Run) -> dict[str, Any]:
    figures = evaluate(run).at().figures if run.finished else None
    return _row(run.folder.settings.recipe.title, run) | {
        "seconds": run.journal.seconds if run.finished else None,
        **{
            name: figures and getattr(figures, name).value
            for name in ("precision", "recall", "f1", "accuracy")
        },
    }


def _ravindran_rows(run: Run) -> list[dict[str, Any]]:
    settings = run.folder.settings
    models = {settings.rank: f"{settings.rank.capitalize()} ({len(settings.classes)} classes)"}
    if settings.rank == "species":
        models["genus"] = "Genus, from the species model"
    evaluation = evaluate(run) if run.finished else None
    return [
        _row(model, run)
        | {
            "patch_accuracy": _accuracy(evaluation.patches_at(rank) if evaluation else None),
            "image_accuracy": _accuracy(evaluation.at(rank) if evaluation else None),
        }
        for rank, model in models.items()
    ]


def _row(model: str, run: Run) -> dict[str, Any]:
    return {"model": model, "run": run.name, "state": run.status.state}


def _accuracy(scoring: Scoring | None) -> float | None:
    return scoring.figures.accuracy.value if scoring and scoring.figures else None
