"""How long a run would take on this computer, from a few measured steps."""

import json
import subprocess
from dataclasses import asdict, dataclass, replace

from woodcore.errors import WoodcoreError
from woodcore.jobs.launching import preview_run
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import list_runs
from woodcore.jobs.selection import Selection
from woodcore.jobs.worker import start_program
from woodcore.learning.recipes import Recipe, find_recipe
from woodcore.learning.workload import Speed, Workload
from woodcore.wording import duration
from woodcore.workspace import Workspace

_IMAGES_TIMED = 8
_measured: dict[str, tuple[Speed, bool]] = {}
"""With whether a job was running beside the trial."""


@dataclass(frozen=True)
class Estimate:
    device: str
    least_seconds: float
    """If it stops as early as it can."""
    most_seconds: float
    shared: bool
    """Whether it was timed beside a running job."""

    def sentence(self) -> str:
        least, most = duration(self.least_seconds), duration(self.most_seconds)
        early = f", or {least} if it stops as early as it can" if least != most else ""
        busy = " That was timed beside a running job, so it may be quicker." * self.shared
        return f"On {self.device} it will take up to about {most}{early}.{busy}"

    def __add__(self, other: Estimate) -> Estimate:
        least, most = (
            self.least_seconds + other.least_seconds,
            self.most_seconds + other.most_seconds,
        )
        return Estimate(self.device, least, most, self.shared or other.shared)


def estimate_run(
    workspace: Workspace, options: TrainOptions, selection: Selection | None = None
) -> Estimate:
    """Takes some seconds, in a process of its own, unless such a network has been timed."""
    workspace.require("train")
    recipe, selection = options.chosen_recipe(), selection or preview_run(workspace, options)
    timed = _as_timed(recipe)
    key = repr((workspace.root, timed, options.device))
    busy = any(run.status.state == "running" for run in list_runs(workspace))
    speed, shared = _measured.get(key, (None, busy))
    if speed is None or (shared and not busy):
        speed, shared = _measured[key] = _speed(workspace, timed, options.device, selection), busy
    workload = Workload.of(recipe, selection.manifest)
    fewest = min(recipe.epochs, 1 + recipe.stop_after)
    least, most = (workload.seconds(speed, recipe.head_epochs, n) for n in (fewest, recipe.epochs))
    return Estimate(speed.device, least, most, shared)


def _as_timed(recipe: Recipe) -> Recipe:
    """Without the settings that leave the speed of a step as it is."""
    return replace(
        find_recipe(recipe.name),
        weights=recipe.weights,
        size=recipe.size,
        batch_size=recipe.batch_size,
    )


def _speed(workspace: Workspace, recipe: Recipe, device: str | None, selection: Selection) -> Speed:
    rows = selection.manifest[:: max(1, len(selection.manifest) // _IMAGES_TIMED)]
    request = {
        "recipe": asdict(recipe),
        "device": device,
        "rows": [row._asdict() for row in rows],
        "images": str(workspace.images),
        "scratch": str(workspace.root),
    }
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    printed, faults = start_program("woodcore.learning.timing", **pipes).communicate(
        json.dumps(request).encode()
    )
    if not printed:
        cause = (faults.decode(errors="replace").splitlines() or ["it ran out of memory"])[-1]
        raise WoodcoreError(f"A trial of this network failed ({cause}). Try other settings.")
    answer = json.loads(printed.splitlines()[-1])
    if "error" in answer:
        raise WoodcoreError(answer["error"])
    return Speed(**answer)
