"""Which heat map suits a recipe. Both tests use validation images only.

    python -m benchmarks.maps planted WORKSPACE RECIPE FOLDER SHEET
    python -m benchmarks.maps deletion WORKSPACE RUN [IMAGES]

`planted` trains RECIPE briefly in the new WORKSPACE, on two classes that differ in an ink mark.
`deletion` scores the maps of a trained run, and times them against a prediction.
"""

import csv
import random
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.planting import MARKED, import_planted, plant
from woodcore.cli.output import table
from woodcore.explain.deletion import score_by_deletion
from woodcore.explain.explainer import Explainer
from woodcore.explain.methods import methods_for
from woodcore.explain.questions import Question
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import finished_run, finished_runs
from woodcore.learning.prediction import Predictor
from woodcore.learning.recipes import RECIPES
from woodcore.workspace import Workspace

LEARNT, TRIED = 120, 12
BRIEFLY = {"epochs": 3, "head_epochs": 3, "patches": 60, "test_patches": 10}


def pictures(folder: str, sheet: str, split: str, count: int) -> list[bytes]:
    with Path(sheet).open(encoding="utf-8") as rows:
        files = [row["file"] for row in csv.DictReader(rows) if row["split"] == split]
    return [Path(folder, file).read_bytes() for file in random.Random(0).sample(files, count)]


def planted(workspace: Workspace, recipe: str, folder: str, sheet: str) -> None:
    if not finished_runs(workspace):
        import_planted(workspace, pictures(folder, sheet, "train", LEARNT))
        settings = {name: own for name, own in BRIEFLY.items() if getattr(RECIPES[recipe], name)}
        train_now(workspace, TrainOptions(recipe, settings=settings))
    run, rng = finished_run(workspace).folder, np.random.default_rng(1)
    explainer, methods = Explainer(run, workspace.images), methods_for(run.settings.recipe)
    heats = np.zeros((TRIED, len(methods), 2))
    for content, own in zip(pictures(folder, sheet, "validation", TRIED), heats, strict=True):
        marked = plant(content, rng)
        for index, method in enumerate(methods):
            question = Question.about(run.settings, method.name, MARKED)
            heat = explainer.heat(explainer.look(marked.content), question)
            own[index] = marked.heat_on_marks(heat.full_size()[0])
    rows = [[m.name, *own] for m, own in zip(methods, heats.mean(0).round(1), strict=True)]
    print(*table(["Method", "Heat on the cue", "On the decoy"], rows), sep="\n")


def deletion(workspace: Workspace, name: str, images: str = "12") -> None:
    run = finished_run(workspace, name).folder
    validation = [row for row in run.manifest if row.split == "validation"]
    tried = [
        (row.label, (workspace.images / row.stored).read_bytes())
        for row in random.Random(0).sample(validation, int(images))
    ]
    predict, rows = Predictor(run), []
    for method in methods_for(run.settings.recipe):
        explainer, scores, seconds = Explainer(run, workspace.images), [], []
        for label, content in tried:
            question, started = Question.about(run.settings, method.name, label), time.monotonic()
            predict(content)
            predicted = time.monotonic()
            heat = explainer.heat(look := explainer.look(content), question)
            seconds.append((time.monotonic() - predicted) / (predicted - started))
            judge = partial(explainer.confidence, question)
            score = score_by_deletion(judge, look.sight, heat.cells)
            scores.append((score.hottest, score.chance, score.coldest, score.better))
        rows.append([method.name, *np.mean(scores, 0).round(2), round(np.median(seconds), 1)])
    headings = ["Method", "Hottest", "Random", "Coldest", "Share better", "Time in predictions"]
    print(*table(headings, rows), sep="\n")


if __name__ == "__main__":
    test, place, *others = sys.argv[1:]
    (planted if test == "planted" else deletion)(Workspace.locate(place), *others)
