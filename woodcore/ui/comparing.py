"""The parts of the Compare page."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from woodcore.evaluation.comparison import Comparison, Pair, compare, shared_ranks
from woodcore.evaluation.papers import HEADINGS, cell_text, paper_tables
from woodcore.evaluation.results import evaluate
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.jobs.studies import (
    STUDY_TITLES,
    Study,
    estimate_study,
    queue_study,
    study_options,
)
from woodcore.learning.recipes import find_recipe
from woodcore.ui.curves import validation_curves
from woodcore.ui.estimates import show_estimate
from woodcore.ui.gallery import paged_gallery, run_tile
from woodcore.ui.navigation import go_to, page
from woodcore.ui.run_options import choose_images, choose_settings
from woodcore.ui.runs import pick_run
from woodcore.ui.tables import table
from woodcore.ui.text import notice
from woodcore.wording import counted, percent
from woodcore.workspace import Workspace


def two_runs(workspace: Workspace, finished: Sequence[Run]) -> None:
    if len(finished) < 2:
        st.write("Once two runs have finished, you can see here which is better, and where.")
        go_to("Train", "Train a model")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first, second = pick_run("First run", finished, 1), pick_run("Second run", finished)
        ranks = shared_ranks(first, second)
        rank = st.segmented_control(
            "Rank", ranks, default=ranks[0], required=True, format_func=str.capitalize
        )
    comparison = compare(first, second, rank)
    notice(comparison.verdict())
    notice(*comparison.notes, tone="warning")
    before, after = map(percent, comparison.accuracies)
    figures: dict[str, str | int] = {
        "First run's accuracy": before,
        "Second run's accuracy": after,
        "Images fixed by the second": len(comparison.fixed),
        "Images broken by the second": len(comparison.broken),
    }
    for column, (name, figure) in zip(st.columns(4, border=True), figures.items(), strict=True):
        column.metric(name, figure)
    st.caption(f"On {counted(len(comparison.pairs), 'test image')} that neither run has learnt.")
    _changes(workspace, comparison)
    validation_curves({run.title: run for run in (first, second) if run.journal.points}, "two")


def _changes(workspace: Workspace, comparison: Comparison) -> None:
    classes = [row for row in comparison.per_class() if row["fixed"] or row["broken"]]
    if not classes:
        return
    counts, pictures = st.columns([2, 3], gap="medium")
    with counts:
        headings = (comparison.rank.capitalize(), "Test images", "Fixed", "Broken")
        table([dict(zip(headings, row.values(), strict=True)) for row in classes])
    with pictures:
        wood = st.selectbox(
            "Show the images of",
            [row["taxon"] for row in classes],
            None,
            placeholder="All these woods",
        )
        for heading, pairs in (("Fixed", comparison.fixed), ("Broken", comparison.broken)):
            if tiles := [
                run_tile(p.row, p.truth, _change(p)) for p in pairs if wood in (None, p.truth)
            ]:
                st.subheader(heading, anchor=False)
                paged_gallery(
                    workspace, tiles, f"{heading} {wood} {len(tiles)}", per_page=8, side=140
                )


def _change(pair: Pair) -> str:
    return f"was taken for {pair.first}" if pair.gain > 0 else f"now taken for {pair.second}"


def study_results(studies: Sequence[Study]) -> None:
    by_title = {study.title: study for study in reversed(studies)}
    study = by_title[st.selectbox("Study", by_title)]
    finished = [run for run in study.runs if run.finished]
    if len(finished) < len(study.runs):
        st.write(f"{len(finished)} of its {len(study.runs)} runs have finished.")
    if finished:
        notice(*evaluate(finished[0]).caveats, tone="warning")
    for heading, rows in paper_tables(study).items():
        st.subheader(heading, anchor=False)
        table(
            [{HEADINGS[key]: cell_text(key, value) for key, value in row.items()} for row in rows]
        )
    st.caption("On this collection's test images. They are not the paper's images or figures.")
    by_rank = study.paper == "ravindran"
    names = (run.recipe_title + f", {run.folder.settings.rank}" * by_rank for run in study.runs)
    validation_curves(dict(zip(names, study.runs, strict=True)), "study")


def new_study(workspace: Workspace, runs: Sequence[Run]) -> None:
    paper = st.radio(
        "Repeat a paper's comparison on this collection",
        STUDY_TITLES,
        None,
        format_func=STUDY_TITLES.__getitem__,
    )
    if paper is None:
        return
    every = study_options(paper, TrainOptions())
    common = choose_images(workspace, runs, "genus" if paper == "ravindran" else None)
    common = choose_settings(workspace, find_recipe(every[0].recipe), common, in_study=True)
    weights = (
        options.chosen_recipe().weights.sentence() for options in study_options(paper, common)
    )
    notice(*dict.fromkeys(weights), tone="plain")
    ready = show_estimate((paper, common), partial(estimate_study, workspace, paper, common))
    if st.button(f"Queue all {len(every)} runs", type="primary", disabled=not ready):
        with st.spinner("Queueing"):
            queue_study(workspace, paper, common)
        st.switch_page(page("Train"))
