"""From a folder to an evaluated model: Woodcore beside fastai, in one run.

    python benchmarks/time_to_model.py FOLDER SHEET --peer-python PATH

Woodcore's clock covers its three commands whole, start-up and testing included, on an empty
workspace. The peer's covers only reading and training.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def timed(*command: str | Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def run_woodcore(program: str, folder: Path, sheet: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as workspace:
        common = (program, "--workspace", workspace, "--json")
        importing, _ = timed(*common, "import", folder, "--sheet", sheet)
        training, _ = timed(*common, "train")
        evaluating, printed = timed(*common, "evaluate")
        retraining, _ = timed(*common, "train")
    species = json.loads(printed)["species"]
    return {
        "seconds": importing + training + evaluating,
        "accuracy": species["accuracy"],
        "n": species["n"],
        "import": importing,
        "train": training,
        "evaluate": evaluating,
        "train_again": retraining,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one folder for each class")
    parser.add_argument("sheet", type=Path, help="a CSV of file and split")
    parser.add_argument("--peer-python", required=True, help="a Python with fastai and timm")
    parser.add_argument(
        "--woodcore", default=shutil.which("woodcore", path=Path(sys.executable).parent)
    )
    arguments = parser.parse_args()
    inputs = (arguments.folder, arguments.sheet)

    # Before and after the peer, and the slower one counts: a shared machine's speed drifts.
    before = run_woodcore(arguments.woodcore, *inputs)
    _, printed = timed(
        arguments.peer_python, Path(__file__).with_name("fastai_baseline.py"), *inputs
    )
    after = run_woodcore(arguments.woodcore, *inputs)
    peer = json.loads(printed.splitlines()[-1])
    ratio = peer["seconds"] / max(before["seconds"], after["seconds"])
    print(
        json.dumps({"woodcore": [before, after], "fastai": peer, "times_faster": ratio}, indent=1)
    )


if __name__ == "__main__":
    main()
