"""The zip that takes a run to the field, tried out before it is written."""

import json
import tempfile
import time
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import IO

from woodcore import __version__
from woodcore.errors import WoodcoreError
from woodcore.evaluation.caveats import limits_in_the_field
from woodcore.evaluation.results import evaluate
from woodcore.field.graph import write_graph
from woodcore.field.runner import DESCRIPTION, NETWORK, FieldModel
from woodcore.jobs.runs import Run
from woodcore.learning.framing import LONGEST_ASPECT
from woodcore.learning.originals import from_original
from woodcore.progress import Progress, silent
from woodcore.reports.readiness import RULE, readiness
from woodcore.reports.rendering import render
from woodcore.screening.answers import REASONS, SURE_FROM
from woodcore.screening.trial import CLAIM_TITLES, Trial, answer_titles
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import Workspace

FORMAT = 1
_MOST_TRIED = 50
_PACKAGE = Path(__file__).parents[1]
# All that the runner imports, so that the field has the very same preprocessing and rule.
_CODE = (
    *("errors", "collection/reader", "collection/tiffs", "field/runner"),
    *("screening/answers", "screening/scales"),
    *("learning/evidence", "learning/framing"),
)
_SCRIPT = """\
from pathlib import Path

from woodcore.field.runner import main

main(Path(__file__).parent)
"""


@dataclass(frozen=True)
class Exported:
    megabytes: float
    """Of the network."""
    seconds_per_image: float
    tried: int
    """Test images."""
    agreed: int
    """Those on which the export gave Woodcore's answer."""

    def sentence(self) -> str:
        return (
            f"The model is {self.megabytes:.0f} MB, and took {1000 * self.seconds_per_image:.0f} "
            f"ms an image in onnxruntime on the computer that exported it. It gave Woodcore's "
            f"answer on {self.agreed} of {self.tried} test images."
        )


def export_model(
    workspace: Workspace, run: Run, out: IO[bytes], progress: Progress = silent
) -> Exported:
    settings, limits = run.folder.settings, run.folder.calibration.limits
    if limits is None:
        raise WoodcoreError(f"{run.title} would answer nothing. {REASONS['untried']}")
    trial = Trial(evaluate(run))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        progress("Converting the model", 0, 1)
        framing = write_graph(run.folder, folder / NETWORK)
        described = {
            "format": FORMAT,
            "woodcore": __version__,
            "run": run.name,
            "synthetic": settings.synthetic,
            "rank": settings.rank,
            "classes": settings.classes,
            "preprocessing": {
                "framing": asdict(framing),
                "longest_aspect": LONGEST_ASPECT,
                "fields_of_view_um": settings.fields_of_view,
            },
            "rule": {"sure_from": SURE_FROM, "limits": asdict(limits), "reasons": REASONS},
        }
        (folder / DESCRIPTION).write_text(json.dumps(described, indent=1))
        exported = _try_out(workspace, trial, folder, progress)
        with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, file.name)
            archive.writestr("model-card.html", _card(trial, exported, described))
            archive.writestr("identify.py", _SCRIPT)
            packages = {Path(name).with_name("__init__").as_posix() for name in _CODE}
            for name in sorted({*_CODE, *packages}):
                archive.write(_PACKAGE / f"{name}.py", f"woodcore/{name}.py")
    return exported


def _try_out(workspace: Workspace, trial: Trial, folder: Path, progress: Progress) -> Exported:
    model, run = FieldModel(folder), trial.evaluation.run
    expected = {row: own.taxon for row, own in zip(trial.rows, trial.answers, strict=True)}
    tried = trial.rows[:: len(expected) // _MOST_TRIED + 1]
    seconds, agreed = list[float](), 0
    for row in tried or run.folder.learnt_rows[:1]:
        progress("Trying the exported model", len(seconds), len(tried))
        start = time.perf_counter()
        answer = from_original(model.answer, workspace.images, row)
        seconds.append(time.perf_counter() - start)
        agreed += (row, answer.taxon) in expected.items()
    size = sum(file.stat().st_size for file in folder.glob(f"{NETWORK}*"))
    return Exported(size / 1e6, median(seconds), len(tried), agreed)


def _card(trial: Trial, exported: Exported, described: dict[str, object]) -> str:
    run = trial.evaluation.run
    settings, shares = run.folder.settings, trial.answer_shares()
    figures = {title: shares[key] for key, title in answer_titles(settings.rank).items()}
    return render(
        "card.html",
        run=run,
        described=described,
        exported=exported,
        woods=readiness(trial),
        rule=RULE,
        figures=figures | {CLAIM_TITLES[key]: own for key, own in trial.claim_shares.items()},
        limits=[
            *[SYNTHETIC_NOTICE] * settings.synthetic,
            *limits_in_the_field(run.folder),
            *trial.evaluation.caveats,
        ],
    )
