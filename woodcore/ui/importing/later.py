"""After an import: updating its records from a sheet, and undoing it."""

from functools import partial

import streamlit as st

from woodcore.api import Lab
from woodcore.collection.importing import past_imports
from woodcore.ui.forms import Bench, try_to
from woodcore.ui.importing.sheets import accepted_slips, choose_sheet
from woodcore.ui.tables import table
from woodcore.ui.text import notice, one_page, signed
from woodcore.wording import counted, moment

_MOST_CHANGES_SHOWN = 5000


def update_records(bench: Bench) -> None:
    st.write(
        "A sheet can rename, number and describe images that are already in the collection. An "
        "empty cell changes nothing, and the whole update can be undone."
    )
    if not (sheet := choose_sheet("The sheet")):
        return
    lab = Lab(bench.workspace)
    plan = lab.update(sheet, dry_run=True).plan
    if matches := accepted_slips(plan.slips):
        plan = lab.update(sheet, dry_run=True, matches=matches).plan
    notice(*plan.notes, tone="warning")
    if not plan.changes:
        st.write("The collection already agrees with this sheet.")
        return
    st.header("What will change", anchor=False)
    bench.button(f"Make {counted(len(plan.changes), 'change')}", plan.apply, "update")
    if len(plan.changes) > _MOST_CHANGES_SHOWN:
        st.caption(f"These are the first {_MOST_CHANGES_SHOWN:,}.")
    titles = ("Of", "What", "Now", "From the sheet")
    table([dict(zip(titles, own, strict=True)) for own in plan.changes[:_MOST_CHANGES_SHOWN]])


def list_past_imports(bench: Bench) -> None:
    if not (past := past_imports(bench.workspace)):
        st.write("Nothing has been imported yet.")
        return
    st.write(
        "Undoing an import takes out what no other import has brought too. Finished runs stay as "
        "they are, and it can be put back."
    )
    for own in one_page(past, 20, "past imports"):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            signed(own["summary"], f"{own['person']}, {moment(own['made'])}", struck=own["undone"])
            reverse = partial(
                Lab(bench.workspace).undo_import, own["number"], put_back=own["undone"]
            )
            label = "Put back" if own["undone"] else "Undo"
            st.button(label, key=f"import {own['number']}", on_click=try_to, args=(reverse,))
