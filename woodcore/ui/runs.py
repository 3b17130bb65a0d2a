"""Showing runs, choosing one, and naming or deleting it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import Run, delete_run, name_run, use_run
from woodcore.learning.settings import changed_settings
from woodcore.ui.results import accuracy_text
from woodcore.ui.tables import table
from woodcore.ui.text import expected_failures
from woodcore.wording import duration, listed, moment
from woodcore.workspace import Workspace


def started(run: Run) -> str:
    return moment(run.started.timestamp())


def particulars(run: Run) -> list[str]:
    """How it differs from its recipe's defaults on the whole collection."""
    settings = run.folder.settings
    changes = changed_settings(settings.recipe) | {
        name.capitalize(): listed(values) for name, values in settings.filters.items()
    }
    return [f"{name}: {value}" for name, value in changes.items()] + [
        f"One class: {group}" for group in settings.groups
    ]


def pick_run(label: str, runs: Sequence[Run], index: int = 0, **options: Any) -> Run:
    """From the newest down."""
    by_name = {run.name: run for run in reversed(runs)}
    name = st.selectbox(
        label, by_name, index, lambda n: by_name[n].description, width=420, **options
    )
    return by_name[name]


def use_button(workspace: Workspace, run: Run, in_use: Run | None) -> None:
    if in_use and in_use.name == run.name:
        st.button("In use for identifying", icon=":material/check:", disabled=True)
    elif st.button(
        "Use this model for identifying", disabled=not (run.finished and workspace.may("curate"))
    ):
        use_run(workspace, run.name)
        st.rerun()


def manage(workspace: Workspace, runs: Sequence[Run], in_use: Run | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = pick_run("Run", runs)
        use_button(workspace, run, in_use)
        with st.popover("Name"):
            name = st.text_input("Its name", run.given_name, key=f"name of {run.name}")
            if st.button("Save the name"):
                with expected_failures():
                    name_run(workspace, run.name, name)
                    st.rerun()
        # The key closes it when its run is gone, so that a second click deletes no other.
        with st.popover("Delete", key=f"delete {run.name}"):
            st.write("Its model and results cannot be brought back. The images stay.")
            if st.button(f"Delete {run.title}", type="primary"):
                with expected_failures():
                    delete_run(workspace, run.name)
                    st.rerun()


def history(runs: Sequence[Run], in_use: Run | None) -> None:
    table(
        [
            {
                "Run": run.title + (" (in use)" if in_use and run.name == in_use.name else ""),
                "Name": run.given_name,
                "Recipe": run.recipe_title,
                "Started": started(run),
                "State": run.status.state,
                "Took": duration(run.journal.seconds) if run.finished else None,
                "Rank": run.folder.settings.rank,
                "Woods": len(run.folder.settings.classes),
                "Test accuracy": _accuracy(str(run.folder.path), run.status.at, run)
                if run.finished
                else None,
                "Settings": "; ".join(particulars(run)),
            }
            for run in reversed(runs)
        ]
    )


@st.cache_data(show_spinner=False)
def _accuracy(folder: str, ended: float, _run: Run) -> str:
    """A finished run never changes."""
    return accuracy_text(evaluate(_run).at())
