"""Time and memory of commands and pages as a collection grows.

    python -m benchmarks.scale FOLDER 1000 100000

FOLDER keeps the workspaces, so a second run goes on where the first ended. The images are noise,
and their features are made up and put in the cache: describing them takes as long for each image,
however many there are.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.commands import chromium, dashboard, woodcore
from benchmarks.synthetic import wood_name, write_collection
from woodcore.audit.findings import audit_file
from woodcore.ui.navigation import PAGES
from woodcore.workspace import Workspace

# Until the frame after the script that a click starts has ended.
_CLOCK = """() => {
  const app = document.querySelector("[data-test-script-state]");
  let clicked;
  addEventListener("pointerdown", (event) => { clicked = event.timeStamp; }, true);
  window.waited = new Promise((done) => new MutationObserver(() => {
    if (app.dataset.testScriptState === "notRunning")
      requestAnimationFrame(() => done(performance.now() - clicked));
  }).observe(app, { attributeFilter: ["data-test-script-state"] }));
}"""


def time_commands(folder: Path, count: int) -> Iterator[tuple[str, str]]:
    def timed(*words: object) -> tuple[str, str]:
        done = woodcore(workspace, *words)
        return f"`{words[0]}`", f"{done.seconds:.1f} s, {done.megabytes / 1024:.1f} GB"

    workspace, given = folder / f"w{count}", folder / f"s{count}"
    if not workspace.exists():
        write_collection(given, count)
        yield timed("import", given / "photos", "--sheet", given / "labels.csv")
    if not (workspace / "runs/run-1").exists():
        # In a process of its own: a command's peak memory counts that of its parent.
        subprocess.run([sys.executable, "-m", "benchmarks.made_up_features", workspace], check=True)
        yield timed("train")
        yield timed("evaluate")
        yield timed("identify", given / "photos/0/0.jpg")
        yield timed("report", "--out", folder / "report.html")
    if not audit_file(Workspace(workspace)).exists():
        yield timed("audit")


def time_pages(folder: Path, count: int) -> Iterator[tuple[str, str]]:
    """The first time after start-up, and then the median of three."""

    def seconds(act: Callable[[], None]) -> float:
        page.wait_for_timeout(400)
        page.evaluate(_CLOCK)
        act()
        return page.evaluate("window.waited") / 1000

    def visit(title: str) -> None:
        page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()

    started = time.perf_counter()
    with dashboard(folder / f"w{count}") as url, chromium() as page:
        page.goto(url)
        page.get_by_role("heading", name="Woods").wait_for()
        yield "Start-up to Home", f"{time.perf_counter() - started:.1f} s"
        titles = [*list(PAGES)[1:], "Home"]
        rounds = [[seconds(partial(visit, title)) for title in titles] for _ in range(4)]
        for title, (first, *later) in zip(titles, zip(*rounds, strict=True), strict=True):
            yield title, f"{first:.2f} / {median(later):.2f} s"
        for start, name, click in _clicks(page):
            if start:
                seconds(partial(visit, start))
            yield name, f"{seconds(click):.2f} s"


def _clicks(page: Page) -> Iterator[tuple[str | None, str, Callable[[], None]]]:
    def press(label: str) -> Callable[[], None]:
        return page.get_by_test_id("stMain").get_by_text(label, exact=True).first.click

    def choose_species() -> None:
        page.get_by_role("combobox", name="Species").fill(wood_name(3))
        page.get_by_role("option", name=wood_name(3)).click()

    yield "Collection", "Collection: the next page", press("2")
    yield None, "Collection: one species", choose_species
    yield "Curate", "Curate: specimens", press("Specimens")
    yield None, "Curate: the audit", press("Audit")
    yield None, "Curate: accepting a finding", press("Accept")
    yield "Results", "Results: by genus", press("Genus")


if __name__ == "__main__":
    place, counts = Path(sys.argv[1]).resolve(), list(map(int, sys.argv[2:]))
    for size in counts:
        for measure in (time_commands, time_pages):
            for what, figure in measure(place, size):
                print(f"{size:,}\t{what}\t{figure}", flush=True)
