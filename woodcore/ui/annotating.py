"""Choosing a queue, and a taxon's profile, on the Annotate page."""

import streamlit as st

from woodcore.annotation.queues import QUEUES, QueueChoice, last_choice
from woodcore.curation.features import NOT_ASSESSED, STATES, edit_profile, features, read_profile
from woodcore.curation.marking import archetypes
from woodcore.ui.browsing import chosen_filters, filter_boxes
from woodcore.ui.forms import Bench
from woodcore.ui.gallery import archetype_gallery
from woodcore.ui.tables import table
from woodcore.workspace import Workspace

_AS_DRAWN = "as its specimens say"


def choose_queue(workspace: Workspace, choices: dict[str, list[str]]) -> QueueChoice:
    """At first, the one that this person last worked on."""
    if "queue" not in st.session_state:
        last = last_choice(workspace)
        st.session_state["queue"] = last.kind
        st.session_state.update(
            {f"queue filter {name}": value for name, value in last.filters.items()}
        )
    kind = st.segmented_control(
        "Queue",
        QUEUES,
        required=True,
        format_func=QUEUES.__getitem__,
        key="queue",
        label_visibility="collapsed",
    )
    filters = {name: value for name, value in chosen_filters("queue filter").items() if value}
    with st.popover(f"Filters ({len(filters)})" if filters else "Filters", key="queue filters"):
        filter_boxes(choices, "queue filter", in_a_row=False)
    return QueueChoice(kind or "unseen", filters)


def profile(bench: Bench, taxa: list[str]) -> None:
    bench.outcome()
    if not taxa:
        st.write("No wood has a name yet.")
        return
    taxon = st.selectbox("Wood", taxa, width=420)
    archetype_gallery(bench.workspace, archetypes(bench.workspace).get(taxon, []), side=170)
    rows = [
        {
            "Feature": line.feature.title,
            "IAWA": line.feature.iawa,
            "Profile": f"{line.state}{' (edited)' if line.edited else ''}",
            "Specimens": ", ".join(f"{n} {state}" for state, n in line.counts.items())
            or NOT_ASSESSED,
            "What to look for": line.feature.help,
        }
        for line in read_profile(bench.workspace, taxon)
        if line.state
    ]
    if rows:
        table(rows)
    else:
        st.write("Nothing is assessed yet. Use the checklist beside an image, or edit it here.")
    with (
        bench.form(f"profile {taxon}") as form,
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        feature = form.ask(
            st.selectbox, "Feature", features(), format_func=lambda key: features()[key].title
        )
        state = form.ask(st.selectbox, "In this wood it is", (*STATES, _AS_DRAWN))
        form.button(
            "Edit the profile",
            lambda draft: edit_profile(
                draft, taxon, feature(), None if state() == _AS_DRAWN else state()
            ),
        )
