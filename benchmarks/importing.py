"""Time and memory of import, update and export as the collection grows tenfold.

    python -m benchmarks.importing 1000 10000

The images are noise, for timing only. Each step is a command of its own.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image


def write_collection(root: Path, count: int) -> None:
    """300 × 300 JPEGs, five to a specimen and a hundred to a wood, and two sheets."""
    stream = io.BytesIO()
    noise = np.random.default_rng(0).integers(0, 256, (75, 75, 3), dtype=np.uint8)
    Image.fromarray(noise).resize((300, 300)).save(stream, "JPEG")
    first, later = ["file,species,specimen,country"], ["specimen,country,drawer"]
    for number in range(count):
        file = f"{number // 100}/{number}.jpg"
        (root / "photos" / file).parent.mkdir(parents=True, exist_ok=True)
        (root / "photos" / file).write_bytes(stream.getvalue() + str(number).encode())
        first.append(f"{file},Wood {number // 100},B{number // 5},Ghana")
        later += [f"B{number // 5},Peru,{number % 7}"] * (number % 5 == 0)
    (root / "labels.csv").write_text("\n".join(first))
    (root / "later.csv").write_text("\n".join(later))


def timed(root: Path, command: str) -> str:
    words = [sys.executable, "-m", "woodcore", "--workspace", "workspace", *command.split()]
    start = time.perf_counter()
    process = subprocess.Popen(
        words, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"woodcore {command} failed")
    return f"{time.perf_counter() - start:6.1f} s {usage.ru_maxrss / 1024:6.0f} MB  {command}"


def main(counts: list[int]) -> None:
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            write_collection(Path(folder), count)
            print(f"{count:,} images")
            for command in (
                "import photos --sheet labels.csv",
                "update later.csv",
                "list --field drawer 3",
                "export images --out out",
                "export specimens --out specimens.xlsx",
                "imports --undo 1",
            ):
                print(timed(Path(folder), command), flush=True)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [1000, 10_000])
