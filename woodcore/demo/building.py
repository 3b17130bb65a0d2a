"""Making the demo workspace, through the same import and training as any other."""

import json
from dataclasses import replace
from pathlib import Path

from woodcore.collection.browsing import overview
from woodcore.collection.examining import examine_source
from woodcore.collection.importing import save_import
from woodcore.collection.planning import ImportOptions, plan_import
from woodcore.collection.sources import open_uploads
from woodcore.demo.anatomy import UM_PER_PX
from woodcore.demo.collection import all_shots, draw
from woodcore.files import write_atomically
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import finished_runs
from woodcore.progress import Progress, in_parallel, silent
from woodcore.workspace import Workspace

GROUND_TRUTH = "ground_truth.json"


def build_demo(folder: str | Path | None = None, progress: Progress = silent) -> Workspace:
    """Do whatever is still undone. The workspace named in the environment is never used."""
    workspace = Workspace.locate(folder or "~/Woodcore/demo")
    workspace.mark_synthetic()
    if not overview(workspace)[0].images:
        _draw_and_import(workspace, progress)
    if not finished_runs(workspace):
        train_now(workspace, TrainOptions(), progress)
    return workspace


def _draw_and_import(workspace: Workspace, progress: Progress) -> None:
    shots = all_shots()
    files = [shot.file for shot in shots]
    images, truths = zip(*in_parallel(draw, shots, "Drawing the demo", progress), strict=True)
    truth = dict(zip(files, truths, strict=True))
    write_atomically(workspace.root / GROUND_TRUTH, json.dumps(truth).encode())
    examined = examine_source(open_uploads(zip(files, images, strict=True)), progress)
    options = ImportOptions(source="Synthetic drawings", um_per_px=UM_PER_PX)
    plan = plan_import(workspace, examined, None, options)
    save_import(workspace, replace(plan, synthetic=True), progress)
