"""The run, rank and images under review."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from woodcore.evaluation.results import Evaluation, evaluate
from woodcore.evaluation.scoring import Scoring
from woodcore.jobs.runs import Run
from woodcore.review.cases import Docket, in_collection, of_mistakes
from woodcore.review.witness import Witness
from woodcore.ui.runs import pick_run
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Chosen:
    workspace: Workspace
    run: Run
    evaluation: Evaluation
    scoring: Scoring

    @property
    def witness(self) -> Witness:
        return _witness(self.workspace.root, self.run.name, self.run.status.at, self.run)


def choose(workspace: Workspace, finished: Sequence[Run]) -> Chosen:
    if docket := st.session_state.get("docket"):  # Streamlit forgets the widgets of other pages
        st.session_state.setdefault("review run", docket.run)
        st.session_state.setdefault("review rank", docket.rank)
    run = pick_run("Run", finished, key="review run", label_visibility="collapsed")
    ranks = run.folder.settings.ranks
    if st.session_state.get("review rank") not in ranks:
        st.session_state["review rank"] = ranks[0]
    rank = st.segmented_control(
        "Rank",
        ranks,
        required=True,
        format_func=str.capitalize,
        key="review rank",
        label_visibility="collapsed",
    )
    evaluation = evaluate(run)
    return Chosen(workspace, run, evaluation, evaluation.at(rank))


def images_to_review(chosen: Chosen) -> Docket:
    """Those brought from another page, or else the run's mistakes."""
    brought = st.session_state.get("docket")
    if brought and (brought.run, brought.rank) == (chosen.run.name, chosen.scoring.rank):
        st.button("Go to all mistakes", on_click=lambda: st.session_state.pop("docket", None))
        return in_collection(chosen.workspace, brought)
    st.session_state.pop("docket", None)
    return in_collection(chosen.workspace, of_mistakes(chosen.run, chosen.scoring))


@st.cache_resource(max_entries=2, show_spinner=False)
def _witness(root: Path, name: str, ended: float, _run: Run) -> Witness:
    return Witness(Workspace(root), _run)
