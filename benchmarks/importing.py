"""Time and memory of import, update and export as the collection grows tenfold.

    python -m benchmarks.importing 1000 10000

The images are noise, for timing only. Each step is a command of its own.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.commands import woodcore
from benchmarks.synthetic import write_collection


def main(counts: list[int]) -> None:
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            write_collection(root := Path(folder), count, side=300)
            print(f"{count:,} images")
            for words in (
                ("import", root / "photos", "--sheet", root / "labels.csv"),
                ("update", root / "later.csv"),
                ("list", "--field", "drawer", 3),
                ("export", "images", "--out", root / "out"),
                ("export", "specimens", "--out", root / "specimens.xlsx"),
                ("imports", "--undo", 1),
            ):
                done = woodcore(root / "workspace", *words)
                print(f"{done.seconds:6.1f} s {done.megabytes:6.0f} MB ", *words[:2], flush=True)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [1000, 10_000])
