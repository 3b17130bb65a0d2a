"""The parts of the Collection page."""

from collections.abc import Sequence

import streamlit as st

from woodcore.catalog.connection import Row
from woodcore.collection.browsing import set_family, settle_dispute
from woodcore.ui.gallery import Tile, gallery
from woodcore.ui.text import expected_failures
from woodcore.vocabulary import FILTERS
from woodcore.workspace import Workspace

_MOST_DISPUTES_SHOWN = 10


def chosen_filters() -> dict[str, str | None]:
    return {name: st.session_state.get(f"filter {name}") for name in FILTERS}


def filter_boxes(choices: dict[str, list[str]]) -> None:
    columns = st.columns([1.7 if name == "taxon" else 1 for name in FILTERS], gap="xsmall")
    for column, (name, chosen) in zip(columns, chosen_filters().items(), strict=True):
        column.selectbox(
            "Species" if name == "taxon" else name.capitalize(),
            sorted({*choices[name], chosen} - {None}, key=str),
            index=None,
            placeholder="All",
            key=f"filter {name}",
        )


def family_editor(workspace: Workspace, taxa: Sequence[Row]) -> None:
    families = {row["genus"] or row["taxon"]: row["family"] for row in taxa if row["taxon"]}
    if not families:
        return
    with st.expander("Change the family of a genus"):
        name = st.selectbox("Genus or common name", sorted(families))
        family = st.text_input("Its family", families[name], key=f"family of {name}")
        if st.button("Save the family"):
            with expected_failures():
                set_family(workspace, name, family)
                st.rerun()


def dispute_list(workspace: Workspace, disputes: Sequence[Row]) -> None:
    st.write("Each of these was filed under two names, and stays out of training until you choose.")
    for dispute in disputes[:_MOST_DISPUTES_SHOWN]:
        picture, names = st.container(border=True).columns([1, 4])
        with picture:
            gallery(workspace, [Tile(dispute["stored"])])
        for filing in dispute["filings"]:
            with names.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    "Keep this name",
                    key=f"keep {filing['entry']}",
                    on_click=settle_dispute,
                    args=(workspace, filing["entry"]),
                )
                st.text(f"{filing['taxon']}, as {filing['file']}")
