"""Choosing a sheet, and saying what its columns hold."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from woodcore.collection.sheets import Sheet, read_sheet
from woodcore.collection.sources import SourceFile
from woodcore.collection.tables import SHEET_SUFFIXES
from woodcore.errors import WoodcoreError
from woodcore.ui.importing.keys import key
from woodcore.ui.tables import table
from woodcore.vocabulary import ENCODINGS

_TITLES = {
    "file": "File or folder",
    "species": "Name of the wood",
    "genus": "Genus",
    "epithet": "Epithet",
    "family": "Family",
    "specimen": "Specimen number",
    "collection": "Collection code",
    "split": "Split",
    "source": "Camera or batch",
    "plane": "Plane",
    "kind": "Macro or microscopic",
    "um_per_px": "µm per pixel",
}
_ROWS_SHOWN = 4


def choose_sheet(
    label: str, beside: Sequence[SourceFile] = (), fits: Callable[[SourceFile], bool] = bool
) -> Sheet | None:
    """`beside` lay among the images. One of them is used unasked only if it `fits` them."""
    upload = st.file_uploader(
        label,
        type=list(SHEET_SUFFIXES),
        key=key(label),
        help="CSV or Excel, with a row for each file, specimen or wood.",
    )
    if upload:
        return _with_columns(_read(upload.file_id, upload.name, upload.getvalue))
    if not beside:
        return None
    found = {file.path: file for file in beside}
    chosen = st.selectbox(
        "Or the sheet that came with the images",
        found,
        index=0 if len(found) == 1 else None,
        placeholder="None",
        key=key(f"beside {list(found)}"),
        width=420,
    )
    if chosen is None:
        return None
    use = key(f"use {chosen} among {list(found)}")
    if use not in st.session_state:
        st.session_state[use] = fits(found[chosen])
    if not st.checkbox("Use it", key=use):
        return None
    return _with_columns(_read(found[chosen], chosen, found[chosen].read))


def accepted(offers: Mapping[str, str], question: str, answer: str) -> dict[str, str]:
    """Those of `offers` that the person ticks. `question` has a place for each side of one."""
    ticked = {}
    for old, new in offers.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(question.format(old, new))
            if st.checkbox(answer, key=key(f"{answer} {old}")):
                ticked[old] = new
    return ticked


def accepted_slips(slips: Mapping[str, str]) -> dict[str, str]:
    return accepted(slips, "Does the sheet's {} mean the file {}?", "Yes, it does")


def _read(identity: object, name: str, content: Callable[[], bytes]) -> Sheet:
    """Read once, and kept until the file or its encoding changes."""
    encoding = st.session_state.get(key("encoding"))
    if st.session_state.get("sheet read", [None])[0] != (identity, encoding):
        try:
            sheet = read_sheet(name, content(), encoding)
        except WoodcoreError:
            _ask_encoding()
            raise
        st.session_state["sheet read"] = (identity, encoding), sheet
    sheet = st.session_state["sheet read"][1]
    if sheet.code_page:
        _ask_encoding()
    return sheet


def _ask_encoding() -> None:
    st.selectbox(
        "The language of the computer that saved it",
        ENCODINGS,
        index=None,
        format_func=ENCODINGS.__getitem__,
        placeholder=ENCODINGS["cp1252"],
        key=key("encoding"),
        width=420,
    )


def _with_columns(sheet: Sheet) -> Sheet:
    guessed = {role: heading for heading, role in sheet.roles.items()}
    with st.expander("What each column holds", expanded=not guessed.keys() & {"file", "species"}):
        shown = {heading: sheet.column(heading, _ROWS_SHOWN) for heading in sheet.headings}
        table([dict(zip(shown, row, strict=True)) for row in zip(*shown.values(), strict=True)])
        chosen: dict[str, str] = {}
        with st.container(horizontal=True):
            for role, title in _TITLES.items():
                options = [None, *sheet.headings]
                heading = st.selectbox(
                    title,
                    options,
                    options.index(guessed.get(role)),
                    format_func=lambda own: own or "–",
                    key=key(f"{role} among {sheet.headings}"),
                    width=230,
                )
                if heading != guessed.get(role):
                    chosen = ({guessed[role]: "field"} if role in guessed else {}) | chosen
                    chosen |= {heading: role} if heading else {}
        left_out = st.multiselect(
            "The other columns are kept as fields to filter by, except",
            sheet.headings,
            [heading for heading, role in sheet.roles.items() if role == "ignored"],
            placeholder="None left out",
            key=key(f"ignored among {sheet.headings}"),
        )
    chosen |= dict.fromkeys(left_out, "ignored")
    return sheet.with_roles(chosen) if chosen else sheet
