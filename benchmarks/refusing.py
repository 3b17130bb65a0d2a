"""What `woodcore identify` answers on woods, cameras and things that a model has not learnt.

    python -m benchmarks.refusing DATA [--workspace FOLDER] [--recipe NAME] [--no-substitutes]

DATA holds swfu21, lamia44 and board-faces. Every figure comes through the command line's own entry.
"""

import io
import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_images

from benchmarks.swfu import is_wrong, wood_of
from woodcore.cli import main
from woodcore.learning.run_folder import RunFolder

NOMINAL_SCALE = 20  # the true one is unknown, and only ratios matter here


class Bench:
    def __init__(self, data: Path, workspace: Path, recipe: str) -> None:
        self.phone, self.workspace, self.recipe = data / "swfu21/phone", workspace, recipe
        self.run(
            "import",
            self.phone,
            "--sheet",
            data / "swfu21/phone-split.csv",
            "--um-per-px",
            NOMINAL_SCALE,
        )

    def run(self, *words: object) -> Any:
        with redirect_stdout(io.StringIO()) as printed:
            if main([*map(str, words), "--workspace", str(self.workspace), "--json"]):
                raise SystemExit(1)
        return json.loads(printed.getvalue())

    def train(self, *options: str) -> RunFolder:
        return RunFolder(Path(self.run("train", "--recipe", self.recipe, *options)["folder"]))

    def answers(self, run: RunFolder, *words: object) -> list[tuple[str, str | None]]:
        """With the wood that each picture's folder names."""
        results = self.run("identify", *words, "--run", run.path.name)
        return [(wood_of(Path(own["file"])), own["answer"]) for own in results if own["top"]]


def show(what: str, chosen: list[bool]) -> None:
    print(f"{what}: {sum(chosen)} of {len(chosen)}, {mean(chosen):.1%}", flush=True)


def other_things() -> Iterator[Image.Image]:
    """Photographs that come with the libraries, whole and in parts, and some drawn patterns."""
    photographs = [Image.fromarray(own) for own in load_sample_images().images]
    photographs.append(Image.open(str(get_sample_data("grace_hopper.jpg", asfileobj=False))))
    for image in photographs:
        wide, high = image.width // 3, image.height // 3
        yield image
        for x, y in np.ndindex(3, 3):
            yield image.crop((x * wide, y * high, (x + 1) * wide, (y + 1) * high))
    rng = np.random.default_rng(0)
    for colour in ("black", "white", "saddlebrown", "burlywood"):
        yield (image := Image.new("RGB", (300, 300), colour)).copy()
        ImageDraw.Draw(image).multiline_text((0, 0), ("Packing list " * 6 + "\n") * 25, "grey")
        yield image
    for side in (30, 100, 300):
        grain = rng.normal(0, 25, (side, side, 1)) + np.array([150, 100, 60])
        yield Image.fromarray(grain.clip(0, 255).astype(np.uint8)).resize((300, 300))


def rescaled(bench: Bench, run: RunFolder, scratch: Path) -> None:
    """Each test image as a closer view (its middle), and as a wider one (nine of it, turned)."""
    for name, scale in (("closer", NOMINAL_SCALE / 2), ("wider", NOMINAL_SCALE)):
        for row in run.test_rows:
            image = Image.open(bench.phone / row.file).convert("RGB").resize((300, 300))
            if name == "closer":
                view = image.resize((300, 300), box=(75, 75, 225, 225))
            else:
                view = Image.new("RGB", (900, 900))
                for x, y in np.ndindex(3, 3):
                    view.paste(image.rotate(180 * (x + y)), (300 * x, 300 * y))
            (folder := scratch / name / row.label).mkdir(parents=True, exist_ok=True)
            view.save(folder / f"{row.hash}.png", compress_level=1)
        for told in ((), ("--um-per-px", scale)):
            results = bench.run("identify", scratch / name, "--run", run.path.name, *told)
            woods = [(wood_of(Path(own["file"])), own) for own in results]
            title = (
                f"A {name} view {'with' if told else 'without'} its scale, the first guess right"
            )
            show(title, [own["top"][0]["taxon"] == wood for wood, own in woods])
            show("  answered", [bool(own["answer"]) for own in results])
            show("  a wrong name", [is_wrong(wood, own["answer"]) for wood, own in woods])


def substitutes(bench: Bench, whole: RunFolder) -> None:
    """The rule was designed on learnt images, so the test images are also counted alone."""
    shares, tested_shares = [], []
    for wood in (woods := whole.settings.labels):
        run = bench.train(
            *(word for other in woods if other != wood for word in ("--taxon", other))
        )
        rows = [row for row in whole.manifest if row.label == wood]
        wrong = [
            is_wrong(*own) for own in bench.answers(run, *(bench.phone / r.file for r in rows))
        ]
        show(f"  Without {wood}, a wrong name", wrong)
        shares.append(mean(wrong))
        tested_shares.append(mean(w for w, r in zip(wrong, rows, strict=True) if r.use == "test"))
        bench.run("delete", run.path.name)
    print(f"Left out, a wrong name: {mean(shares):.1%}; test images only {mean(tested_shares):.1%}")


def measure(data: Path, scratch: Path, bench: Bench) -> RunFolder:
    run = bench.train()
    tested = bench.answers(run, *(bench.phone / row.file for row in run.test_rows))
    show("Test, a right answer", [bool(a) and not is_wrong(wood, a) for wood, a in tested])
    show("Test, the right species", [answer == wood for wood, answer in tested])
    elsewhere = bench.answers(run, data / "swfu21/other-cameras")
    show("Other cameras, a wrong name", [is_wrong(*own) for own in elsewhere])
    (things := scratch / "not wood").mkdir()
    for number, image in enumerate(other_things()):
        image.save(things / f"{number}.png")
    for folder in (data / "lamia44", data / "board-faces", things):
        show(f"{folder.name}, any name", [bool(own) for _, own in bench.answers(run, folder)])
    rescaled(bench, run, scratch)
    return run


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path, help="one to keep, with its cached features")
    parser.add_argument("--recipe", default="quick")
    parser.add_argument("--no-substitutes", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        workspace = given.workspace or Path(place) / "workspace"
        bench = Bench(given.data, workspace, given.recipe)
        whole = measure(given.data, Path(place), bench)
        if not given.no_substitutes:
            substitutes(bench, whole)
