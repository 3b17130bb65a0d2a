"""How a run is getting on: a log that its worker appends to, and a lock that shows it is alive."""

import json
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

PREFIX = "run-"
ACTIVE = ("queued", "running")
SECONDS_TO_START = 8
LOG = "progress.jsonl"
_LONGEST_LINE = 2**15


@dataclass(frozen=True)
class Status:
    state: str
    at: float
    """When it was written, in seconds since 1970."""
    stage: str = ""
    done: int = 0
    total: int = 0
    pid: int | None = None
    error: str | None = None
    since: float = 0
    """When it joined the queue."""
    packed: bool = False
    """It is queued for another computer, and has no worker here."""


def run_folders(runs: Path) -> list[Path]:
    """Oldest first."""
    folders = (settings.parent for settings in runs.glob(f"{PREFIX}*/settings.json"))
    numbered = (path for path in folders if path.name.removeprefix(PREFIX).isdecimal())
    return sorted(numbered, key=lambda path: int(path.name.removeprefix(PREFIX)))


def worker_lock(folder: Path) -> FileLock:
    """Held by the worker. The system frees it however the worker dies."""
    return FileLock(folder / "worker.lock")


def cancel_mark(folder: Path) -> Path:
    """While this file exists, the run's worker is to stop."""
    return folder / "cancelled"


class StatusLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / LOG
        self._stage, self._written, self._opened = "", 0.0, time.time()

    def write(self, state: str, **details: object) -> None:
        self._written = time.time()
        line = json.dumps({"state": state, "at": self._written, **details}).encode()
        with self._path.open("ab") as log:
            # The break comes first, since a killed worker may have left half a line.
            log.write(b"\n" + line if log.tell() else line)
            if state != "running":
                log.flush()
                os.fsync(log.fileno())

    def enqueue(self, *, packed: bool = False) -> None:
        cancel_mark(self._path.parent).unlink(missing_ok=True)
        self.write("queued", since=time.time(), packed=packed)

    def progress(self, stage: str, done: int, total: int) -> None:
        # Lines thin out as a run goes on, so that days of training leave a short file.
        pause = min(5, 0.25 + (time.time() - self._opened) / 600)
        if stage != self._stage or time.time() - self._written > pause:
            self._stage = stage
            self.write("running", stage=stage, done=done, total=total, pid=os.getpid())


def read_status(folder: Path) -> Status:
    status = last_written(folder)
    if status.state not in ACTIVE:
        return status
    cancelled = cancel_mark(folder).exists()
    expected = status.packed or time.time() - status.at < SECONDS_TO_START
    if status.pid is None and expected and not cancelled:
        return status
    try:
        with worker_lock(folder).acquire(timeout=0):
            latest = last_written(folder)
    except Timeout:
        return status
    except OSError:  # in a read-only workspace no worker can be at work
        latest = status
    if latest != status:  # it ended, or was resumed, since the first look
        return read_status(folder)
    return replace(
        status, state="cancelled" if cancelled else "interrupted", pid=None, packed=False
    )


def last_written(folder: Path) -> Status:
    try:
        with (folder / LOG).open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LONGEST_LINE))
            lines = log.read().splitlines()
    except FileNotFoundError:
        lines = []
    for line in reversed(lines):
        try:
            return Status(**json.loads(line))
        except ValueError:
            continue  # half written
    return Status("interrupted", 0)
