"""Which workspace the dashboard is showing."""

import os
from threading import Event

import streamlit as st

from woodcore.curation.deciding import new_id
from woodcore.workspace import DEMO_VARIABLE, Workspace

# Kept by the server, not the tab, so that a reload does not fall back into the demo.
_left_demo = Event()


def current_workspace() -> Workspace:
    return Workspace.locate(None if _left_demo.is_set() else os.environ.get(DEMO_VARIABLE))


def page_id() -> str:
    """This browser tab. Its own changes do not make it stale."""
    return st.session_state.setdefault("page id", new_id())


def demo_switch(key: str) -> None:
    """Under `woodcore demo`, a button between the demo and the user's own collection."""
    if DEMO_VARIABLE not in os.environ:
        return
    if _left_demo.is_set():
        st.button("Back to the demo", key=key, on_click=_left_demo.clear)
    else:
        st.button("Open my own collection", key=key, on_click=_left_demo.set)


def forget_other_workspace(workspace: Workspace) -> None:
    """Choices made in one workspace mean nothing in another."""
    if st.session_state.get("workspace", workspace.root) != workspace.root:
        st.session_state.clear()
    st.session_state["workspace"] = workspace.root
