"""Many people annotating while a job trains and an import runs.

    python -m benchmarks.crowd [PEOPLE] [SAVES_EACH] [SECONDS_BETWEEN]

Each person is a thread with an account and a desk of their own, as in the server, and fetches
more images as often as the viewer does. The images are noise.
"""

import json
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from benchmarks.kills import noise_images, note_event
from woodcore.annotation.queues import QueueChoice
from woodcore.api import Lab, WoodcoreError
from woodcore.catalog import decisions
from woodcore.catalog.connection import connect
from woodcore.jobs.control import cancel_run
from woodcore.progress import silent
from woodcore.ui.viewer.desks import AnnotationDesk
from woodcore.upkeep.accounts import add_account

_FETCHED = 48


class Person:
    def __init__(self, lab: Lab, name: str, images: list[str]) -> None:
        add_account(lab.workspace, name, ["anatomist", "administrator"], None)
        self.name, self._images = name, images
        self._desk = AnnotationDesk(replace(lab.workspace, user=name), QueueChoice("all"), None)
        self._desk.answers["open"]({})
        self.saved: list[object] = []
        self.errors: list[str] = []

    def annotate(self, saves: int, pause: float) -> list[float]:
        """The seconds that each save took. Pauses vary at random round `pause`."""
        rng, waits = random.Random(self.name), []
        for _ in range(saves):
            time.sleep(rng.uniform(0, 2 * pause))
            image = rng.choice(self._images)
            event, start = note_event(image, self.name), time.perf_counter()
            try:
                if problems := self._desk.answers["save"]({"events": [event], "at": image}):
                    raise WoodcoreError(problems)
                waits.append(time.perf_counter() - start)
                self.saved.append(event["id"])
                if rng.random() < 1 / _FETCHED:
                    self._desk.answers["items"]({"start": 0, "end": _FETCHED})
            except (WoodcoreError, OSError) as error:
                self.errors.append(str(error))
        return waits


def crowd(folder: Path, people: int, saves: int, pause: float, images: int) -> dict[str, object]:
    lab = Lab(folder / "workspace")
    lab.import_images(noise_images(folder / "first", images), progress=silent)
    hashes = [image["hash"] for image in lab.records()]
    everyone = [Person(lab, f"{number}@lab.test", hashes) for number in range(people)]
    idle = median(everyone[0].annotate(20, 0.02))

    more = noise_images(folder / "more", 15 * images, 300)
    run = lab.train("finetune", detach=True, settings={"epochs": 500}, device="cpu").run
    while (run := run.refreshed()).status.stage in ("", "Starting") and run.active:
        time.sleep(0.2)
    try:
        with ThreadPoolExecutor(people + 1) as pool:
            importing = pool.submit(lab.import_images, more, progress=silent)  # as from the page
            start = time.perf_counter()
            each = list(pool.map(lambda own: own.annotate(saves, pause), everyone))
            seconds, overlapped = time.perf_counter() - start, not importing.done()
        importing.result()
        trained_throughout = run.refreshed().active
    finally:
        cancel_run(lab.workspace, run.name)

    with connect(lab.workspace) as catalog:
        made = Counter(
            (own["decision"], own["person"]) for own in decisions.history(catalog, None, None)
        )
    times = [made[event, own.name] for own in everyone for event in own.saved]
    waits = [wait for own in each for wait in own]
    slow = quantiles(waits, n=20)[-1]
    return {
        "saves": len(waits),
        "seconds": seconds,
        "lost": times.count(0),
        "doubled": sum(own > 1 for own in times),
        "errors": [error for own in everyone for error in own.errors],
        "imported": len(lab.records()) - images,
        "imported_throughout": overlapped,
        "trained_throughout": trained_throughout,
        "idle_ms": 1000 * idle,
        "median_ms": 1000 * median(waits),
        "95th_percentile_ms": 1000 * slow,
        "ratio": slow / idle,
    }


if __name__ == "__main__":
    given = [*sys.argv[1:], *["20", "30", "1"][len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(crowd(Path(scratch), int(given[0]), int(given[1]), float(given[2]), 1000)))
