"""The parts of the Identify page."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from woodcore.api import Model
from woodcore.collection.previews import make_preview
from woodcore.errors import UnreadableFile
from woodcore.jobs.runs import Run
from woodcore.progress import silent
from woodcore.reports.parts import Table
from woodcore.reports.spreadsheets import as_csv
from woodcore.screening.cases import LONGEST_REFERENCE, open_case
from woodcore.screening.identifications import Identification, Picture
from woodcore.screening.screener import SCREENING_ONLY, Screener, Screening
from woodcore.ui.gallery import Tile, gallery
from woodcore.ui.navigation import page
from woodcore.ui.pictures import Chosen, start_afresh
from woodcore.ui.progress import progress_bar
from woodcore.ui.tables import table
from woodcore.ui.text import expected_failures, notice, one_page
from woodcore.wording import chance
from woodcore.workspace import Workspace

_PER_PAGE = 5
_REFERENCES = 3
_PICTURES_SHOWN = 8


def ask_scale(run: Run) -> float | None:
    if not run.folder.settings.fields_of_view:
        return None
    return st.number_input(
        "Scale in µm per pixel, if known",
        min_value=0.001,
        value=None,
        format="%g",
        width=240,
        help="The pictures are then brought to the scale that the model has learnt.",
    )


def identify(
    workspace: Workspace, run: Run, chosen: Chosen, scale: float | None, piece: bool
) -> list[Identification]:
    """Kept while the pictures stay the same, so that typing a claim costs nothing."""
    choice, files = chosen
    model = Model(workspace, run)
    with st.spinner("Loading the model"):  # while the person finds a picture
        model.recognise([], progress=silent)
    asked = (run.name, choice, scale, piece)
    if st.session_state.get("identified", [None])[0] != asked:
        with progress_bar() as progress:
            found = model.recognise(files, um_per_px=scale, piece=piece, progress=progress)
        st.session_state["identified"] = asked, found
    return st.session_state["identified"][1]


def show_results(screener: Screener, results: Sequence[Screening]) -> None:
    if len(results) > 1:
        _overview(results)
    for number, result in one_page([*enumerate(results)], _PER_PAGE):
        found = result.identification
        if not found.top:
            notice(f"{found.file}: {found.reason}", tone="error")
            continue
        with st.container(border=True):
            _answer(screener, result)
            _comparison(screener, found)
            _keeping(screener, result, number, alone=len(results) == 1)
    if results:
        st.caption(SCREENING_ONLY)
        st.button("Start a new screening", on_click=start_afresh)


def _overview(results: Sequence[Screening]) -> None:
    rows = [
        {
            "File": own.identification.file,
            "Answer": own.identification.headline,
            **({"Verdict": own.verdict.title} if own.verdict else {}),
            "Reason": own.identification.reason or "",
        }
        for own in results
    ]
    table(rows)
    answers = Table("Answers", rows)
    st.download_button("Download as CSV", lambda: as_csv(answers), "answers.csv", on_click="ignore")


def _answer(screener: Screener, result: Screening) -> None:
    found, verdict = result.identification, result.verdict
    parts = [(verdict.name, verdict.title, verdict.why)] if verdict else []
    named = f"Looks like {found.headline}" if found.answer.taxon else found.headline
    parts.append(("named" if found.answer.taxon else "refused", named, found.reason or ""))
    for kind, title, words in parts:
        st.html(
            f'<div class="wc-answer wc-{kind}" role="status"><b>{escape(title)}</b>'
            f"<p>{escape(words)}</p></div>"
        )
    notice(*(f"Not counted. {words}" for words in found.set_aside), tone="warning")
    notice(*(f"CITES. {words}" for words in result.cites), tone="plain")


def _comparison(screener: Screener, found: Identification) -> None:
    own, known = st.columns([1, 2.2], gap="medium")
    with own:
        tiles = [_tile(picture) for picture in found.pictures[:_PICTURES_SHOWN] if picture.readable]
        gallery(screener.workspace, tiles, side=200 if len(tiles) == 1 else 100)
    with known:
        if found.answer.taxon:
            _candidates(screener, found)
            return
        # Closed, and without probabilities: a refused guess must not pass for an answer.
        with st.expander("The nearest woods that the model knows. None of them is an answer"):
            nearest = [own for candidate in found.top for own in screener.references(candidate, 1)]
            tiles = [Tile(own.stored, own.taxon, [own.caption]) for own in nearest]
            gallery(screener.workspace, tiles, side=90)


def _candidates(screener: Screener, found: Identification) -> None:
    """Under a genus alone, no species is shown as the likely one."""
    for candidate in found.top:
        name, references = st.columns([1, 2.2])
        odds = (
            f'<div class="wc-bar"><div style="width: {candidate.probability:.1%}"></div></div>'
            f"{chance(candidate.probability)}"
        )
        name.html(
            f'<div class="wc-name">{escape(candidate.taxon)}</div>'
            + ("For comparison" if found.answer.doubt else odds)
        )
        with references:
            shown = screener.references(candidate, _REFERENCES)
            gallery(screener.workspace, [Tile(own.stored, "", [own.caption]) for own in shown], 90)


def _tile(picture: Picture) -> Tile:
    try:
        return Tile(make_preview(picture.file.read()), details=[picture.file.path])
    except UnreadableFile:  # it has gone from its folder since
        return Tile("", details=[picture.file.path])


def _keeping(screener: Screener, result: Screening, number: int, *, alone: bool) -> None:
    with (
        st.form(f"keep {number}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = "Shipment or case reference"
        reference = st.text_input(label, max_chars=LONGEST_REFERENCE, width=300)
        keep = st.form_submit_button("Keep as a case", type="primary")
    if keep:
        with expected_failures():
            case = open_case(screener, result, reference)
            notice(f"Kept as case {case.number}. Print or refer it on the Cases page.")
            if alone:  # leaving the page would lose the other results
                start_afresh()
                st.switch_page(page("Cases"), query_params={"case": str(case.number)})
