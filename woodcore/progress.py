"""Long work, spread over the processor's cores and reported as it goes."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

Progress = Callable[[str, int, int], None]
"""Called with the stage in plain words, the steps done and the steps in all."""

# Each thread may hold a decoded image, so the cap bounds memory.
THREADS = min(os.cpu_count() or 1, 8)


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""


def in_parallel[Item, Outcome](
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    stage: str = "",
    progress: Progress = silent,
) -> list[Outcome]:
    """Apply `work` to each item, in order. Progress is reported on the caller's thread."""
    outcomes: list[Outcome] = []
    progress(stage, 0, len(items))
    pool = ThreadPoolExecutor(THREADS)
    try:
        for outcome in pool.map(work, items):
            outcomes.append(outcome)
            progress(stage, len(outcomes), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes
