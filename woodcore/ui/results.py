"""The parts of the Results page."""

from functools import partial

import streamlit as st

from woodcore.api import Lab
from woodcore.curation.marking import archetypes_of_classes
from woodcore.evaluation.marks import figures_by_mark
from woodcore.evaluation.metrics import Figures
from woodcore.evaluation.results import Evaluation
from woodcore.evaluation.scoring import Scoring
from woodcore.jobs.retraining import changes_since, same_again
from woodcore.jobs.runs import Run
from woodcore.review.cases import of_cell
from woodcore.ui.gallery import archetype_gallery, paged_gallery, run_tile
from woodcore.ui.matrix import draw_matrix, forget_selection
from woodcore.ui.navigation import page
from woodcore.ui.review.entry import review_button
from woodcore.ui.tables import table
from woodcore.ui.text import notice
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.wording import chance, counted, percent
from woodcore.workspace import Workspace

_MEANINGS = {
    "Accuracy": "The share of test images that were named rightly.",
    "Precision": "When the model gives a name, how often it is right. Every wood counts equally.",
    "Recall": "The share of a wood's images that get its name. Every wood counts equally.",
    "F1": "Precision and recall in one figure. Every wood counts equally.",
}
_CELL_PAGE = 24
_MOST_MISTAKES_LISTED = 300


def choose_rank(evaluation: Evaluation) -> Scoring:
    settings = evaluation.run.folder.settings
    rank = st.segmented_control(
        "Rank", settings.ranks, default=settings.rank, required=True, format_func=str.capitalize
    )
    if rank == settings.rank:
        return evaluation.at(rank)
    ways = {False: f"The likeliest {settings.rank}", True: "Summed probabilities"}
    scorings = {by_sum: evaluation.at(rank, by_sum=by_sum) for by_sum in ways}
    by_sum = st.radio(
        f"The {rank} is taken from",
        list(ways),
        format_func=lambda way: f"{ways[way]} ({accuracy_text(scorings[way])})",
        horizontal=True,
        help=f"The first is the way of Ravindran et al. The second adds up each {rank} first.",
    )
    return scorings[by_sum]


def accuracy_text(scoring: Scoring) -> str:
    return percent(scoring.figures.accuracy.value if scoring.figures else None)


def headline(figures: Figures, *, unnumbered: bool) -> None:
    estimates = (figures.accuracy, figures.precision, figures.recall, figures.f1)
    for column, name, estimate in zip(st.columns(4), _MEANINGS, estimates, strict=True):
        with column.container(border=True, gap=None):
            label = name if name == "Accuracy" else f"{name}, mean over woods"
            st.metric(label, percent(estimate.value), help=_MEANINGS[name])
            st.caption(estimate.interval)
    st.caption(
        f"On {counted(figures.images, 'test image')} that the model never saw. Beneath each figure "
        f"is its 95% interval, over {counted(figures.specimens, 'specimen')}"
        + (", counting each image without a number as one." if unnumbered else ".")
    )


def matrix(workspace: Workspace, evaluation: Evaluation, scoring: Scoring) -> None:
    """The chart, and the images of the cell that was clicked."""
    draw_matrix(evaluation, scoring, partial(_open_cell, workspace, evaluation.run, scoring))


def mistakes(workspace: Workspace, run: Run, scoring: Scoring) -> None:
    """The same images without the chart, and so within reach of a keyboard."""
    confusions = scoring.confusions()
    if not confusions:
        notice("The model made no mistakes on these test images.")
        return
    chosen = st.selectbox(
        "Mistake, commonest first",
        confusions[:_MOST_MISTAKES_LISTED],
        format_func=lambda c: f"{c.truth} taken for {c.predicted} ({counted(c.images, 'image')})",
    )
    _cell_images(workspace, run, scoring, chosen.truth, chosen.predicted, "listed")


@st.dialog("Images in this cell", width="large", on_dismiss=forget_selection)
def _open_cell(
    workspace: Workspace, run: Run, scoring: Scoring, truth: str, predicted: str
) -> None:
    if workspace.synthetic:
        notice(SYNTHETIC_NOTICE, tone="warning")
    _cell_images(workspace, run, scoring, truth, predicted, "clicked")


def _cell_images(
    workspace: Workspace, run: Run, scoring: Scoring, truth: str, predicted: str, key: str
) -> None:
    images = scoring.cell(truth, predicted)
    docket = of_cell(run, scoring, truth, predicted)
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{counted(len(images), 'image')} of {docket.title}", tone="plain")
        review_button("See why", docket, f"review {key}", primary=True)
    tiles = [
        run_tile(row, row.taxon, f"{chance(probability)} sure of {predicted}")
        for row, probability in images
    ]
    paged_gallery(workspace, tiles, f"{key} {truth} {predicted}", _CELL_PAGE, side=230)
    archetypes = archetypes_of_classes(workspace, scoring.rows, scoring.rank)
    if shown := [own for name in {truth: 0, predicted: 0} for own in archetypes.get(name, [])[:2]]:
        st.subheader("Archetypes", anchor=False)
        archetype_gallery(workspace, shown, side=230)


def by_mark(workspace: Workspace, scoring: Scoring) -> None:
    rows = [
        {
            "Mark": mark,
            "Test images": own.images,
            "Accuracy": percent(own.accuracy.value),
            "95% interval": own.accuracy.interval,
        }
        for mark, own in figures_by_mark(workspace, scoring).items()
    ]
    if rows:
        table(rows)
        st.caption("By the marks that the images have today.")
    else:
        st.write("None of these test images is marked yet. Mark them on the Annotate page.")


def offer_retraining(workspace: Workspace, run: Run) -> None:
    if changes := changes_since(workspace, run):
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(changes, tone="warning")
            if st.button(
                "Retrain", type="primary", help="From cached features, without fine-tuning."
            ):
                Lab(workspace).train(detach=True, **vars(same_again(run)))
                st.switch_page(page("Train"))
