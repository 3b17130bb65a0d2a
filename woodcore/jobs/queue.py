"""Taking turns: one job on each device, in the order that they were queued.

The queue is the run folders themselves. Each waiting run has a small process of its own, so no
server has to stay up, and the next run starts however the one before it ended.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from woodcore.jobs.status import read_status, run_folders
from woodcore.learning.run_folder import RunFolder

_SECONDS_BETWEEN_LOOKS = 0.5


@contextmanager
def turn(folder: RunFolder, since: float, waiting: Callable[[], None]) -> Iterator[str]:
    """Wait for a device, and hold it. `waiting` is called for as long as that takes."""

    def wait() -> None:
        waiting()
        time.sleep(_SECONDS_BETWEEN_LOOKS)

    runs = folder.path.parent
    ahead = [RunFolder(path) for path in run_folders(runs) if path != folder.path]
    while ahead := [other for other in ahead if _is_ahead(other, folder, since)]:
        wait()

    from woodcore.learning.devices import device_names  # only the first in line pays for torch

    names = device_names(folder.settings.device)
    while True:
        for name in names:
            lock = FileLock(runs / f"{name.replace(':', '-')}.lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                continue
            try:
                yield name
                return
            finally:
                lock.release()
        wait()


def _is_ahead(other: RunFolder, folder: RunFolder, since: float) -> bool:
    status = read_status(other.path)
    waits = status.state == "queued" and not status.packed
    earlier = (status.since, other.path.name) < (since, folder.path.name)
    return waits and earlier and other.settings.device == folder.settings.device
