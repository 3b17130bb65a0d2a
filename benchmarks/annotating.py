"""From a key press to the frame that shows the next image, as Chromium measures it.

python -m benchmarks.annotating FOLDER [SECONDS_BETWEEN_KEYS]
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, expect

from benchmarks.commands import chromium, dashboard, woodcore

KEYS = 200


@contextmanager
def viewer_on(folder: Path) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as place:
        woodcore(workspace := Path(place), "import", folder)
        with dashboard(workspace) as url, chromium() as page:
            page.goto(f"{url}/annotate")
            expect(page.locator(".status")).to_contain_text("Image 1 of", timeout=120_000)
            time.sleep(2)
            yield page


def press_keys(page: Page, pause: float) -> dict[str, float]:
    started = time.monotonic()
    for number in range(KEYS):
        time.sleep(max(0, started + pause * number - time.monotonic()))
        page.keyboard.press("g")
    ended = time.monotonic()
    expect(page.locator(".status")).to_contain_text(f"· {KEYS} of", timeout=120_000)
    expect(page.locator(".status")).to_contain_text("All saved", timeout=120_000)
    waits = page.evaluate("performance.getEntriesByName('key to image').map((it) => it.duration)")
    return {
        "median_ms": median(waits),
        "95th_percentile_ms": quantiles(waits, n=20)[-1],
        "longest_ms": max(waits),
        "seconds_between_keys": (ended - started) / (KEYS - 1),
        "seconds_until_saved": time.monotonic() - ended,
    }


if __name__ == "__main__":
    with viewer_on(Path(sys.argv[1])) as viewer:
        print(json.dumps(press_keys(viewer, float((*sys.argv, "0.25")[2]))))
