"""Woodcore beside its peers, on this computer: `python -m benchmarks DATA`.

It installs the peers in .venv-peers, and with its defaults takes hours on two cores.
"""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.comparisons import Comparisons
from benchmarks.peers import peers_python
from benchmarks.swfu import Swfu

ROWS = (
    *("model", "retraining", "robust", "identifying", "checking", "labelling"),
    *("fine_tuning", "camera", "examples"),
)

parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds swfu21")
parser.add_argument("rows", nargs="*", choices=ROWS, help="default: all")
parser.add_argument("--seeds", type=int, default=3, help="of each peer's training")
parser.add_argument("--fastai-epochs", type=int, default=10)
parser.add_argument("--swin-epochs", type=int, default=10)
parser.add_argument("--device", default="cpu", help="for fine-tuning Swin-T")
parser.add_argument("--label-studio-python", default="python3", help="one that it has wheels for")
given = parser.parse_args()

peers_python()  # installing must not be timed
with tempfile.TemporaryDirectory() as scratch:
    epochs = {"fastai": given.fastai_epochs, "Swin-T": given.swin_epochs}
    bench = Comparisons(
        Swfu(given.data.resolve()),
        Path(scratch),
        *(given.seeds, epochs, given.device, given.label_studio_python),
    )
    print("| Work | Woodcore | Peer | Ratio |\n|---|---|---|---|")
    for row in given.rows or ROWS:
        for line in getattr(bench, row)():
            print(f"| {line.work} | {line.ours} | {line.peer} | {line.ratio:.1f} |", flush=True)
