"""Training one run, in this process or in one that outlives its parent."""

import os
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from woodcore.errors import WoodcoreError, describe
from woodcore.files import remove_partial_files
from woodcore.jobs.queue import turn
from woodcore.jobs.status import (
    SECONDS_TO_START,
    StatusLog,
    cancel_mark,
    last_written,
    worker_lock,
)
from woodcore.learning.journal import write_log
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import GIVING_WAY, Progress, silent
from woodcore.workspace import Workspace

_WORKER_LOG = "worker.log"
# Otherwise glibc gives large tensors back to the system, and each step pays to get them again.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**30)}


class Cancelled(WoodcoreError):
    pass


def work(workspace: Workspace, folder: RunFolder, progress: Progress = silent) -> None:
    """Wait for a device, train, and record how it ended."""
    log, mark = StatusLog(folder.path), cancel_mark(folder.path)

    def tell(stage: str, done: int, total: int) -> None:
        if mark.exists():
            raise Cancelled(f"{folder.path.name} was cancelled. It can be resumed.")
        progress(stage, done, total)

    def report(stage: str, done: int, total: int) -> None:
        log.progress(stage, done, total)
        tell(stage, done, total)

    with worker_lock(folder.path):
        queued = last_written(folder.path)
        if queued.state != "queued" or queued.packed:  # another worker has seen to it
            return
        try:
            log.write("queued", pid=os.getpid(), since=queued.since)
            remove_partial_files(folder.path)
            with turn(
                folder, queued.since, lambda: tell("Waiting for an earlier run", 0, 1)
            ) as name:
                report("Starting", 0, 1)
                _train(workspace, folder, name, report)
                log.write("finished")
            folder.tidy()
        except KeyboardInterrupt, Cancelled:
            log.write("cancelled")
            raise
        except Exception as error:
            raise WoodcoreError(_record_failure(folder, log, error)) from error


def _train(workspace: Workspace, folder: RunFolder, device: str, progress: Progress) -> None:
    # Imported here, since torch takes seconds and much memory.
    from woodcore.learning.devices import Device
    from woodcore.learning.team import Team
    from woodcore.learning.training import train

    train(folder, workspace.images, workspace.cache, Device.named(device), Team(), progress)


def _record_failure(folder: RunFolder, log: StatusLog, error: Exception) -> str:
    if isinstance(error, WoodcoreError | OSError):
        message = describe(error)
    else:
        message = f"Training met a fault in Woodcore. See {folder.path / _WORKER_LOG}."
    with suppress(OSError):  # the disk may be full, and the message must still get out
        log.write("failed", error=message)
        write_log(folder.path, message)
        with (folder.path / _WORKER_LOG).open("a", encoding="utf-8") as details:
            traceback.print_exception(error, file=details)
    return message


def start_program(module: str, *arguments: Path, **options: Any) -> subprocess.Popen[bytes]:
    """One of Woodcore's own modules, in a process that neither Ctrl+C nor a closed window ends."""
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=Path(__file__).parents[2],  # so that it imports this same copy of Woodcore
        env=_KEEP_FREED_MEMORY | os.environ,
        start_new_session=True,
        creationflags=detached,
        **options,
    )


def spawn(workspace: Workspace, folder: RunFolder) -> None:
    """Start a worker that goes on after the tab, the server or the terminal has closed."""
    queued, deadline = last_written(folder.path), time.monotonic() + SECONDS_TO_START
    with (folder.path / _WORKER_LOG).open("ab") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        worker = start_program("woodcore.jobs.worker", workspace.root, folder.path, **streams)
    threading.Thread(target=worker.wait, daemon=True).start()  # leaves no zombie
    while last_written(folder.path) == queued and time.monotonic() < deadline:
        time.sleep(0.01)


def _exit_when_cancelled(folder: Path) -> None:
    """Even in a download or a long step. Every file is written whole or not at all."""
    while not cancel_mark(folder).exists():
        time.sleep(0.2)
    os._exit(1)


def _give_way() -> None:
    """People at the dashboard come first."""
    if sys.platform != "win32":
        os.nice(GIVING_WAY)
    with suppress(OSError):  # Linux weighs a detached process by its session's group
        Path("/proc/self/autogroup").write_text(str(GIVING_WAY))


if __name__ == "__main__":
    root, run = map(Path, sys.argv[1:])
    _give_way()
    threading.Thread(target=_exit_when_cancelled, args=(run,), daemon=True).start()
    try:
        work(Workspace(root), RunFolder(run))
    except WoodcoreError as failure:
        raise SystemExit(str(failure)) from None
