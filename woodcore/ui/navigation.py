"""The pages, and the frame that is drawn round each."""

import logging
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from woodcore.collection.browsing import is_empty
from woodcore.files import BUNDLE
from woodcore.ui.session import current_workspace, demo_switch, forget_other_workspace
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
    "Identify": ("identify.py", "search"),
    "Cases": ("cases.py", "folder_open"),
    "Reports": ("reports.py", "summarize"),
}
_HERE = Path(__file__).parent


def page(title: str) -> StreamlitPage:
    script, icon = PAGES[title]
    return st.Page(
        BUNDLE / "pages" / script,
        title=title,
        icon=f":material/{icon}:",
        url_path=title.lower(),
        default=title == "Home",
    )


def go_to(title: str, label: str, *, primary: bool = True) -> None:
    if st.button(label, type="primary" if primary else "secondary", key=f"go to {title}: {label}"):
        st.switch_page(page(title))


def stop_if_empty(workspace: Workspace) -> None:
    if is_empty(workspace):
        st.write("The collection is empty. Import some images first.")
        go_to("Import", "Import images")
        st.stop()


def show_current_page() -> None:
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide", initial_sidebar_state=230)
    current = st.navigation([page(title) for title in PAGES])
    st.set_page_config(page_title=f"{current.title} · Woodcore")
    st.logo(_HERE / "logo.svg", size="large", icon_image=_HERE / "icon.svg")
    st.html(_HERE / "style.css")
    try:
        with expected_failures():
            with st.sidebar:
                demo_switch("sidebar switch")
            workspace = current_workspace()
            forget_other_workspace(workspace)
            if workspace.synthetic:
                notice(SYNTHETIC_NOTICE, tone="warning")
            current.run()
    except Exception:
        logging.getLogger(__name__).exception("The %s page failed", current.title)
        notice(
            "This page met a fault in Woodcore. Reload it to try again; the details are in the "
            "window that Woodcore was started from.",
            tone="error",
        )
