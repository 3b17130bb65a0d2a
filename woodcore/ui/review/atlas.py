"""The map of the collection in a run's feature space."""

from collections import Counter
from html import escape
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from woodcore.colours import BLUE, COLOURS, GREY, ORANGE
from woodcore.evaluation.scoring import Scoring
from woodcore.review.atlas import Atlas
from woodcore.review.cases import of_images
from woodcore.ui.gallery import collection_tile, paged_gallery
from woodcore.ui.progress import progress_bar
from woodcore.ui.review.choosing import Chosen
from woodcore.ui.review.entry import review_button
from woodcore.wording import counted

# Shapes as well as colours, since few colours can be told apart.
_MARKERS = [
    {"symbol": symbol, "color": colour}
    for symbol, colour in product(("circle", "diamond", "triangle-up", "cross"), COLOURS)
]
_FAINT: dict[str, Any] = {"color": GREY, "opacity": 0.4}
_OUTCOMES: dict[str, dict[str, Any]] = {
    "Not a test image": _FAINT,
    "Named rightly": {"color": BLUE},
    "Mistaken": {"color": ORANGE, "symbol": "x", "size": 13},
}
_OTHERS = "All others"


def show(chosen: Chosen) -> None:
    atlas = Atlas.of(chosen.workspace, chosen.run)
    if not atlas.file.exists():
        st.write("Images lie close together on this map when the run’s network finds them alike.")
        if not st.button("Draw the map", type="primary"):
            return
        with progress_bar() as progress:
            atlas.points(progress)
        st.rerun()
    colouring = st.segmented_control(
        "Colour by", ["Taxon", "Source", "Error"], default="Taxon", required=True
    )
    event = st.plotly_chart(
        _figure(atlas, colouring, chosen.scoring),
        key=f"atlas {atlas.file.stem}",
        on_select="rerun",
        config={"displaylogo": False},
    )
    sampled = f" These are {len(atlas.images):,} of its {atlas.total:,} images."
    st.caption(
        "**Drag round some points to see their images.** Neighbours are alike, but the distance "
        "between clusters means little." + sampled * (len(atlas.images) < atlas.total)
    )
    if not (places := sorted({point["customdata"] for point in event.selection.points})):
        return
    images = sorted((atlas.images[place] for place in places), key=lambda own: own["taxon"] or "")
    docket = of_images("Selected on the collection map", chosen.run, chosen.scoring.rank, images)
    label = f"Review {counted(len(images), 'image')}"
    review_button(label, docket, "review selected", primary=True)
    paged_gallery(chosen.workspace, list(map(collection_tile, images)), f"on map {places}", 24, 150)


def _figure(atlas: Atlas, colouring: str, scoring: Scoring) -> go.Figure:
    points, (groups, markers) = atlas.points(), _groups(atlas, colouring, scoring)
    traces = [
        go.Scatter(
            name=escape(name, quote=False),
            x=points[own, 0].tolist(),
            y=points[own, 1].tolist(),
            customdata=own,
            hovertext=[
                f"<i>{escape(image['taxon'] or 'No name')}</i><br>{escape(image['file'])}"
                for image in map(atlas.images.__getitem__, own)
            ],
            hoverinfo="text",
            mode="markers",
            marker={"size": 7} | marker,
            showlegend=True,
        )
        for name, marker in markers.items()
        if (own := np.flatnonzero(groups == name).tolist())
    ]
    hidden = {"visible": False}
    frame = {"height": 560, "margin": {"l": 0, "r": 0, "t": 30, "b": 0}}
    return go.Figure(traces, frame | {"dragmode": "lasso", "xaxis": hidden, "yaxis": hidden})


def _groups(
    atlas: Atlas, colouring: str, scoring: Scoring
) -> tuple[np.ndarray, dict[str, dict[str, Any]]]:
    """Each image's group, and each group's marker in the order of drawing."""
    if colouring == "Error":
        untested, right, wrong = _OUTCOMES
        outcomes = np.where(scoring.truth == scoring.predicted, right, wrong)
        of_image = dict(zip((row.hash for row in scoring.rows), outcomes, strict=True))
        return np.array([of_image.get(own["hash"], untested) for own in atlas.images]), _OUTCOMES
    field = (
        {"species": "taxon"}.get(scoring.rank, scoring.rank) if colouring == "Taxon" else "source"
    )
    names = [image[field] or image["taxon"] or "No name" for image in atlas.images]
    commonest = sorted(name for name, _ in Counter(names).most_common(len(_MARKERS)))
    markers = {_OTHERS: _FAINT} | dict(zip(commonest, _MARKERS, strict=False))
    return np.array([name if name in markers else _OTHERS for name in names]), markers
