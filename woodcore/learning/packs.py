"""The two zips that take a run to another computer and bring its results back."""

import zipfile
import zlib
from pathlib import Path
from typing import IO

from woodcore.errors import WoodcoreError
from woodcore.files import replacing, write_atomically
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress

PACKED_RUN = "run"
RESULTS = "results.zip"
_PACKAGE = Path(__file__).parents[1]
_FROZEN = ("settings.json", "manifest.csv")
_LEFT_BY_TRAINING = (
    "model.safetensors",
    "references.safetensors",
    "predictions.safetensors",
    "calibration.json",
    "journal.json",
    "training.log",
)
_INSTRUCTIONS = f"""\
A Woodcore run, with its images, its starting weights and the code that trains it.
It needs Python 3.12 or later with torch, timm and scikit-learn, and no network.
HEIC images also need pillow-heif, and 16-bit or unusual TIFF and PNG tifffile and imagecodecs.

In this folder, on one graphics card or the processor:
    python -m woodcore.learning
On all of a computer's graphics cards:
    torchrun --standalone --nproc-per-node=gpu -m woodcore.learning

If it stops, the same command goes on from the last checkpoint.
Take {RESULTS} back to Woodcore: use the Train page, or `woodcore unpack {RESULTS}`.
"""


def write_pack(folder: RunFolder, images: Path, path: Path, progress: Progress) -> None:
    progress("Fetching the ready-trained network", 0, 1)
    own = [folder.path / name for name in (*_FROZEN, "training.log")] + [folder.checkpoint]
    files = {f"{PACKED_RUN}/{file.name}": file for file in own if file.exists()}
    files[f"{PACKED_RUN}/{folder.given_weights.name}"] = folder.starting_weights()
    files |= {file.relative_to(_PACKAGE.parent).as_posix(): file for file in _PACKAGE.rglob("*.py")}
    files |= {f"images/{row.stored}": images / row.stored for row in folder.manifest}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", strict_timestamps=False) as pack:
        pack.writestr(f"{folder.path.name}/README.txt", _INSTRUCTIONS)
        for done, (name, file) in enumerate(files.items(), 1):
            pack.write(file, f"{folder.path.name}/{name}")
            progress("Packing", done, len(files))


def write_results(folder: RunFolder, path: Path) -> None:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as results:
        for name in (*_FROZEN, *_LEFT_BY_TRAINING):
            results.write(folder.path / name, name)


class Results:
    """What came back. It is read whole and checked before anything is written."""

    def __init__(self, zipped: Path | IO[bytes]) -> None:
        try:
            with zipfile.ZipFile(zipped) as results:
                self._files = {name: results.read(name) for name in (*_FROZEN, *_LEFT_BY_TRAINING)}
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise WoodcoreError(
                f"This file is damaged, or is not the {RESULTS} that training leaves in a pack's "
                "folder. Copy that file again."
            ) from error

    def are_of(self, folder: RunFolder) -> bool:
        return all((folder.path / name).read_bytes() == self._files[name] for name in _FROZEN)

    def copy_to(self, folder: RunFolder) -> None:
        for name in _LEFT_BY_TRAINING:
            write_atomically(folder.path / name, self._files[name])
