"""The chart of why a run fails."""

import plotly.graph_objects as go
import streamlit as st

from woodcore.colours import BLUE, ORANGE
from woodcore.review.cases import of_mistakes, tally
from woodcore.ui.charts import show_chart
from woodcore.ui.review.choosing import Chosen
from woodcore.ui.review.entry import review_button
from woodcore.vocabulary import CAUSES
from woodcore.wording import counted

_REMEDIES = {
    "model": "Add specimens of these woods, or try fine-tuning.",
    "label": "A curator should settle the flags. Then retrain.",
    "artifact": "Draw the artifacts on the Annotate page, or photograph a clean surface.",
    "atypical": "Add more specimens that show this anatomy.",
    "same": "Add the pair to the look-alikes, and consider learning them as one class.",
    "poor": "Exclude these images, or take them again.",
}


def show(chosen: Chosen) -> None:
    mistakes = of_mistakes(chosen.run, chosen.scoring)
    found = tally(chosen.workspace, mistakes)
    with st.container(horizontal=True, vertical_alignment="center"):
        total = counted(len(mistakes.cases), "mistake")
        st.write(f"{found.mistakes.total():,} of {total} on test images reviewed.")
        if found.waiting:
            review_button("Review the rest", mistakes, "the rest", primary=True)
    every = found.mistakes + found.others
    if not every:
        st.write("No finding has been recorded for this run yet.")
        return
    causes = sorted(CAUSES, key=lambda cause: (-found.mistakes[cause], -every[cause]))
    series = (("Test mistakes", found.mistakes, ORANGE), ("Other images", found.others, BLUE))
    bars = [
        go.Bar(
            name=name,
            y=[CAUSES[cause] for cause in causes],
            x=[counts[cause] for cause in causes],
            text=[counts[cause] or "" for cause in causes],
            textangle=0,
            orientation="h",
            marker_color=colour,
            showlegend=True,
        )
        for name, counts, colour in series
        if counts
    ]
    axes = {"yaxis": {"autorange": "reversed"}, "xaxis": {"visible": False}}
    show_chart(go.Figure(bars, axes | {"barmode": "stack", "height": 340}))
    st.subheader("What to do", anchor=False)
    st.write("\n".join(f"- **{CAUSES[own]}.** {_REMEDIES[own]}" for own in causes if every[own]))
