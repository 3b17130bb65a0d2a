"""Teaching the model a new camera, and how it does on each."""

from dataclasses import replace
from functools import partial

import streamlit as st

from woodcore.api import Lab
from woodcore.collection.names import tidy
from woodcore.collection.planning import ImportPlan
from woodcore.evaluation.results import evaluate
from woodcore.evaluation.sources import SHARED_SITTING, figures_by_source
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.retraining import same_again
from woodcore.jobs.runs import Run
from woodcore.learning.recipes import ROBUST
from woodcore.learning.splits import EXAMPLES
from woodcore.ui.importing.images import choose_images, show_summary, with_offers
from woodcore.ui.importing.keys import key, start_over
from woodcore.ui.progress import progress_bar
from woodcore.ui.tables import table
from woodcore.ui.text import notice
from woodcore.wording import counted, listed, percent
from woodcore.workspace import Workspace


def accuracy_table(run: Run) -> None:
    woods = len(run.folder.settings.classes)
    table(
        [
            {
                "Camera or batch": own.source,
                "Woods learnt from it": f"{woods - len(own.untaught):,} of {woods:,}",
                "Pictures learnt": own.learnt,
                "Pictures tried": own.accuracy.images if own.accuracy else 0,
                "First guess right": percent(own.accuracy.value) if own.accuracy else None,
                "95% interval": own.accuracy.interval if own.accuracy else None,
            }
            for own in figures_by_source(evaluate(run))
        ]
    )
    st.caption(
        f"Each picture was tried on a model that had learnt only the other ones. {SHARED_SITTING}"
    )


def add_camera(workspace: Workspace, run: Run) -> None:
    st.write(
        f"Take {EXAMPLES} or more pictures of each known wood with it, from different blocks if "
        "you can, and put them in one folder for each wood. A wood that you leave out will seldom "
        "get an answer from this camera."
    )
    with st.container(horizontal=True):
        name = tidy(st.text_input("The camera's name", key=key("camera"), width=320))
        scale = st.number_input(
            "Its scale in µm per pixel, if known", 0.001, value=None, format="%g", width=260
        )
    examined, lab, settings = choose_images(workspace), Lab(workspace), run.folder.settings
    if examined is None:
        return
    if not name:
        notice("Give the camera a name.")
        return
    add = partial(lab.import_images, examined)
    offered = with_offers(
        partial(add, dry_run=True),
        {"source": name, "um_per_px": scale, "kind": settings.kind, "plane": settings.plane},
        known := {row.taxon for row in run.folder.learnt_rows},  # or one wood would become two
    )
    if not offered:
        return
    plan, options = offered
    show_summary(plan)
    notice(*_gaps(plan, known), tone="warning")
    if st.button("Add the camera and retrain", type="primary", disabled=not plan.new_images):
        with progress_bar() as progress:
            add(progress=progress, **options)
        lab.train(detach=True, **vars(_with_source(same_again(run), name)))
        start_over()
        st.rerun()


def _gaps(plan: ImportPlan, known: set[str]) -> list[str]:
    given = {own["taxon"]: own["images"] for own in plan.taxa() if own["taxon"]}
    gaps = {
        "Not among the model's woods, so check the spelling": given.keys() - known,
        "No pictures": known - given.keys(),
        f"Fewer than {EXAMPLES} pictures": {own for own in given if given[own] < EXAMPLES} & known,
    }
    return [
        f"{gap}, {counted(len(woods), 'wood')}: {listed(sorted(woods))}."
        for gap, woods in gaps.items()
        if woods
    ]


def _with_source(options: TrainOptions, source: str) -> TrainOptions:
    filters = dict(options.filters)
    if "source" in filters:
        filters["source"] = [*filters["source"], source]
    return replace(options, recipe=ROBUST.name, filters=filters)
