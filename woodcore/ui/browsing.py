"""The parts of the Collection page."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from woodcore.catalog.connection import Row
from woodcore.collection.browsing import set_family, values_of_field
from woodcore.curation.determinations import settle_dispute
from woodcore.ui.forms import Bench
from woodcore.ui.gallery import Tile, gallery
from woodcore.ui.text import expected_failures
from woodcore.vocabulary import FILTERS
from woodcore.workspace import Workspace

MOST_OFFERED = 2000
"""A longer list of choices is slow to draw, so the rest are typed."""
_MOST_DISPUTES_SHOWN = 10


def chosen_filters(key: str = "filter") -> dict[str, str | None]:
    return {name: st.session_state.get(f"{key} {name}") for name in FILTERS}


def filter_boxes(
    choices: dict[str, list[str]], key: str = "filter", *, in_a_row: bool = True
) -> None:
    widths = [1.7 if name == "taxon" else 1 for name in FILTERS]
    places = (
        st.columns(widths, gap="xsmall") if in_a_row else [st.container(width=320)] * len(FILTERS)
    )
    for place, (name, chosen) in zip(places, chosen_filters(key).items(), strict=True):
        place.selectbox(
            "Species" if name == "taxon" else name.capitalize(),
            sorted({*choices[name][:MOST_OFFERED], chosen} - {None}, key=str),
            accept_new_options=len(choices[name]) > MOST_OFFERED,
            index=None,
            placeholder="All",
            key=f"{key} {name}",
        )


def chosen_fields() -> dict[str, str]:
    name = st.session_state.get("filter field")
    value = st.session_state.get(f"filter by {name}")
    return {name: value} if name and value else {}


def field_boxes(workspace: Workspace, fields: Sequence[str]) -> None:
    if not fields:
        return
    with st.container(horizontal=True, gap="xsmall"):
        options: dict[str, Any] = {"index": None, "placeholder": "All", "width": 300}
        name = st.selectbox("Field from a sheet", fields, key="filter field", **options)
        if name:
            values = values_of_field(workspace, name)
            options["accept_new_options"] = len(values) > MOST_OFFERED
            st.selectbox("Its value", values[:MOST_OFFERED], key=f"filter by {name}", **options)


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


def dispute_list(bench: Bench, disputes: Sequence[Row]) -> None:
    st.write("Each of these was filed under two names, and stays out of training until you choose.")
    for dispute in disputes[:_MOST_DISPUTES_SHOWN]:
        picture, names = st.container(border=True).columns([1, 4])
        with picture:
            gallery(bench.workspace, [Tile(dispute["stored"])])
        for filing in dispute["filings"]:
            with names.container(horizontal=True, vertical_alignment="center"):
                key = f"keep {filing['hash']} {filing['entry']}"
                bench.button("Keep this name", partial(settle_dispute, filing=filing), key)
                st.text(f"{filing['taxon']}, as {filing['file']}")
