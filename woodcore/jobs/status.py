"""How a run is getting on: a log that its worker appends to, and a lock that shows it is alive."""

import json
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

ACTIVE = ("queued", "running")
_LOG = "progress.jsonl"
_SECONDS_TO_START = 20
_SECONDS_BETWEEN_LINES = 0.25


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
    seconds: float | None = None


def worker_lock(folder: Path) -> FileLock:
    """Held by the worker. The system frees it however the worker dies."""
    return FileLock(folder / "worker.lock")


class StatusLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _LOG
        self._stage, self._written = "", 0.0

    def write(self, state: str, **details: object) -> None:
        self._written = time.time()
        with self._path.open("a", encoding="utf-8") as log:
            log.write(json.dumps({"state": state, "at": self._written, **details}) + "\n")
            if state not in ACTIVE:
                log.flush()
                os.fsync(log.fileno())

    def progress(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or time.time() - self._written > _SECONDS_BETWEEN_LINES:
            self._stage = stage
            self.write("running", stage=stage, done=done, total=total, pid=os.getpid())


def read_status(folder: Path) -> Status:
    status = _last_line(folder)
    not_yet_started = status.pid is None and time.time() - status.at < _SECONDS_TO_START
    if status.state not in ACTIVE or not_yet_started:
        return status
    try:
        with worker_lock(folder).acquire(timeout=0):
            status = _last_line(folder)  # it may have ended since the first look
    except Timeout:
        return status
    return replace(status, state="interrupted", pid=None) if status.state in ACTIVE else status


def _last_line(folder: Path) -> Status:
    log = folder / _LOG
    lines = log.read_bytes().splitlines() if log.exists() else []
    for line in reversed(lines):
        try:
            return Status(**json.loads(line))
        except ValueError:
            continue  # half written
    return Status("interrupted", 0)
