"""The parts of the Reports page."""

import io
from collections.abc import Sequence
from functools import partial

import streamlit as st

from woodcore.catalog.memory import until_changed
from woodcore.jobs.runs import Run
from woodcore.loading import loading_library
from woodcore.reports.documents import report_file, section_html, summary_html
from woodcore.reports.rendering import render
from woodcore.reports.report import Report, build_report
from woodcore.ui.progress import progress_bar
from woodcore.ui.text import expected_failures, notice
from woodcore.workspace import Workspace

_FILES = {".html": "Report to print", ".xlsx": "Tables as xlsx", ".zip": "Tables as CSV"}


@until_changed(2)
def report_on(workspace: Workspace, run: Run, finished: Sequence[Run]) -> Report:
    """Its history has the other `finished` runs, so a new one outdates it."""
    return build_report(workspace, run)


def downloads(report: Report) -> None:
    for suffix, label in _FILES.items():
        content, name = partial(report_file, report, suffix), f"{report.run.name}-report{suffix}"
        st.download_button(label, content, name, icon=":material/download:", on_click="ignore")


def show_report(workspace: Workspace, report: Report) -> None:
    st.html(f"<style>{render('paper.css')}</style>")
    titles = ["Summary", *(section.title for section in report.sections), "To the field"]
    summary, *others, field = st.tabs(titles)
    summary.html(summary_html(report))
    for tab, section in zip(others, report.sections, strict=True):
        tab.html(section_html(report, section))
    with field:
        _exporting(workspace, report.run)


def _exporting(workspace: Workspace, run: Run) -> None:
    st.write(
        "The model can run on another computer or in an app, without Woodcore or a network. The "
        "zip holds it as ONNX, with its rule for refusing and a card that states its data, "
        "figures, limits and licence."
    )
    if st.button("Prepare the model"):
        with expected_failures():
            with progress_bar() as progress:
                progress("Starting", 0, 1)
                with loading_library:  # the report needs no torch
                    from woodcore.field.exporting import export_model

                exported = export_model(workspace, run, stream := io.BytesIO(), progress)
            notice(exported.sentence())
            name = f"{run.name}-model.zip"
            st.download_button("Download it", stream, name, type="primary", on_click="ignore")
