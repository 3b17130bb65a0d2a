"""What was done, by whom and when."""

from datetime import datetime, time
from functools import partial

import streamlit as st

from woodcore.access.roles import Right
from woodcore.catalog.connection import Row
from woodcore.catalog.events import KINDS, Search
from woodcore.curation.deciding import undo
from woodcore.curation.records import HISTORY_PAGE, read_history
from woodcore.ui.forms import try_to
from woodcore.ui.text import signed
from woodcore.upkeep.history import PAGE_SIZE, search_history
from woodcore.wording import moment
from woodcore.workspace import Workspace


def show_history(workspace: Workspace, subjects: list[str], key: str) -> None:
    """The decisions about one specimen."""
    decisions = read_history(workspace, subjects, st.session_state.get(key, 1))
    for own in decisions:
        act = "undone" if own["undone"] else "put back"
        reversed_by = own["reversed_by"] and not own["held"]
        remark = f"{act} by {own['reversed_by']}, {moment(own['reversed'])}" if reversed_by else ""
        _entry(workspace, own, remark)
    _pages(decisions, HISTORY_PAGE, key)


def lab_history(workspace: Workspace) -> None:
    state = st.session_state
    since, until = (state.get(f"history {end}") for end in ("from", "to"))
    search = Search(
        state.get("history person"),
        state.get("history kind"),
        state.get("history words") or "",
        since and datetime.combine(since, time.min).timestamp(),
        until and datetime.combine(until, time.max).timestamp(),
    )
    key = f"page of {search}"
    found, people = search_history(workspace, search, state.get(key, 1))
    if not people:
        st.write("Nothing has been done yet.")
        return
    with st.container(horizontal=True):
        st.selectbox("Person", people, None, placeholder="Anyone", key="history person")
        st.selectbox("Kind", KINDS, None, placeholder="All", key="history kind")
        st.text_input("Words", placeholder="Such as a number or a file", key="history words")
        st.date_input("From", None, key="history from")
        st.date_input("To", None, key="history to")
    if not found:
        st.write("Nothing matches.")
    for own in found:
        _entry(workspace, own, own["kind"].lower())
    _pages(found, PAGE_SIZE, key)


def _entry(workspace: Workspace, own: Row, remark: str) -> None:
    remarks = [f"{own['person']}, {moment(own['made'])}", remark, "held back" * bool(own["held"])]
    struck = bool(own["undone"] or own["held"])
    with st.container(horizontal=True, vertical_alignment="center"):
        signed(own["summary"], " · ".join(filter(None, remarks)), struck=struck)
        right: Right = "annotate" if own["person"] == workspace.person else "curate"
        if own["decision"] and not own["held"] and workspace.may(right):
            reverse = partial(undo, workspace, own["decision"], undone=not own["undone"])
            label = "Put back" if own["undone"] else "Undo"
            st.button(label, key=f"reverse {own['decision']}", on_click=try_to, args=(reverse,))


def _pages(found: list[Row], size: int, key: str) -> None:
    if found and found[0]["total"] > size:
        st.pagination(-(-found[0]["total"] // size), key=key)
