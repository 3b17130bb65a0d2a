"""Kill Woodcore at random moments, and see that nothing acknowledged is lost.

    python -m benchmarks.kills [KILLS]

Each victim imports, annotates, trains or backs up without end, and reports every write that has
returned. It is killed at a random moment after its first, within as long as that took. The images
are noise, and the network a miniature.
"""

import io
import itertools
import json
import multiprocessing
import random
import shutil
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.miniature import write_miniature
from woodcore.annotation.events import save_events
from woodcore.api import Lab
from woodcore.catalog import decisions
from woodcore.catalog.connection import connect
from woodcore.jobs.control import resume_now
from woodcore.jobs.runs import list_runs
from woodcore.learning.recipes import QUICK
from woodcore.progress import silent
from woodcore.upkeep.backups import back_up, restore
from woodcore.upkeep.checking import check

BATCH = 6


def noise_images(folder: Path, count: int, side: int = 64) -> Path:
    rng = np.random.default_rng()
    for number in range(count):
        stream = io.BytesIO()
        Image.fromarray(rng.integers(0, 256, (side, side, 3), dtype=np.uint8)).save(stream, "JPEG")
        (wood := folder / ("Oak", "Ash")[number % 2]).mkdir(parents=True, exist_ok=True)
        (wood / f"{number}.jpg").write_bytes(stream.getvalue())
    return folder


def note_event(image: str, page: str) -> dict[str, object]:
    own = uuid.uuid4().hex
    return {"id": own, "page": page, "seen": 2**62, "images": [image], "type": "note", "value": own}


def _import(lab: Lab) -> str:
    name = uuid.uuid4().hex
    lab.import_images(noise_images(lab.workspace.root.parent / name, BATCH), progress=silent)
    return name


def _annotate(lab: Lab) -> str:
    event = note_event(lab.records(source="first")[0]["hash"], "page")
    if problems := save_events(lab.workspace, [event]):
        raise RuntimeError(problems)
    return str(event["id"])


def _train(lab: Lab) -> str:
    for run in list_runs(lab.workspace):
        if run.status.state == "interrupted":
            return resume_now(lab.workspace, run.name).name
    model = lab.train(
        filters={"source": ["first"]},
        settings={"size": 56},
        weights=str(lab.workspace.root.with_name("weights")),
        device="cpu",
        progress=silent,
    )
    return model.run.name


def _back_up(lab: Lab) -> str:
    back_up(lab.workspace, lab.workspace.root.with_name("backup.zip"))
    return "backup.zip"


WORK: dict[str, Callable[[Lab], str]] = {
    "import": _import,
    "annotation": _annotate,
    "training": _train,
    "backup": _back_up,
}


def _victim(work: str, root: Path, pipe: Connection) -> None:
    pipe.send(None)
    while True:
        pipe.send(WORK[work](Lab(root)))


def _losses(lab: Lab, acknowledged: dict[str, list[str]]) -> list[str]:
    batches = Counter(image["source"] for image in lab.records())
    with connect(lab.workspace) as catalog:
        made = Counter(own["decision"] for own in decisions.history(catalog, None, None))
    finished = {run.name for run in list_runs(lab.workspace) if run.finished}
    return [
        *(f"import {name}" for name in acknowledged["import"] if name not in batches),
        *(f"part of {name}" for name, count in batches.items() if count % BATCH),
        *(f"note {name}" for name in acknowledged["annotation"] if made[name] != 1),
        *(name for name in acknowledged["training"] if name not in finished),
    ]


def kill_at_random(folder: Path, kills: int, seed: int = 0) -> dict[str, object]:
    """After each kill the workspace is opened and searched for all that was acknowledged."""
    lab, rng = Lab(folder / "workspace"), random.Random(seed)
    lab.import_images(noise_images(folder / "first", 2 * BATCH), progress=silent)
    write_miniature(
        folder / "weights", QUICK.weights.backbone, embed_dim=32, depth=4, num_heads=2, img_size=56
    )
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["woodcore.api", "woodcore.learning.training"])
    acknowledged: dict[str, list[str]] = {work: [] for work in WORK}
    faults: list[str] = []
    for work in itertools.islice(itertools.cycle(WORK), kills):
        ours, theirs = context.Pipe(duplex=False)
        victim = context.Process(target=_victim, args=(work, lab.workspace.root, theirs))
        victim.start()
        theirs.close()
        ours.recv()
        start = time.monotonic()
        acknowledged[work].append(ours.recv())
        time.sleep(rng.uniform(0, time.monotonic() - start))
        if not victim.is_alive():
            faults.append(f"{work} failed by itself")
        victim.kill()
        victim.join()
        with suppress(EOFError):
            while True:
                acknowledged[work].append(ours.recv())
        faults += _losses(lab, acknowledged)
        if work == "backup":
            restore(folder / "backup.zip", folder / "restored")
            shutil.rmtree(folder / "restored")
    faults += check(lab.workspace).problems
    counts = {work: len(own) for work, own in acknowledged.items()}
    return {"kills": kills, "acknowledged": counts, "faults": faults}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(kill_at_random(Path(scratch), int((sys.argv[1:] or ["200"])[0]))))
