"""Training one run, in this process or in one that outlives its parent."""

import os
import subprocess
import sys
import threading
import time
import traceback
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from woodcore.errors import WoodcoreError, describe
from woodcore.jobs.status import StatusLog, worker_lock
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress, silent
from woodcore.workspace import Workspace

_WORKER_LOG = "worker.log"


def work(workspace: Workspace, folder: RunFolder, progress: Progress = silent) -> None:
    """Wait for earlier runs, train, and record how it ended."""
    log = StatusLog(folder.path)

    def report(stage: str, done: int, total: int) -> None:
        log.progress(stage, done, total)
        progress(stage, done, total)

    with worker_lock(folder.path):
        try:
            log.write("queued", pid=os.getpid())
            with _turn(workspace, progress):
                started = time.monotonic()
                report("Loading the ready-trained network", 0, 1)
                from woodcore.learning.training import train  # torch takes seconds to import

                train(folder, workspace.images, workspace.cache, report)
                log.write("finished", seconds=time.monotonic() - started)
        except KeyboardInterrupt:
            log.write("cancelled")
            raise
        except Exception as error:
            if isinstance(error, WoodcoreError | OSError):
                message = describe(error)
            else:
                message = f"Training met a fault in Woodcore. See {folder.path / _WORKER_LOG}."
            with (folder.path / _WORKER_LOG).open("a", encoding="utf-8") as details:
                traceback.print_exception(error, file=details)
            log.write("failed", error=message)
            raise WoodcoreError(message) from error


def _turn(workspace: Workspace, progress: Progress) -> AbstractContextManager[object]:
    lock = FileLock(workspace.runs / "turn.lock")
    try:
        return lock.acquire(timeout=0)
    except Timeout:
        progress("Waiting for an earlier run to finish", 0, 1)
        return lock.acquire()


def spawn(workspace: Workspace, folder: RunFolder) -> None:
    """Start a worker that goes on after the tab, the server or the terminal has closed."""
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with (folder.path / _WORKER_LOG).open("ab") as output:
        worker = subprocess.Popen(
            [sys.executable, "-m", "woodcore.jobs.worker", workspace.root, folder.path],
            cwd=Path(__file__).parents[2],  # so that it imports this same copy of Woodcore
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=detached,
        )
    threading.Thread(target=worker.wait, daemon=True).start()  # leaves no zombie


if __name__ == "__main__":
    try:
        work(Workspace(Path(sys.argv[1])), RunFolder(Path(sys.argv[2])))
    except WoodcoreError as failure:
        raise SystemExit(str(failure)) from None
