"""Which workspace the dashboard is showing."""

import os
from dataclasses import replace
from threading import Event

import streamlit as st

from woodcore.access.roles import NotAllowed
from woodcore.access.sessions import holder_of
from woodcore.curation.deciding import new_id
from woodcore.files import digest_of
from woodcore.hosts import refuse_open_address
from woodcore.workspace import DEMO_VARIABLE, Workspace

# Kept by the server, not the tab, so that a reload does not fall back into the demo.
_left_demo = Event()


class SignedOut(NotAllowed):
    pass


def served_workspace() -> Workspace:
    return Workspace.locate(None if _left_demo.is_set() else os.environ.get(DEMO_VARIABLE))


def cookie_name(workspace: Workspace) -> str:
    """A browser sends one host's cookies to all its ports, and so to all its workspaces."""
    return f"woodcore-{digest_of(str(workspace.root))[:8]}"


def current_workspace() -> Workspace:
    """On behalf of this tab's person. It holds even for a page that is run without app.py."""
    workspace = served_workspace()
    if isinstance(st.context.ip_address, str):  # it is None for this computer
        refuse_open_address(workspace, st.get_option("server.address"))
    if not workspace.has_sign_in:
        return workspace
    if account := holder_of(workspace.root, st.context.cookies.get(cookie_name(workspace))):
        return replace(workspace, user=account.name)
    raise SignedOut("You are not signed in. Reload the page.")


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
    """Choices made in one workspace, or by one person, mean nothing to another."""
    if st.session_state.get("workspace", workspace) != workspace:
        st.session_state.clear()
    st.session_state["workspace"] = workspace
