"""Adding images: choosing them, the preview, and saving."""

from collections.abc import Callable, Container
from functools import partial

import streamlit as st

from woodcore.api import Imported, Lab
from woodcore.api.lab import ImportKeywords
from woodcore.collection.examining import Examined, examine_source
from woodcore.collection.planning import ImportPlan
from woodcore.collection.sheets import read_sheet
from woodcore.collection.sources import SourceFile, open_for, open_uploads
from woodcore.collection.specimens import SplitCutsSpecimens
from woodcore.errors import WoodcoreError
from woodcore.ui.folders import ask_folder
from woodcore.ui.forms import Bench
from woodcore.ui.importing.file_names import mark_parts
from woodcore.ui.importing.keys import key, start_over
from woodcore.ui.importing.sheets import accepted, accepted_slips, choose_sheet
from woodcore.ui.navigation import go_to
from woodcore.ui.progress import progress_bar
from woodcore.ui.tables import table, taxa_table
from woodcore.ui.text import expected_failures, notice
from woodcore.vocabulary import FOLDER_ROLES, KINDS, PLANES
from woodcore.wording import counted
from woodcore.workspace import Workspace

_SHEET = "A sheet of labels (optional)"
_WAYS = ("A folder or zip on Woodcore's computer", "Upload a folder", "Upload images or a zip")


def add_images(bench: Bench) -> None:
    lab = Lab(bench.workspace)
    if "import done" in st.session_state:
        notice(st.session_state["import done"])
        with st.container(horizontal=True):
            go_to("Train", "Train a model")
            go_to("Collection", "Look through the collection", primary=False)
    st.write("Woodcore keeps its own copy of each image. Your files are never changed.")
    examined = None
    with expected_failures():
        examined = choose_images(bench.workspace)
    if examined is None:
        choose_sheet(_SHEET)
        return
    sheet = choose_sheet(_SHEET, examined.sheets, partial(_fits, lab, examined))
    st.session_state.pop("import done", None)
    options = _choose_options(examined)

    st.header("What Woodcore understood", anchor=False)
    summary = st.container()
    run = partial(lab.import_images, examined, sheet)
    if not (offered := with_offers(partial(run, dry_run=True), options)):
        return
    plan, options = offered
    with summary:
        show_summary(plan)
    saving = st.container()
    taxa_table(plan.taxa())
    if saving.button("Save to the collection", type="primary"):
        with saving, progress_bar() as progress:
            plan = run(progress=progress, **options).plan
        skipped = f" Skipped {counted(len(plan.skipped), 'file')}." if plan.skipped else ""
        st.session_state["import done"] = f"Imported {counted(plan.new_images, 'image')}.{skipped}"
        start_over()
        st.rerun()


def _fits(lab: Lab, examined: Examined, file: SourceFile) -> bool:
    try:
        lab.import_images(
            examined, read_sheet(file.path, file.read()), dry_run=True, deal_afresh=True
        )
    except WoodcoreError:
        return False
    return True


def choose_images(workspace: Workspace) -> Examined | None:
    """The chosen files, read once and kept until the choice changes."""
    way = st.radio("Where are the images?", _WAYS, horizontal=True)
    typed, uploads = "", []
    if way == _WAYS[0]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = ask_folder(workspace, "Folder or zip", key("path"))
            if st.button("Look inside"):
                st.session_state.pop("examined", None)
    else:
        uploads = st.file_uploader(
            "Images", accept_multiple_files="directory" if way == _WAYS[1] else True, key=key(way)
        )
    choice = typed or [upload.file_id for upload in uploads]
    if not choice:
        return None
    if st.session_state.get("examined", [None])[0] != choice:
        source = (
            open_for(workspace, typed)
            if typed
            else open_uploads((upload.name, upload.getvalue()) for upload in uploads)
        )
        with progress_bar() as progress:
            st.session_state["examined"] = choice, examine_source(source, progress)
    return st.session_state["examined"][1]


def _choose_options(examined: Examined) -> ImportKeywords:
    with st.expander("Camera, scale, and another reading of the folders"):
        columns = st.columns(4)
        source = columns[0].text_input("Camera or batch", examined.name).strip()
        plane = columns[1].selectbox("Plane", PLANES)
        kind = columns[2].selectbox("Kind", KINDS)
        scale = columns[3].number_input("Scale, µm per pixel", 0.001, value=None, format="%g")
        species = st.text_input("If all the images show one wood, its name", key=key("wood"))
        levels = (arrival.file.path.split("/")[:-1] for arrival in examined.arrivals)
        example, folders = max(levels, key=len, default=[]), []
        if example and st.toggle("Say what each level of folders means", key=key("levels")):
            for level, column in enumerate(st.columns(len(example))):
                roles = FOLDER_ROLES[::-1]
                folders.append(
                    column.selectbox(f"Level {level + 1}", roles, key=key(f"level{level}"))
                )
                column.text(f"such as {example[level]}")
    paths = [arrival.file.path for arrival in examined.arrivals]
    return {
        # Left as it is, the source may still come from a file's name.
        "source": source if source != examined.name else None,
        "plane": plane,
        "kind": kind,
        "um_per_px": scale,
        "species": species.strip() or None,
        "folders": folders,
        "pattern": mark_parts(paths) if paths else None,
    }


def with_offers(
    preview: Callable[..., Imported], options: ImportKeywords, as_spelt: Container[str] = ()
) -> tuple[ImportPlan, ImportKeywords] | None:
    """After the person has accepted or declined what Woodcore offers to change."""
    try:
        plan = preview(**options).plan
    except SplitCutsSpecimens as error:
        notice(str(error), tone="error")
        if not st.checkbox("Deal the splits afresh, by specimen", key=key("afresh")):
            return None
        options["deal_afresh"] = True
        plan = preview(**options).plan
    if matches := accepted_slips(plan.slips):
        options["matches"] = matches
        plan = preview(**options).plan
    spellings = {old: new for old, new in plan.spellings.items() if old not in as_spelt}
    if renames := accepted(spellings, "Is {} a slip for {}?", "Yes, correct it"):
        options["renames"] = renames
        plan = preview(**options).plan
    return plan, options


def show_summary(plan: ImportPlan) -> None:
    notice(plan.summary())
    notice(*plan.notes, tone="warning")
    if plan.skipped:
        with st.expander(f"{counted(len(plan.skipped), 'file')} will be skipped", expanded=True):
            table([{"File": skip.file, "Reason": skip.reason} for skip in plan.skipped])
