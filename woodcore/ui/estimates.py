"""Timing a run in the background, so that its form stays usable meanwhile."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

import streamlit as st

from woodcore.jobs.estimating import Estimate
from woodcore.ui.text import expected_failures, notice

# One at a time: two trials would slow each other.
_trials = ThreadPoolExecutor(1)


def show_estimate(question: object, estimate: Callable[[], Estimate]) -> bool:
    """Whether the trial is over. A new one is made when `question` changes."""
    asked, trial = st.session_state.get("trial", (None, Future[Estimate]()))
    if asked != question:
        trial.cancel()
        trial = _trials.submit(estimate)
        st.session_state["trial"] = question, trial
    over = bool(wait([trial], 0.3).done)
    with st.container(), expected_failures():
        if over:
            notice(trial.result().sentence())
        else:
            _wait_for(trial)
    return over


@st.fragment(run_every=1)
def _wait_for(trial: Future[Estimate]) -> None:
    if trial.done():
        st.rerun()
    notice("Timing a few steps on this computer, to tell you how long it will take…")
