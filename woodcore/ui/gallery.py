"""Grids of captioned pictures."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from woodcore.catalog.connection import Row
from woodcore.collection.previews import stored_preview
from woodcore.curation.marking import ARCHETYPES_SHOWN
from woodcore.learning.manifest import ManifestRow
from woodcore.progress import in_parallel
from woodcore.ui.text import one_page
from woodcore.vocabulary import MARKS
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Tile:
    picture: str | bytes
    """An image's stored path, or a ready preview."""
    title: str = ""
    details: Sequence[str] = ()


def collection_tile(image: Row) -> Tile:
    specimen = "specimen unknown" if image["provisional"] else image["specimen"]
    about = " · ".join(filter(None, (specimen, image["split"])))
    standing = [name for name in ("flagged", "excluded") if image[name]]
    said = " · ".join(filter(None, (MARKS.get(image["mark"]), *standing)))
    file = _file_name(image["file"]) + f", page {image['page']}" * bool(image["page"])
    details = [about, file, *filter(None, [said])]
    return Tile(image["stored"], image["taxon"] or "No name", details)


def run_tile(row: ManifestRow, title: str = "", *details: str) -> Tile:
    specimen = () if row.provisional else (row.specimen,)
    return Tile(row.stored, title, (*details, *specimen, _file_name(row.file)))


def gallery(workspace: Workspace, tiles: Sequence[Tile], side: int = 160) -> None:
    """Pictures travel inside the page: a media URL could be fetched by anyone who learnt it."""

    def figure(tile: Tile) -> str:
        given = tile.picture
        preview = given if isinstance(given, bytes) else stored_preview(workspace, given)
        picture = '<div class="wc-lost">Missing or damaged. Import it again to restore it.</div>'
        if preview:
            alt = escape(" ".join([tile.title, *tile.details]))
            picture = (
                f'<img alt="{alt}" src="data:image/jpeg;base64,{b64encode(preview).decode()}">'
            )
        details = "".join(f"<small>{escape(detail)}</small>" for detail in tile.details)
        caption = f"<figcaption><i>{escape(tile.title)}</i>{details}</figcaption>"
        return f"<figure>{picture}{caption}</figure>"

    figures = "".join(in_parallel(figure, tiles))
    st.html(f'<div class="wc-gallery" style="--side: {side}px">{figures}</div>')


def paged_gallery(
    workspace: Workspace, tiles: Sequence[Tile], key: str, per_page: int, side: int
) -> None:
    gallery(workspace, one_page(tiles, per_page, key), side)


def archetype_gallery(workspace: Workspace, images: Sequence[Row], side: int) -> None:
    if images:
        gallery(workspace, [collection_tile(image) for image in images[:ARCHETYPES_SHOWN]], side)


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
