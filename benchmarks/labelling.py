"""Saving a label and showing the next image, in Woodcore and in Label Studio."""

import os
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.annotating import viewer_on
from benchmarks.commands import chromium, wait_for
from benchmarks.peers import label_studio

_LABELS = 30
_PAUSE_MS = 1000
_CONFIG = """<View><Image name="image" value="$image"/><Choices name="mark" toName="image">
<Choice value="Good"/><Choice value="Exclude"/></Choices></View>"""
# From the last key to the first frame in which `ready` holds.
_CLOCK = """() => {
  window.waited = new Promise((done) => {
    let pressed;
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    const ready = (READY)();
    const look = () => pressed && ready()
      ? done(performance.now() - pressed) : requestAnimationFrame(look);
    look();
  });
}"""
_ANOTHER_IMAGE = """() => {
  const shown = () => [...document.querySelectorAll("img[alt=image], img[alt=LS]")]
    .find((it) => it.naturalWidth)?.src;
  const before = shown();
  return () => shown() && shown() !== before;
}"""


def woodcore_ms(folder: Path) -> float:
    """The save goes on behind the next image, and the page says when it is done."""
    with viewer_on(folder) as page:
        for _ in range(_LABELS):
            page.keyboard.press("g")
            page.wait_for_timeout(_PAUSE_MS)
        page.get_by_text("All saved").wait_for()
        waits = "performance.getEntriesByName('key to image').map((it) => it.duration)"
        return median(page.evaluate(waits))


def label_studio_ms(files: list[Path], python: str) -> float:
    """In its label stream, from the key that submits a choice."""
    with _label_studio(python) as (url, password), chromium() as page:
        page.goto(f"{url}/user/login/")
        page.fill("#email", "bench@example.org")
        page.fill("#password", password)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda address: "login" not in address)
        project = _project_of(page, url, files[: _LABELS + 2])
        page.goto(f"{url}/projects/{project}/data?labeling=1")
        page.get_by_text("Exclude").wait_for()
        waits = []
        for _ in range(_LABELS):
            page.wait_for_timeout(_PAUSE_MS)
            page.keyboard.press("1")
            page.wait_for_timeout(_PAUSE_MS / 4)
            page.evaluate(_CLOCK.replace("READY", _ANOTHER_IMAGE))
            page.keyboard.press("Control+Enter")
            waits.append(page.evaluate("window.waited"))
        return median(waits)


def _project_of(page: Page, url: str, files: list[Path]) -> int:
    token = next(own["value"] for own in page.context.cookies() if own["name"] == "csrftoken")
    headers, described = {"X-CSRFToken": token}, {"title": "Wood", "label_config": _CONFIG}
    project = page.request.post(f"{url}/api/projects", data=described, headers=headers).json()["id"]
    for file in files:
        upload = {"name": file.name, "mimeType": "image/jpeg", "buffer": file.read_bytes()}
        address = f"{url}/api/projects/{project}/import"
        page.request.post(address, multipart={"file": upload}, headers=headers)  # type: ignore[dict-item]
    return project


@contextmanager
def _label_studio(python: str) -> Iterator[tuple[str, str]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, password = free.getsockname()[1], secrets.token_hex()
    silent = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": ""}
    silent |= {"FRONTEND_SENTRY_DSN": "", "FEATURE_FLAGS_OFFLINE": "true"}
    with tempfile.TemporaryDirectory() as place:
        command = [str(label_studio(python)), "start", "--no-browser", "--data-dir", place]
        command += ["--internal-host", "127.0.0.1", "--port", str(port)]
        command += ["--username", "bench@example.org", "--password", password]
        with subprocess.Popen(
            command,
            env=os.environ | silent | {"XDG_CONFIG_HOME": place, "XDG_DATA_HOME": place},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as server:
            try:
                wait_for(url := f"http://127.0.0.1:{port}")
                yield url, password
            finally:
                server.terminate()
