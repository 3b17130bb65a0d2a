"""The rows of the table in which Woodcore stands beside its peers."""

import csv
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from PIL import Image

from benchmarks import cameras, labelling
from benchmarks.commands import Done, woodcore
from benchmarks.peers import run_peer
from benchmarks.swfu import Swfu, wood_of
from woodcore.jobs.options import TrainOptions

_RECIPES = {"fastai": "fastai_recipe", "Swin-T": "swin_recipe"}
_DEFAULT = TrainOptions().recipe
_CORRECTED, _LARGE_IMAGES = 20, 200


class Line(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: float
    """Above 1, Woodcore is ahead."""


class Trained(NamedTuple):
    seconds: float
    right: dict[Path, float]
    """For each image, the share of seeds that named it rightly."""

    def on(self, files: Sequence[Path]) -> float:
        return mean(self.right[file] for file in files)


@dataclass
class Comparisons:
    images: Swfu
    scratch: Path
    seeds: int
    epochs: dict[str, int]
    device: str
    label_studio_python: str
    _peers: dict[object, Trained] = field(default_factory=dict, init=False)
    _ours: dict[str, tuple[Done, Done]] = field(default_factory=dict, init=False)

    def model(self) -> Iterator[Line]:
        tested, (seconds, evaluated) = self.images.split("test"), self._first_model(_DEFAULT)
        errors = 1 - evaluated["species"]["accuracy"]
        for name in _RECIPES:
            peer = self._trained(name)
            yield _timed(f"Folder to model, beside {name}", seconds, peer.seconds)
            theirs = 1 - peer.on(tested)
            work = f"Errors on {len(tested)} test images, beside {name}"
            yield Line(work, f"{errors:.1%}", f"{theirs:.1%}", theirs / max(errors, 1e-9))

    def robust(self) -> Iterator[Line]:
        """Whether it could be the default."""
        seconds, _ = self._first_model("robust")
        yield _timed("Folder to model with robust", seconds, self._trained("fastai").seconds)
        yield from self.retraining("robust")

    def camera(self) -> Iterator[Line]:
        ours = cameras.accuracy(cameras.identified(self.images, self._workspace("robust")))
        for name in _RECIPES:
            theirs = self._trained(name).on(self.images.others)
            yield _accurate(f"Other cameras, beside {name}", ours, theirs)

    def examples(self) -> Iterator[Line]:
        examples = self.images.examples()
        results = cameras.identified(self.images, self._workspace("robust"), examples)
        for name in _RECIPES:
            theirs = self._trained(name, examples).on(list(results))
            yield _accurate(f"After examples, beside {name}", cameras.accuracy(results), theirs)

    def retraining(self, recipe: str = _DEFAULT) -> Iterator[Line]:
        """fastai has nothing to keep, so it takes as long as the first time."""
        own = shutil.copytree(self._workspace(recipe), self.scratch / f"corrected {recipe}")
        files = self.images.split("train")
        with (sheet := self.scratch / "corrections.csv").open("w", newline="") as table:
            csv.writer(table).writerows(
                [("file", "species")]
                + [
                    (f.relative_to(self.images.phone), wood_of(files[-1]))
                    for f in files[:_CORRECTED]
                ]
            )
        woodcore(own, "update", sheet)
        ours = woodcore(own, "train", "--recipe", recipe).seconds
        yield _timed(f"Retraining {recipe}", ours, self._trained("fastai").seconds)

    def fine_tuning(self) -> Iterator[Line]:
        peer, epochs = self._trained("Swin-T"), self.epochs["Swin-T"]
        length = ("--epochs", epochs, "--stop-after", epochs, "--device", self.device)
        run = woodcore(self._workspace(), "train", "--recipe", "swin", *length).printed
        log = Path(run["folder"], "progress.jsonl").read_text().splitlines()
        began = {line.get("stage"): line["at"] for line in map(json.loads, reversed(log))}
        ended = began[f"All layers, epoch {epochs} of {epochs}: checking"]
        seconds = ended - began["Reading the images"]
        learnt, tested = epochs * len(self.images.split("train")), self.images.split("test")
        yield Line(
            f"Fine-tuning Swin-T on {self.device}, images a second",
            f"{learnt / seconds:.1f}, {run['species']['accuracy']:.1%} right",
            f"{learnt / peer.seconds:.1f}, {peer.on(tested):.1%} right",
            peer.seconds / seconds,
        )

    def identifying(self) -> Iterator[Line]:
        for folder in (self.images.data / "swfu21/other-cameras", self._large):
            ours = woodcore(self._workspace(), "identify", folder)
            work = f"Identifying {len(ours.printed)} images in {folder.name}"
            yield _timed(work, ours.seconds, _seconds_of("timm_loop", folder=folder))

    def checking(self) -> Iterator[Line]:
        for folder in (self.images.phone, self._large):
            workspace = self.scratch / f"checked {folder.name}"
            imported = woodcore(workspace, "import", folder)
            ours = imported.seconds + woodcore(workspace, "audit", "--pixels-only").seconds
            work = f"Importing and checking {imported.printed['imported']} images in {folder.name}"
            yield _timed(work, ours, _seconds_of("cleanvision_checks", folder=folder))

    def labelling(self) -> Iterator[Line]:
        ours = labelling.woodcore_ms(self.images.phone)
        theirs = labelling.label_studio_ms(self.images.split("train"), self.label_studio_python)
        yield Line(
            "From a label to the next image", f"{ours:.0f} ms", f"{theirs:.0f} ms", theirs / ours
        )

    def _first_model(self, recipe: str) -> tuple[float, dict[str, dict[str, float]]]:
        """The seconds from a folder to a tested model, and what `train` printed."""
        if recipe not in self._ours:
            own, images = self.scratch / recipe, self.images
            self._ours[recipe] = (
                woodcore(own, "import", images.phone, "--sheet", images.sheet),
                woodcore(own, "train", "--recipe", recipe),
            )
        imported, trained = self._ours[recipe]
        return imported.seconds + trained.seconds, trained.printed

    def _workspace(self, recipe: str = _DEFAULT) -> Path:
        self._first_model(recipe)
        return self.scratch / recipe

    def _trained(self, name: str, examples: Sequence[Path] = ()) -> Trained:
        if (key := (name, *examples)) not in self._peers:
            self._peers[key] = self._train(name, examples)
        return self._peers[key]

    def _train(self, name: str, examples: Sequence[Path]) -> Trained:
        asked = [*self.images.split("test"), *self.images.others]
        job = {
            "train": [*self.images.split("train"), *examples],
            "validation": self.images.split("validation"),
            "predict": asked,
            "epochs": self.epochs[name],
            "device": self.device,
        }
        runs = [run_peer(_RECIPES[name], seed=seed, **job) for seed in range(self.seeds)]
        right = {
            file: mean(run["folders"][place] == file.parent.name for run in runs)
            for place, file in enumerate(asked)
        }
        return Trained(min(run["seconds"] for run in runs), right)

    @cached_property
    def _large(self) -> Path:
        """Real cross-sections, enlarged to 3 megapixels."""
        (folder := self.scratch / "3 megapixels" / "Wood").mkdir(parents=True)
        for number, file in enumerate(self.images.split("train")[::3][:_LARGE_IMAGES]):
            Image.open(file).convert("RGB").resize((2000, 1500)).save(
                folder / f"{number}.jpg", quality=92
            )
        return folder.parent


def _seconds_of(script: str, **job: object) -> float:
    """Start-up included, as it is for Woodcore."""
    started = time.perf_counter()
    run_peer(script, **job)
    return time.perf_counter() - started


def _timed(work: str, ours: float, theirs: float) -> Line:
    return Line(work, f"{ours:.1f} s", f"{theirs:.1f} s", theirs / ours)


def _accurate(work: str, ours: float, theirs: float) -> Line:
    return Line(work, f"{ours:.1%}", f"{theirs:.1%}", ours / theirs)
