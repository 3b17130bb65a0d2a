"""The parts of the Cases page."""

from collections.abc import Callable, Sequence

import streamlit as st

from woodcore.collection.previews import SCREEN_SIDE, stored_preview
from woodcore.reports.case_sheet import case_sheet
from woodcore.screening.cases import LONGEST_NOTE, Case, give_opinion, refer
from woodcore.ui.gallery import Tile, gallery
from woodcore.ui.text import expected_failures, one_page, signed
from woodcore.wording import moment
from woodcore.workspace import Workspace

_PER_PAGE = 20


def case_list(cases: Sequence[Case]) -> None:
    waiting = [case for case in reversed(cases) if case.waits]
    lists = {"Referred to an anatomist": waiting, "All cases": cases}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        which = st.segmented_control(
            "Show",
            list(lists),
            default=list(lists)[not waiting],
            required=True,
            label_visibility="collapsed",
        )
        words = st.text_input("Find", placeholder="Reference or wood", width=260).strip().casefold()
    chosen = [case for case in lists[which] if words in _line(case).casefold()]
    if not chosen:
        st.write("No case matches." if words else "No case is waiting for an anatomist.")
    for case in one_page(chosen, _PER_PAGE, f"cases {which} {words}"):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            signed(_line(case), f"{case.person}, {moment(case.made)} · {case.state}")
            wanted = {"case": str(case.number)}
            st.button(
                "Open", key=f"case {case.number}", on_click=st.query_params.update, args=(wanted,)
            )


def show_case(workspace: Workspace, case: Case) -> None:
    sheet = case_sheet(workspace, case)
    with st.container(horizontal=True):
        st.button("All cases", icon=":material/arrow_back:", on_click=st.query_params.clear)
        st.download_button(
            "Download its page", sheet, f"case-{case.number}.html", on_click="ignore"
        )
    paper, notes = st.columns([2.2, 1], gap="medium")
    paper.iframe(sheet, alt=f"Case {case.number}")
    with notes:
        for note in case.notes:
            signed(
                f"{note['kind'].capitalize()}. {note['text']}",
                f"{note['person']}, {moment(note['made'])}",
            )
        if case.waits:
            _note(workspace, case, "The anatomist's opinion", "Record the opinion", give_opinion)
        else:
            _note(workspace, case, "Question, if any", "Refer to an anatomist", refer)
    if st.toggle("Show all its pictures large"):
        for own in one_page(case.result["pictures"], 4):
            picture = stored_preview(workspace, own["stored"], SCREEN_SIDE) or own["stored"]
            details = [own["file"], own["fault"] or ""]
            with st.container(width=800):
                gallery(workspace, [Tile(picture, details=details)], side=410)


def _line(case: Case) -> str:
    claimed = case.result["claim"] and f"claimed as {case.result['claim']}"
    about = filter(None, (case.reference, case.result["headline"], claimed, case.outcome))
    return f"Case {case.number} · {' · '.join(about)}"


def _note(
    workspace: Workspace,
    case: Case,
    label: str,
    action: str,
    add: Callable[[Workspace, int, str], Case],
) -> None:
    with st.form(f"{action} {case.number}", border=False):
        text = st.text_area(label, max_chars=LONGEST_NOTE)
        if st.form_submit_button(action):
            with expected_failures():
                add(workspace, case.number, text)
                st.rerun()
