"""Running Woodcore as its users do, with a clock on it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

# Nothing that is timed may reach beyond this computer.
_QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


class Done(NamedTuple):
    seconds: float
    """Start-up included."""
    megabytes: float
    printed: Any


def woodcore(workspace: Path, *words: object) -> Done:
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as faults:
        started = time.perf_counter()
        process = subprocess.Popen(_command(workspace, *words), stdout=printed, stderr=faults)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        printed.seek(0)
        faults.seek(0)
        if status:
            raise SystemExit(f"woodcore {words[0]} failed: {faults.read().decode()[-2000:]}")
        return Done(seconds, usage.ru_maxrss / 1024, json.load(printed))


@contextmanager
def dashboard(workspace: Path) -> Iterator[str]:
    """Yields its address, once it answers."""
    command = _command(workspace, "serve", "--port", 0, "--no-browser")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = json.loads("".join(iter(server.stdout.readline, "}\n")) + "}")["url"]
            wait_for(url)
            yield url
        finally:
            server.terminate()


def wait_for(url: str, seconds: float = 300) -> None:
    address, deadline = urlsplit(url), time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((address.hostname, address.port or 80)):
            return
        time.sleep(0.1)
    raise SystemExit(f"Nothing answers at {url}.")


@contextmanager
def chromium() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def _command(workspace: Path, *words: object) -> list[str]:
    common = (sys.executable, "-m", "woodcore", "--workspace", workspace, "--json")
    return list(map(str, (*common, *words)))
