"""Queueing all the runs that fill one paper's tables."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from woodcore.errors import WoodcoreError
from woodcore.jobs.estimating import Estimate, estimate_run
from woodcore.jobs.launching import preview_run, train_in_background
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

STUDY_TITLES = {
    "kilic": "Kılıç: four transformers, with and without augmentation",
    "ravindran": "Ravindran et al.: both poolings, on species and on genera",
}


@dataclass(frozen=True)
class Study:
    paper: str
    runs: list[Run]

    @property
    def title(self) -> str:
        return f"{STUDY_TITLES[self.paper]} (runs {self.runs[0].number}–{self.runs[-1].number})"


def study_options(paper: str, common: TrainOptions) -> list[TrainOptions]:
    """`common` gives whatever the study does not vary."""
    if paper == "kilic":
        return [
            replace(common, recipe=recipe, settings={**common.settings, "augment": augment})
            for augment in (False, True)
            for recipe in ("deit", "vit", "beit", "swin")
        ]
    if paper == "ravindran":
        return [
            replace(common, recipe=recipe, rank=rank)
            for recipe in ("vgg16-avg", "vgg16-max")
            for rank in ("species", "genus")
        ]
    raise WoodcoreError(
        f"There is no study called '{paper}'. Choose from {', '.join(STUDY_TITLES)}."
    )


def estimate_study(
    workspace: Workspace, paper: str, common: TrainOptions, progress: Progress = silent
) -> Estimate:
    every, estimates = study_options(paper, common), []
    for done, options in enumerate(every):
        progress("Timing a few steps of each run", done, len(every))
        estimates.append(estimate_run(workspace, options))
    return reduce(add, estimates)


def queue_study(workspace: Workspace, paper: str, common: TrainOptions) -> Study:
    every = study_options(paper, common)
    for options in every:  # refuse before any is queued
        options.chosen_recipe()
        preview_run(workspace, options)
    key = f"{paper} {uuid.uuid4().hex}"
    return Study(paper, [train_in_background(workspace, options, key) for options in every])


def studies_among(runs: Sequence[Run]) -> list[Study]:
    grouped = defaultdict(list)
    for run in runs:
        if key := run.folder.settings.study:
            grouped[key].append(run)
    return [Study(key.split()[0], own) for key, own in grouped.items()]
