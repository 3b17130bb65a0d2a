"""The parts of the Train page: starting a run, the queue, and runs that have stopped."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from woodcore.api import Lab
from woodcore.errors import WoodcoreError
from woodcore.evaluation.caveats import left_out_notes
from woodcore.evaluation.results import Evaluation
from woodcore.jobs import control
from woodcore.jobs.estimating import estimate_run
from woodcore.jobs.launching import preview_run, train_elsewhere
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.learning.journal import read_log
from woodcore.ui.curves import training_curves
from woodcore.ui.estimates import show_estimate
from woodcore.ui.navigation import go_to
from woodcore.ui.progress import bar_content, progress_bar
from woodcore.ui.results import accuracy_text
from woodcore.ui.runs import particulars, started
from woodcore.ui.text import expected_failures, notice, typed_path
from woodcore.wording import counted, duration
from woodcore.workspace import Workspace

_LOG_LINES = 200


def start(workspace: Workspace, options: TrainOptions, *, busy: bool) -> None:
    try:
        recipe, selection = options.chosen_recipe(), preview_run(workspace, options)
    except WoodcoreError as error:
        notice(str(error))
        return
    notice(selection.sentence(), recipe.weights.sentence(), tone="plain")
    notice(*left_out_notes(selection.left_out), tone="warning")
    ready = not recipe.fine_tunes  # quick need not wait to be timed, but the others can take days
    if recipe.fine_tunes or not busy:
        question = (options, len(selection.manifest), busy)
        ready |= show_estimate(question, partial(estimate_run, workspace, options, selection))
        if not recipe.fine_tunes:
            st.caption("Images that an earlier run or audit has described take almost no time.")
    with st.container(horizontal=True):
        if st.button(
            "Add to the queue" if busy else "Start training", type="primary", disabled=not ready
        ):
            Lab(workspace).train(detach=True, **vars(options))
            st.rerun()
        with st.popover("Train on another computer"):
            _pack(workspace, options)


def _pack(workspace: Workspace, options: TrainOptions) -> None:
    st.write("A pack is one zip with the images, the network and instructions.")
    if not workspace.may("administer"):
        st.write("It is written to the server's disk, so it takes an administrator.")
        return
    path = typed_path(st.text_input("Save it as", "~/woodcore-pack.zip"))
    if st.button("Write the pack"):
        with expected_failures():
            with progress_bar() as progress:
                train_elsewhere(workspace, options, path, progress)
            st.rerun()


@st.fragment(run_every=1)
def watch(workspace: Workspace, active: Sequence[Run]) -> None:
    runs = [run.refreshed() for run in active]
    if not all(run.active for run in runs):
        st.rerun()
    running = [run for run in runs if run.status.state == "running"]
    waiting = sorted((run for run in runs if run not in running), key=lambda run: run.status.since)
    for run in running or [waiting.pop(0)]:
        with st.container(border=True):
            _progress_of(workspace, run)
    if waiting:
        with st.container(border=True):
            st.subheader("Waiting", anchor=False)
            for run in waiting:
                _row(workspace, run)


def _progress_of(workspace: Workspace, run: Run) -> None:
    status, journal = run.status, run.journal
    st.subheader(f"{run.title} is training", anchor=False)
    _row(workspace, run)
    st.progress(*bar_content(status.stage or "Starting", status.done, status.total))
    facts = [f"On {journal.device}."] if journal.device else []
    if journal.seconds_left:
        facts.append(f"Up to {duration(journal.seconds_left)} left.")
    notice(" ".join([*facts, "You can close this tab: training goes on without it."]), tone="plain")
    training_curves(journal, f"live {run.name}")
    with st.expander("Log"):
        log(run)


def log(run: Run) -> None:
    """Newest first."""
    lines = read_log(run.folder.path).splitlines()[::-1][:_LOG_LINES]
    text = escape("\n".join(lines) or "Nothing yet.")
    st.html(f'<pre class="wc-log">{text}</pre>')


def _row(workspace: Workspace, run: Run, remark: str = "") -> None:
    """A run with what can be done to it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(run.description, *filter(None, [remark]), tone="plain")
        with expected_failures():
            label = "Train here instead" if run.status.packed else "Resume"
            if not run.active and st.button(label, key=f"resume {run.name}"):
                control.resume_in_background(workspace, run.name)
                st.rerun()
            ended = run.status.state in ("failed", "cancelled")
            if not ended and st.button("Cancel", key=f"cancel {run.name}"):
                control.cancel_run(workspace, run.name)
                st.rerun()


def how_it_went(evaluation: Evaluation, rank: str) -> None:
    run = evaluation.run
    journal, recipe = run.journal, run.folder.settings.recipe
    pace = (
        f", at {journal.images_per_second:.1f} images a second" if journal.images_per_second else ""
    )
    facts = [
        f"{run.recipe_title}, started {started(run)}. It took {duration(journal.seconds)} on "
        f"{journal.device}{pace}.",
        recipe.weights.sentence(),
        *particulars(run),
    ]
    if patches := evaluation.patches_at(rank):
        facts.append(f"Patch accuracy by {rank}, on the test images: {accuracy_text(patches)}.")
    notice(*facts, tone="plain")
    training_curves(journal, "finished")
    log(run)


def outcome(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{run.title} finished in {duration(run.journal.seconds)}.")
        go_to("Results", "See the results")


def stopped(workspace: Workspace, runs: Sequence[Run]) -> None:
    """Unfinished runs without a worker. Cancelled ones stay out of the way."""
    cancelled = [run for run in runs if run.status.state == "cancelled"]
    interrupted = [run for run in runs if run.status.state == "interrupted"]
    if others := [run for run in runs if run not in cancelled]:
        with st.container(border=True):
            st.subheader("Not finished", anchor=False)
            for run in others:
                _row(workspace, run, _why_stopped(run))
            if len(interrupted) > 1 and st.button("Resume all that were interrupted"):
                for run in interrupted:
                    control.resume_in_background(workspace, run.name)
                st.rerun()
            if any(run.status.packed for run in others):
                _bring_back(workspace)
    if cancelled:
        with st.expander(counted(len(cancelled), "cancelled run")):
            for run in cancelled:
                _row(workspace, run)


def _why_stopped(run: Run) -> str:
    if run.status.packed:
        return "Packed for another computer. Unzip the pack there, and follow its README.txt."
    if run.status.error:
        return f"Failed. {run.status.error}"
    return "Interrupted, perhaps by a restart. It can go on from its last checkpoint."


def _bring_back(workspace: Workspace) -> None:
    key = f"results {st.session_state.get('unpacked', 0)}"
    if upload := st.file_uploader("The results.zip that came back", type="zip", key=key):
        with expected_failures():
            control.unpack_results(workspace, upload)
            st.session_state["unpacked"] = st.session_state.get("unpacked", 0) + 1
            st.rerun()
