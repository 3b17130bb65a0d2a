"""Showing text that may hold a user's words. Most Streamlit labels would run it as Markdown."""

from collections.abc import Iterator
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
