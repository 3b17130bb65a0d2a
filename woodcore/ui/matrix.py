"""The confusion matrix on the Results page. Many woods are shown by genus first."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from woodcore.evaluation.results import Evaluation
from woodcore.evaluation.scoring import Scoring
from woodcore.reports.matrix import FITS_ON_SCREEN, MOST_DRAWN, confusion_figure, most_confused
from woodcore.vocabulary import RANK_PLURALS, RANKS


def draw_matrix(
    evaluation: Evaluation, scoring: Scoring, open_cell: Callable[[str, str], None]
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        unit = st.segmented_control(
            "Show",
            ["Counts", "Row shares"],
            default="Counts",
            required=True,
            label_visibility="collapsed",
        )
        only_confused = st.toggle("Only woods with mistakes", disabled=not scoring.confusions())
        drawn, among, opened = _level(evaluation, scoring)
    confused = most_confused(scoring, among) if drawn is scoring else _holders(scoring, drawn)
    shown = confused if only_confused and len(confused) else among
    cut = len(shown) > MOST_DRAWN
    if cut:
        shown = np.array([*dict.fromkeys([*confused, *shown])][:FITS_ON_SCREEN])
    outlined = {"species": " Outlines mark genera.", "genus": " Outlines mark families."}
    seen = "its images" if drawn is scoring else f"its {RANK_PLURALS[scoring.rank]}"
    st.caption(
        f"These are the {len(shown)} most confused of {len(among):,} {RANK_PLURALS[drawn.rank]}. "
        * cut
        + f"Blue is right and orange is a mistake. **Click a cell to see {seen}.**"
        + outlined.get(drawn.rank, "")
        + " Scroll sideways for the rest." * (len(shown) > FITS_ON_SCREEN)
    )
    figure = confusion_figure(drawn, np.sort(shown), shares=unit == "Row shares")
    # A new key forgets the selection, so that the same cell can be opened again.
    key = f"matrix {st.session_state.get('cells closed', 0)}"

    def clicked() -> list[str]:
        points = st.session_state[key].selection.points
        return [drawn.names[index] for point in points[:1] for index in point["customdata"]]

    def drill_down() -> None:
        st.session_state[opened] = list(dict.fromkeys(clicked()))
        forget_selection()

    with st.container(key="matrix"):
        event = st.plotly_chart(
            figure,
            key=key,
            width=figure.layout.width,
            theme=None,
            on_select="rerun" if drawn is scoring else drill_down,
            selection_mode="points",
            config={"displayModeBar": False},
        )
    if event.selection.points and drawn is scoring:
        open_cell(*clicked())


def forget_selection() -> None:
    st.session_state["cells closed"] = st.session_state.get("cells closed", 0) + 1


def _holders(scoring: Scoring, above: Scoring) -> np.ndarray:
    """The genera of the most confused species: most mistakes stay within a genus."""
    worst = most_confused(scoring, np.arange(len(scoring.names)))
    names = dict.fromkeys(scoring.parents[place] for place in worst)
    return np.array([above.names.index(name) for name in names], int)


def _level(evaluation: Evaluation, scoring: Scoring) -> tuple[Scoring, np.ndarray, str]:
    """What to draw, the places of its names, and the key of the groups that are open."""
    key = f"opened in {evaluation.run.name} {scoring.rank}"
    if len(scoring.names) <= MOST_DRAWN or scoring.rank == RANKS[-1]:
        return scoring, np.arange(len(scoring.names)), key
    above = evaluation.at(RANKS[RANKS.index(scoring.rank) + 1])
    opened = st.multiselect(
        f"Open {RANK_PLURALS[above.rank]}",
        above.names,
        key=key,
        placeholder=f"Open a {above.rank}",
        label_visibility="collapsed",
        width=420,
    )
    if not opened:
        return above, np.arange(len(above.names)), key
    return scoring, np.flatnonzero(np.isin(scoring.parents, opened)), key
