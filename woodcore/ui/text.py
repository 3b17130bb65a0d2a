"""Showing text that may hold a user's words. Most Streamlit labels would run it as Markdown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from woodcore.errors import WoodcoreError, describe


def notice(*paragraphs: str, tone: Literal["plain", "info", "warning", "error"] = "info") -> None:
    if paragraphs:
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
        role = "alert" if tone == "error" else "note"
        st.html(f'<div class="wc-notice wc-{tone}" role="{role}">{body}</div>')


def signed(words: str, signature: str, *, struck: bool = False) -> None:
    tag = "s" if struck else "span"
    st.html(
        f'<p class="wc-signed"><{tag}>{escape(words)}</{tag}><small>{escape(signature)}</small></p>'
    )


def taxon_heading(name: str) -> None:
    st.html(f'<div class="wc-name" role="heading" aria-level="2">{escape(name)}</div>')


def one_page[Item](items: Sequence[Item], per_page: int, key: str | None = None) -> Sequence[Item]:
    """With the buttons that turn the page, if there are several."""
    pages = -(-len(items) // per_page)
    page = st.pagination(pages, key=key) if pages > 1 else 1
    return items[(page - 1) * per_page : page * per_page]


@contextmanager
def expected_failures() -> Iterator[None]:
    """Show a failure that the user can put right, and go on after the block."""
    try:
        yield
    except (WoodcoreError, OSError) as error:
        notice(describe(error), tone="error")


def typed_path(text: str) -> str:
    """Explorer's "Copy as path" adds quotes."""
    return text.strip().strip("\"'")
