"""From a key press to the frame that shows the next image, as Chromium measures it.

python benchmarks/annotating.py FOLDER [SECONDS_BETWEEN_KEYS]
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median, quantiles

from playwright.sync_api import Error, Page, expect, sync_playwright

KEYS = 200
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def press_keys(page: Page, url: str, pause: float) -> dict[str, float]:
    for _ in range(100):
        with suppress(Error):  # the server is still starting
            page.goto(f"{url}/annotate")
            break
        time.sleep(0.3)
    expect(page.locator(".status")).to_contain_text("Image 1 of", timeout=120_000)
    time.sleep(2)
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


def main(folder: str, pause: str = "0.25") -> None:
    with tempfile.TemporaryDirectory() as workspace, sync_playwright() as playwright:
        command = [sys.executable, "-m", "woodcore", "--workspace", workspace, "--json"]
        subprocess.run([*command, "import", folder], stdout=subprocess.DEVNULL, check=True)
        serve = [*command, "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = json.loads("".join(iter(server.stdout.readline, "}\n")) + "}")["url"]
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=QUIET
                )
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                print(json.dumps(press_keys(page, url, float(pause))))
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
