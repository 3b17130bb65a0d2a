"""Showing runs: their names, their progress and their history."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st

from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import Run, use_run
from woodcore.ui.navigation import go_to
from woodcore.ui.progress import bar_content
from woodcore.ui.results import accuracy_text
from woodcore.ui.tables import table
from woodcore.ui.text import notice
from woodcore.wording import counted
from woodcore.workspace import Workspace


def started(run: Run) -> str:
    when = datetime.fromisoformat(run.folder.settings.created).astimezone()
    return f"{when.day} {when:%b %Y, %H:%M}"


def describe_run(run: Run) -> str:
    settings = run.folder.settings
    plural = {"species": "species", "genus": "genera", "family": "families"}[settings.rank]
    return f"{run.title} · {counted(len(settings.classes), settings.rank, plural)} · {started(run)}"


def choose_run(workspace: Workspace, finished: Sequence[Run], in_use: Run | None) -> Run:
    """The newest, unless another is picked. It can be put in use from here."""
    by_name = {run.name: run for run in reversed(finished)}
    name = st.selectbox("Run", by_name, format_func=lambda n: describe_run(by_name[n]), width=400)
    if in_use and in_use.name == name:
        st.button("In use for identifying", icon=":material/check:", disabled=True)
    elif st.button("Use this model for identifying"):
        use_run(workspace, name)
        st.rerun()
    return by_name[name]


@st.fragment(run_every=1)
def watch(run: Run) -> None:
    run = run.refreshed()
    if not run.active:
        st.rerun()
    status = run.status
    st.subheader(f"{run.title} is training")
    st.progress(*bar_content(status.stage or "Waiting to start", status.done, status.total))
    st.caption("You can close this tab: training goes on without it.")


def outcome(run: Run) -> None:
    if run.finished:
        notice(f"{run.title} finished in {counted(round(run.status.seconds or 0), 'second')}.")
        go_to("Results", "See the results")
    elif run.status.error:
        notice(f"{run.title} failed. {run.status.error}", tone="error")
    else:
        notice(
            f"{run.title} was {run.status.state} before it had finished. Start again: the images "
            "that it had described need not be described again.",
            tone="warning",
        )


def history(runs: Sequence[Run], in_use: Run | None) -> None:
    table(
        [
            {
                "Run": run.title + (" (in use)" if in_use and run.name == in_use.name else ""),
                "Started": started(run),
                "State": run.status.state,
                "Rank": run.folder.settings.rank,
                "Woods": len(run.folder.settings.classes),
                "Test accuracy": _accuracy(str(run.folder.path), run.status.at, run),
            }
            for run in reversed(runs)
        ]
    )


@st.cache_data(show_spinner=False)
def _accuracy(folder: str, ended: float, _run: Run) -> str | None:
    """A finished run never changes."""
    return accuracy_text(evaluate(_run).at()) if _run.finished else None
