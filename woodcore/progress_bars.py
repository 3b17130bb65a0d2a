"""Progress on standard error, for commands and notebooks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from woodcore.progress import Progress


@contextmanager
def progress_bars(instead: Progress | None = None) -> Iterator[Progress]:
    """One bar for each stage that lasts. A log file gets a line every few seconds."""
    if instead:
        yield instead
        return
    bars: dict[str, Any] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(
                desc=stage,
                total=total,
                delay=0.5 if total > 1 else 0,
                mininterval=0.1 if sys.stderr.isatty() else 5,
                leave=total > 1,
                bar_format="{l_bar}{bar:20}| {n}/{total}, {remaining} left"
                if total > 1
                else "{desc}",
            )
        bars[stage].update(done - bars[stage].n)

    try:
        yield report
    finally:
        close()
