"""Decisions, with who made them and when."""

from functools import partial

import streamlit as st

from woodcore.curation.deciding import undo
from woodcore.curation.records import HISTORY_PAGE, read_history
from woodcore.ui.forms import try_to
from woodcore.ui.text import signed
from woodcore.wording import moment
from woodcore.workspace import Workspace


def show_history(workspace: Workspace, subjects: list[str] | None, key: str) -> bool:
    """Whether there is any."""
    decisions = read_history(workspace, subjects, st.session_state.get(key, 1))
    for own in decisions:
        remarks = [f"{own['person']}, {moment(own['made'])}"]
        if own["held"]:
            remarks.append("held back")
        elif own["reversed_by"]:
            act = "undone" if own["undone"] else "put back"
            remarks.append(f"{act} by {own['reversed_by']}, {moment(own['reversed'])}")
        with st.container(horizontal=True, vertical_alignment="center"):
            signed(own["summary"], " · ".join(remarks), struck=own["undone"] or own["held"])
            if not own["held"]:
                reverse = partial(undo, workspace, own["decision"], undone=not own["undone"])
                st.button(
                    "Put back" if own["undone"] else "Undo",
                    key=f"{key} {own['decision']}",
                    on_click=try_to,
                    args=(reverse,),
                )
    if decisions and decisions[0]["total"] > HISTORY_PAGE:
        st.pagination(-(-decisions[0]["total"] // HISTORY_PAGE), key=key)
    return bool(decisions)
