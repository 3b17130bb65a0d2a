"""Model cues against hand-lens features, for one wood or for all."""

import math
from collections.abc import Callable, Sequence

import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

from woodcore.colours import BLUE, INK
from woodcore.evaluation.intervals import Mean
from woodcore.review.cases import of_images
from woodcore.review.cues import Weighing, is_weighed, subjects_by_wood, weigh_all
from woodcore.review.reliance import Reliance, reliance_on_kinds, resting_on_artifacts
from woodcore.ui.charts import show_chart
from woodcore.ui.gallery import Tile, paged_gallery
from woodcore.ui.progress import progress_bar
from woodcore.ui.review.choosing import Chosen
from woodcore.ui.review.entry import review_button
from woodcore.ui.tables import table
from woodcore.ui.text import notice
from woodcore.wording import counted, times


def show(chosen: Chosen) -> None:
    witness = chosen.witness
    by_wood = subjects_by_wood(chosen.workspace, chosen.run, chosen.scoring)
    st.caption(
        "Does the model look at what an anatomist looks at? Vessels are found for you. Draw "
        "parenchyma, rays, ring boundaries and artifacts on the Annotate page. The images are the "
        "run’s test images, and any other with a drawn region."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wood = st.selectbox("Wood", by_wood, None, placeholder="All woods", width=420)
        subjects = by_wood[wood] if wood else [one for own in by_wood.values() for one in own]
        weighed = [subject for subject in subjects if is_weighed(witness, subject)]
        waiting = len(subjects) - len(weighed)
        pressed = waiting and st.button(f"Weigh {counted(waiting, 'image')}", type="primary")
    if pressed:
        with progress_bar() as progress:
            weigh_all(witness, subjects, progress)
        st.rerun()
    weighings = weigh_all(witness, weighed)
    if not weighings:
        st.write("No image has been weighed yet." if subjects else "This run has no such images.")
        return
    if waiting:
        notice(f"These figures are of {len(weighed):,} of the {len(subjects):,} images.")
    _kinds(wood or "these woods", weighings)
    _artifacts(chosen, weighings)
    if not wood:
        of_image = {own.subject.image["hash"]: own for own in weighings}
        hashes = {name: [one.image["hash"] for one in own] for name, own in by_wood.items()}
        _each_wood(
            {name: [of_image[i] for i in own if i in of_image] for name, own in hashes.items()}
        )


def _kinds(wood: str, weighings: Sequence[Weighing]) -> None:
    kinds = reliance_on_kinds(weighings)
    if not kinds:
        st.write("No vessels were found in these images, and no region is drawn on them.")
        return
    notice(*(" ".join(own.sentences(wood)) for own in kinds), tone="plain")
    show_chart(_figure(kinds))
    bare = sum(not own.cues for own in weighings)
    unnumbered = any(own.subject.image["provisional"] for own in weighings)
    st.caption(
        "Whiskers are 95% intervals over specimens"
        + (", counting each image without a number as one. " if unnumbered else ". ")
        + "Most vessels are smaller than a cell of the map, so judge them by painting out."
        + f" Left out, with no measurable vessel or region: {counted(bare, 'image')}." * bool(bare)
    )


def _figure(kinds: Sequence[Reliance]) -> go.Figure:
    titles = ["Share of the heat ÷ share of the area", "Fall in the odds, against random areas"]
    figure = make_subplots(1, 2, shared_yaxes=True, subplot_titles=titles)
    sides = (([own.times_chance for own in kinds], 1), ([own.extra_fall for own in kinds], 0))
    for column, (means, chance) in enumerate(sides, 1):
        points = go.Scatter(
            y=[own.kind for own in kinds],
            x=[mean and mean.value for mean in means],
            error_x={"array": [mean and mean.reach for mean in means]},
            hovertext=[mean and counted(mean.images, "image") for mean in means],
            hoverinfo="text",
            mode="markers",
            marker={"size": 11, "color": BLUE},
        )
        figure.add_trace(points, 1, column)
        figure.add_vline(chance, 1, column, line={"dash": "dot", "color": INK, "width": 1})
    factors = (0.001, 0.01, 0.1, 0.5, 1, 2, 10, 100, 1000, 1_000_000)
    ticks = {"tickvals": list(map(math.log, factors)), "ticktext": [f"{f:,}×" for f in factors]}
    figure.update_xaxes(ticks, col=2)
    figure.update_xaxes(ticksuffix="×", rangemode="tozero", col=1)
    figure.update_yaxes(autorange="reversed")
    return figure.update_layout(height=110 + 45 * len(kinds), showlegend=False)


def _artifacts(chosen: Chosen, weighings: Sequence[Weighing]) -> None:
    st.subheader("Answers that rest on an artifact", anchor=False)
    resting, drawn = (
        resting_on_artifacts(weighings),
        sum(bool(w.subject.artifacts) for w in weighings),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(
            f"{len(resting):,} of the {counted(drawn, 'image')} with an artifact drawn. Painting "
            "it out overturns such an answer or halves its probability, and random areas do not."
            if drawn
            else "No artifact is drawn on these images."
        )
        images, rank = [own.subject.image for own in resting], chosen.scoring.rank
        if images:
            docket = of_images("Answers that rest on an artifact", chosen.run, rank, images)
            review_button("Review them", docket, "review artifacts", primary=False)
    tiles = [
        Tile(image["stored"], image["taxon"], (f"Answer: {own.answer}", *own.subject.artifacts))
        for own, image in zip(resting, images, strict=True)
    ]
    paged_gallery(chosen.workspace, tiles, "resting on artifacts", 12, side=170)


def _each_wood(by_wood: dict[str, list[Weighing]]) -> None:
    rows = [
        {
            "Wood": wood,
            "Region": own.kind,
            "Heat, times chance": _with_interval(own.times_chance, lambda ratio: max(ratio, 0)),
            "Fall in the odds, times random": _with_interval(own.extra_fall, math.exp),
            "Images": (either := own.times_chance or own.extra_fall) and either.images,
        }
        for wood, weighings in by_wood.items()
        for own in reliance_on_kinds(weighings)
    ]
    if rows:
        st.subheader("Each wood", anchor=False)
        table(rows)


def _with_interval(mean: Mean | None, as_factor: Callable[[float], float]) -> str | None:
    if mean is None:
        return None
    value, low, high = (
        times(as_factor(min(mean.value + side * (mean.reach or 0), 20))) for side in (0, -1, 1)
    )
    return value if mean.reach is None or low == high else f"{value} ({low} to {high})"
