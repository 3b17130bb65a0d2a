"""Long work, spread over the processor's cores and reported as it goes."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

Progress = Callable[[str, int, int], None]
"""Called with the stage in plain words, the steps done and the steps in all."""

# Each thread may hold a decoded image, so the cap bounds memory.
THREADS = min(os.cpu_count() or 1, 8)
GIVING_WAY = 15
"""The niceness of work that must not slow the dashboard."""
# Each waiting item takes kilobytes, which the process seldom gets back.
_QUEUED_AT_ONCE = 2048


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""


def in_parallel[Item, Outcome](
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    stage: str = "",
    progress: Progress = silent,
    *,
    gives_way: bool = False,
) -> list[Outcome]:
    """Apply `work` to each item, in order. Progress is reported on the caller's thread."""
    outcomes: list[Outcome] = []
    progress(stage, 0, len(items))
    pool = ThreadPoolExecutor(THREADS, initializer=_give_way if gives_way else None)
    try:
        for start in range(0, len(items), _QUEUED_AT_ONCE):
            for outcome in pool.map(work, items[start : start + _QUEUED_AT_ONCE]):
                outcomes.append(outcome)
                progress(stage, len(outcomes), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere it would slow the whole process, not this thread
        os.nice(GIVING_WAY)
