"""The parts of the Import page."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from woodcore.collection.planning import (
    Examined,
    ImportOptions,
    ImportPlan,
    examine_source,
    plan_import,
)
from woodcore.collection.sheets import SHEET_SUFFIXES, Sheet, read_sheet
from woodcore.collection.sources import open_path, open_uploads
from woodcore.collection.specimens import SplitCutsSpecimens
from woodcore.ui.progress import progress_bar
from woodcore.ui.tables import table
from woodcore.ui.text import notice, typed_path
from woodcore.vocabulary import FOLDER_ROLES, KINDS, PLANES
from woodcore.wording import counted
from woodcore.workspace import Workspace

_WAYS = ("A folder or zip on this computer", "Upload a folder", "Upload images or a zip")


def _key(name: str) -> str:
    """Widgets get new keys after each import, which empties them."""
    return f"{name} {st.session_state.get('imports', 0)}"


def start_over() -> None:
    st.session_state.pop("examined", None)
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1


def choose_images(workspace: Workspace) -> Examined | None:
    """The chosen files, read once and kept until the choice changes."""
    way = st.radio("Where are the images?", _WAYS, horizontal=True)
    typed, uploads = "", []
    if way == _WAYS[0]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input("Folder or zip", placeholder="Paste its path", key=_key("path"))
            typed = typed_path(typed)
            if st.button("Look inside"):
                st.session_state.pop("examined", None)
    else:
        uploads = st.file_uploader(
            "Images", accept_multiple_files="directory" if way == _WAYS[1] else True, key=_key(way)
        )
    choice = typed or [upload.file_id for upload in uploads]
    if not choice:
        return None
    if st.session_state.get("examined", [None])[0] != choice:
        source = (
            open_path(Path(typed), [workspace.root])
            if typed
            else open_uploads((upload.name, upload.getvalue()) for upload in uploads)
        )
        with progress_bar() as progress:
            st.session_state["examined"] = choice, examine_source(source, progress)
    return st.session_state["examined"][1]


def choose_sheet() -> Sheet | None:
    upload = st.file_uploader(
        "A sheet of labels (optional)",
        type=list(SHEET_SUFFIXES),
        key=_key("sheet"),
        help="It needs a column headed `file`, and may have `species`, `specimen`, `split` and "
        "`family`. It overrules the folder names.",
    )
    return read_sheet(upload.name, upload.getvalue()) if upload else None


def choose_options(examined: Examined) -> ImportOptions:
    with st.expander("Camera, scale, and another reading of the folders"):
        columns = st.columns(4)
        source = columns[0].text_input("Camera or batch", examined.name).strip()
        plane = columns[1].selectbox("Plane", PLANES)
        kind = columns[2].selectbox("Kind", KINDS)
        scale = columns[3].number_input("Scale, µm per pixel", 0.001, value=None, format="%g")
        species = st.text_input("If all the images show one wood, its name", key=_key("wood"))
        paths = (arrival.file.path.split("/")[:-1] for arrival in examined.arrivals)
        example, folders = max(paths, key=len, default=[]), []
        if example and st.toggle("Say what each level of folders means", key=_key("levels")):
            for level, column in enumerate(st.columns(len(example))):
                roles = FOLDER_ROLES[::-1]
                folders.append(
                    column.selectbox(f"Level {level + 1}", roles, key=_key(f"level{level}"))
                )
                column.text(f"such as {example[level]}")
    return ImportOptions(source or None, plane, kind, scale, species.strip() or None, folders)


def plan_with_offers(
    workspace: Workspace, examined: Examined, sheet: Sheet | None, options: ImportOptions
) -> ImportPlan | None:
    """The plan, after the person has accepted or declined what Woodcore offers to change."""
    try:
        plan = plan_import(workspace, examined, sheet, options)
    except SplitCutsSpecimens as error:
        notice(str(error), tone="error")
        if not st.checkbox("Deal the splits afresh, by specimen", key=_key("afresh")):
            return None
        options = replace(options, deal_afresh=True)
        plan = plan_import(workspace, examined, sheet, options)
    renames = {}
    for old, new in plan.spellings.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Is {old} a slip for {new}?")
            if st.checkbox("Yes, correct it", key=_key(f"spelling {old}")):
                renames[old] = new
    if renames:
        return plan_import(workspace, examined, sheet, replace(options, renames=renames))
    return plan


def show_summary(plan: ImportPlan) -> None:
    notice(plan.summary())
    notice(*plan.notes, tone="warning")
    if plan.skipped:
        with st.expander(f"{counted(len(plan.skipped), 'file')} will be skipped", expanded=True):
            table([{"File": skip.file, "Reason": skip.reason} for skip in plan.skipped])
