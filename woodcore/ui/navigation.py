"""The pages, and the frame that is drawn round each."""

import logging
from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from woodcore.access.roles import Right
from woodcore.collection.browsing import is_empty
from woodcore.errors import WoodcoreError
from woodcore.files import BUNDLE
from woodcore.jobs.runs import Run
from woodcore.ui.account import show_account
from woodcore.ui.entrance import provider
from woodcore.ui.session import SignedOut, current_workspace, demo_switch, forget_other_workspace
from woodcore.ui.text import expected_failures, notice
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import Workspace

PAGES = {
    "Home": ("home.py", "home"),
    "Import": ("import_images.py", "drive_folder_upload"),
    "Collection": ("collection.py", "photo_library"),
    "Annotate": ("annotate.py", "draw"),
    "Curate": ("curate.py", "fact_check"),
    "Train": ("train.py", "model_training"),
    "Results": ("results.py", "grid_on"),
    "Review": ("review.py", "troubleshoot"),
    "Compare": ("compare.py", "compare_arrows"),
    "Cameras": ("cameras.py", "photo_camera"),
    "Identify": ("identify.py", "search"),
    "Cases": ("cases.py", "folder_open"),
    "Reports": ("reports.py", "summarize"),
    "History": ("history.py", "history"),
    "Administration": ("administration.py", "admin_panel_settings"),
}
# These pages are of no use without a right. What they do is refused beneath them as well.
_NEEDS: dict[str, Right] = {
    "Import": "curate",
    "Annotate": "annotate",
    "Train": "train",
    "Cameras": "train",
    "Identify": "screen",
    "Administration": "administer",
}
_LANDINGS = {
    "curator": "curate",
    "anatomist": "annotate",
    "manager": "reports",
    "administrator": "administration",
}
_HERE = Path(__file__).parent


def landing_page(roles: Sequence[str]) -> str:
    return _LANDINGS[roles[0]]


def _is_open(title: str, workspace: Workspace) -> bool:
    return title not in _NEEDS or workspace.may(_NEEDS[title])


def page(title: str, *, listed: bool = True) -> StreamlitPage:
    script, icon = PAGES[title]
    return st.Page(
        BUNDLE / "pages" / script,
        title=title,
        icon=f":material/{icon}:",
        url_path=title.lower(),
        default=title == "Home",
        visibility="visible" if listed else "hidden",
    )


def go_to(title: str, label: str, *, primary: bool = True) -> None:
    if not _is_open(title, current_workspace()):
        return
    if st.button(label, type="primary" if primary else "secondary", key=f"go to {title}: {label}"):
        st.switch_page(page(title))


def stop_if_empty(workspace: Workspace) -> None:
    if is_empty(workspace):
        st.write("The collection is empty. Import some images first.")
        go_to("Import", "Import images")
        st.stop()


def stop_without_model(runs: Sequence[Run], why: str) -> list[Run]:
    """Returns those that have finished."""
    if not (finished := [run for run in runs if run.finished]):
        st.write(why)
        go_to("Train", "Train a model")
        st.stop()
    return finished


def show_current_page() -> None:
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide", initial_sidebar_state=230)
    st.html(_HERE / "style.css")
    try:
        with expected_failures():
            _show_page()
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        notice(
            "This page met a fault in Woodcore. Reload it to try again; the details are in the "
            "window that Woodcore was started from.",
            tone="error",
        )


def _show_page() -> None:
    try:
        workspace = current_workspace()
    except WoodcoreError as error:
        st.navigation([page("Home")], position="hidden")  # or Streamlit would list pages/ itself
        if isinstance(error, SignedOut) and provider.is_offered():
            st.login()
            return
        raise
    forget_other_workspace(workspace)
    current = st.navigation(
        [page(own, listed=_is_open(own, workspace)) for own in PAGES], expanded=True
    )
    st.set_page_config(page_title=f"{current.title} · Woodcore")
    st.logo(_HERE / "logo.svg", size="large", icon_image=_HERE / "icon.svg")
    with st.sidebar:
        demo_switch("sidebar switch")
        show_account(workspace)
    if workspace.synthetic:
        notice(SYNTHETIC_NOTICE, tone="warning")
    if not _is_open(current.title, workspace):
        st.title(current.title)
        workspace.require(_NEEDS[current.title])
    current.run()
