"""Getting pictures to the Identify page: uploaded, from a folder, or from a camera."""

import random
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from woodcore.collection.sources import SourceFile, file_on_disk, open_for, open_uploads
from woodcore.jobs.runs import Run
from woodcore.ui.folders import ask_folder
from woodcore.wording import counted
from woodcore.workspace import Workspace

Chosen = tuple[object, list[SourceFile]]
"""Something that changes whenever the choice does, and the files."""


def choose_pictures(workspace: Workspace, run: Run) -> Chosen:
    ways = ["Upload", "Folder", "Camera"]
    way = st.segmented_control(
        "Pictures from", ways, default=ways[0], required=True, label_visibility="collapsed"
    )
    if way == "Camera":
        return _from_camera()
    if way == "Folder":
        return _from_folder(workspace)
    label = "Pictures of the cross-section"
    if uploads := st.file_uploader(label, accept_multiple_files=True, key=_key("uploads")):
        st.session_state.pop("example", None)
        return _uploaded(uploads)
    if (tested := run.folder.test_rows) and st.button("Or try one of the test images"):
        st.session_state["example"] = random.choice(tested)
    if not (row := st.session_state.get("example")):
        return None, []
    return row, [file_on_disk(workspace.images / row.stored, f"A test image labelled {row.taxon}")]


def start_afresh() -> None:
    """So that the next piece is not judged with this one's pictures."""
    st.session_state["screenings"] = st.session_state.get("screenings", 0) + 1
    for name in ("shots", "example"):
        st.session_state.pop(name, None)


def _key(name: str) -> str:
    return f"{name} {st.session_state.get('screenings', 0)}"


def _uploaded(uploads: list[UploadedFile]) -> Chosen:
    files = open_uploads((upload.name, upload.getvalue()) for upload in uploads).files
    return [upload.file_id for upload in uploads], files


def _from_folder(workspace: Workspace) -> Chosen:
    uploads = st.file_uploader(
        "Upload a folder", accept_multiple_files="directory", key=_key("folder")
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = ask_folder(workspace, "Or a folder on Woodcore's computer", _key("path"))
        st.button("Look again", disabled=not typed)
    if uploads or not typed:
        return _uploaded(uploads)
    files, place = open_for(workspace, typed).files, Path(typed).expanduser()
    # A microscope may save each new picture under the same name.
    inside = (own for own in (place, *place.rglob("*")) if own.is_file())
    return [(own, own.stat().st_mtime_ns) for own in inside], files


def _from_camera() -> Chosen:
    shots: dict[str, bytes] = st.session_state.setdefault("shots", {})
    shot = st.camera_input(
        "Hold the lens to the cross-section", key=_key("camera"), resolution="1080p", width=480
    )
    if shot:
        shots[shot.file_id] = shot.getvalue()
    if shots:
        st.caption(f"{counted(len(shots), 'picture')} taken. Clear the photo to add another.")
    named = ((f"camera-{number:02}.jpg", own) for number, own in enumerate(shots.values(), 1))
    return list(shots), open_uploads(named).files
