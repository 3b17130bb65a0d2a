"""The parts of the Identify page."""

import random
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

from woodcore.catalog.connection import Row
from woodcore.collection.previews import make_preview
from woodcore.collection.sources import SourceFile, file_on_disk, open_uploads
from woodcore.jobs.runs import Run
from woodcore.ui.gallery import Tile, gallery, run_tile
from woodcore.ui.text import notice, one_page
from woodcore.wording import chance
from woodcore.workspace import Workspace

if TYPE_CHECKING:
    from woodcore.screening.identifying import Candidate, Identification, Identifier

_PER_PAGE = 5
_REFERENCES = 3


def choose_pictures(workspace: Workspace, run: Run) -> list[SourceFile]:
    uploads = st.file_uploader("Drop a picture of the wood here", accept_multiple_files=True)
    if uploads:
        files = open_uploads((upload.name, upload.getvalue()) for upload in uploads).files
        return list(one_page(files, _PER_PAGE))
    if (tested := run.folder.test_rows) and st.button("Or try one of the test images"):
        row = random.choice(tested)
        return [file_on_disk(workspace.images / row.stored, f"A test image labelled {row.taxon}")]
    return []


def identifier(run: Run) -> Identifier:
    return _load(str(run.folder.path), run.status.at, run)


@st.cache_resource(max_entries=2, show_spinner="Loading the model")
def _load(folder: str, ended: float, _run: Run) -> Identifier:
    from woodcore.screening.identifying import Identifier  # the other pages need no torch

    return Identifier(_run)


def show_identification(
    workspace: Workspace,
    file: SourceFile,
    result: Identification,
    archetypes: dict[str, list[Row]],
) -> None:
    answer = result.answer
    if not result.top:
        notice(f"{file.path}: {answer.reason}", tone="error")
        return
    picture, candidates = st.container(border=True).columns([1, 2.2], gap="medium")
    with picture:
        gallery(workspace, [Tile(make_preview(file.read()), details=[file.path])], side=240)
    with candidates:
        if answer.taxon:
            notice(f"Most likely {answer.taxon}. {answer.reason or ''}")
        else:
            notice(
                f"No answer. {answer.reason}",
                "These are only the nearest of the woods that the model knows.",
                tone="warning",
            )
        for candidate in result.top:
            name, references = st.columns([1, 2.2])
            name.html(
                f'<div class="{"" if answer.taxon else "wc-unsure"}">'
                f'<div class="wc-name">{escape(candidate.taxon)}</div>'
                f'<div class="wc-bar"><div style="width: {candidate.probability:.1%}"></div></div>'
                f"{chance(candidate.probability)}</div>"
            )
            with references:
                gallery(workspace, _references(candidate, archetypes), side=125)


def _references(candidate: Candidate, archetypes: dict[str, list[Row]]) -> list[Tile]:
    """Archetypes, and then the most similar learnt images."""
    chosen = {
        image["stored"]: Tile(
            image["stored"], details=("Archetype", *filter(None, [image["accession"]]))
        )
        for image in archetypes.get(candidate.taxon, [])
    }
    similar = [run_tile(row) for row in candidate.references if row.stored not in chosen]
    return [*chosen.values(), *similar][:_REFERENCES]
