"""`recipes` and `train`."""

import sys
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from typing import Any

from woodcore.api import Lab
from woodcore.cli.output import open_workspace, show
from woodcore.cli.runs import show_finished, show_packed, show_queued
from woodcore.evaluation.caveats import left_out_notes
from woodcore.jobs.estimating import estimate_run
from woodcore.jobs.launching import preview_run, train_elsewhere
from woodcore.jobs.options import TrainOptions
from woodcore.learning.recipes import RECIPES, Recipe
from woodcore.learning.settings import SETTINGS, settings_of
from woodcore.progress_bars import progress_bars
from woodcore.vocabulary import RUN_FILTERS
from woodcore.workspace import Workspace


def recipes(arguments: Namespace) -> None:
    every, lines = [_about_recipe(recipe) for recipe in RECIPES.values()], []
    for recipe in every:
        defaults = ", ".join(
            f"{name.replace('_', '-')} {v}" for name, v in recipe["settings"].items()
        )
        lines += [
            f"{recipe['name']}: {recipe['summary']}",
            f"  {recipe['backbone']} (licence: {recipe['licence']})",
            f"  {defaults}",
        ]
    show(arguments, every, lines)


def train(arguments: Namespace) -> None:
    workspace, options = open_workspace(arguments), train_options(arguments)
    if arguments.dry_run:
        _preview(arguments, workspace, options)
    elif arguments.detach:
        show_queued(arguments, Lab(workspace).train(detach=True, **vars(options)).run)
    elif arguments.pack:
        with progress_bars() as progress:
            run = train_elsewhere(workspace, options, arguments.pack, progress)
        show_packed(arguments, run, arguments.pack)
    else:
        if options.chosen_recipe().fine_tunes:
            print("Timing a few steps.", file=sys.stderr)
            print(estimate_run(workspace, options).sentence(), file=sys.stderr)
        show_finished(arguments, workspace, Lab(workspace).train(**vars(options)).run)


def train_options(arguments: Namespace) -> TrainOptions:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    plain = (
        "recipe",
        "rank",
        "seed",
        "kind",
        "plane",
        "keep_genus_only",
        "backbone",
        "weights",
        "device",
    )
    return TrainOptions(
        **{name: given[name] for name in plain if name in given},
        filters={name: given[name] for name in RUN_FILTERS if name in given},
        groups=arguments.group,
        settings={own.name: given[own.name] for own in SETTINGS if own.name in given},
    )


def _preview(arguments: Namespace, workspace: Workspace, options: TrainOptions) -> None:
    recipe, selection = options.chosen_recipe(), preview_run(workspace, options)
    estimate = estimate_run(workspace, options, selection)
    document = _about_recipe(recipe) | asdict(estimate)
    document |= {
        "classes": [lineage[options.rank] for lineage in selection.classes],
        "images": Counter(row.use for row in selection.manifest),
        "left_out": selection.left_out,
    }
    lines = [selection.sentence(), *left_out_notes(selection.left_out), recipe.weights.sentence()]
    show(arguments, document, [*lines, estimate.sentence()])


def _about_recipe(recipe: Recipe) -> dict[str, Any]:
    return {
        "name": recipe.name,
        "summary": recipe.summary,
        "backbone": recipe.weights.backbone,
        "licence": recipe.weights.licence,
        "settings": {own.name: getattr(recipe, own.name) for own in settings_of(recipe)},
    }
