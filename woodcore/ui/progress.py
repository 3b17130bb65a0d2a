"""A progress bar for work that the page waits for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from woodcore.progress import Progress
from woodcore.wording import progress_text


def bar_content(stage: str, done: int, total: int) -> tuple[float, str]:
    return done / max(total, 1), progress_text(stage, done, total)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place, shown = st.empty(), 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > 0.1:
            shown = time.monotonic()
            place.progress(*bar_content(stage, done, total))

    try:
        yield report
    finally:
        place.empty()
