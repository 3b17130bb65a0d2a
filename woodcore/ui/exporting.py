"""Exporting what the Collection page shows."""

from pathlib import Path
from typing import Any

import streamlit as st

from woodcore.api import Lab
from woodcore.errors import WoodcoreError
from woodcore.jobs.runs import finished_runs
from woodcore.ui.progress import progress_bar
from woodcore.ui.runs import pick_run
from woodcore.ui.text import expected_failures, notice, typed_path
from woodcore.vocabulary import EXPORTS
from woodcore.wording import counted
from woodcore.workspace import Workspace

# Streamlit holds a download in memory.
_LARGEST_DOWNLOAD = 2 * 2**30


def export_form(workspace: Workspace, wanted: dict[str, Any]) -> None:
    st.write("An export holds what passes the filters above.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        what = st.selectbox("What", EXPORTS, format_func=lambda own: EXPORTS[own].title, width=340)
        suffixes, run, folder = EXPORTS[what].suffixes, None, ""
        suffix = st.selectbox("As", suffixes, width=130) if suffixes[1:] else suffixes[0]
        if what == "predictions" and (finished := finished_runs(workspace)):
            run = pick_run("Run", finished).name
        if what == "images" and workspace.may("administer"):
            label = "A new folder on Woodcore's computer, in place of a zip"
            folder = typed_path(st.text_input(label, width=420))
        asked = st.button("Export", type="primary")
    if not asked:
        return
    lab, name = Lab(workspace), f"woodcore-{what}{suffix}"
    with expected_failures():
        if what == "images" and not folder:
            _refuse_large_download(lab, wanted)
        with progress_bar() as progress:
            if folder:
                count = lab.export(what, folder, progress=progress, **wanted)
            else:
                count, content = lab.download(what, suffix, run, progress=progress, **wanted)
        notice(f"Exported {counted(count, EXPORTS[what].unit)}{f' to {folder}' if folder else ''}.")
        if not folder:
            st.download_button("Download it", content, name, on_click="ignore")


def _refuse_large_download(lab: Lab, wanted: dict[str, Any]) -> None:
    originals = map(Path, lab.images(**wanted)["path"])
    if sum(own.stat().st_size for own in originals if own.exists()) > _LARGEST_DOWNLOAD:
        raise WoodcoreError("These images are over 2 GB. Export them in parts, or to a folder.")
