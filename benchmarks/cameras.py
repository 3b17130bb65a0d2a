"""A model of the phone's images on other cameras, before and after it has had examples.

python -m benchmarks.cameras DATA [WORKSPACE_TO_KEEP]
"""

import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.commands import woodcore
from benchmarks.swfu import Swfu, is_wrong, wood_of

Results = Mapping[Path, dict[str, Any]]


def identified(
    images: Swfu, workspace: Path, examples: Sequence[Path] = (), recipe: str = "robust"
) -> Results:
    """What `identify` says of the other cameras' images that are not among the examples."""
    if not workspace.exists():
        woodcore(workspace, "import", images.phone, "--sheet", images.sheet)
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, so that no trial leaves its examples for the next. They share the cache.
        own, given = Path(scratch, "workspace"), Path(scratch, "examples")
        shutil.copytree(workspace, own, ignore=shutil.ignore_patterns("cache", "runs"))
        (workspace / "cache").mkdir(exist_ok=True)
        (own / "cache").symlink_to(workspace.resolve() / "cache")
        for file in examples:
            (given / file.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, given / file.parent.name)
        if examples:
            woodcore(own, "import", given, "--source", "another camera")
        run = woodcore(own, "train", "--recipe", recipe).printed["run"]
        rest = [file for file in images.others if file not in examples]
        results = woodcore(own, "identify", *rest, "--run", run).printed
    return {Path(result["file"]): result for result in results}


def accuracy(results: Results, among: Sequence[Path] | None = None) -> float:
    files = [file for file in among or results if file in results]
    return mean(results[file]["top"][0]["taxon"] == wood_of(file) for file in files)


def described(images: Swfu, results: Results) -> str:
    genus = mean(
        own["top"][0]["taxon"].split()[0] == wood_of(file).split()[0]
        for file, own in results.items()
    )
    halves = [f"{name} {accuracy(results, own):.1%}" for name, own in images.halves.items()]
    return (
        f"{accuracy(results):.1%} of {len(results)} ({', '.join(halves)}), genus {genus:.1%}; "
        + _answers(results, list(results))
    )


def _answers(results: Results, files: Sequence[Path]) -> str:
    answered = sum(bool(results[file]["answer"]) for file in files)
    wrong = sum(is_wrong(wood_of(file), results[file]["answer"]) for file in files)
    return f"{answered} of {len(files)} answered, {wrong} wrongly"


def main(images: Swfu, workspace: Path) -> None:
    print("No examples:", described(images, identified(images, workspace)), flush=True)
    for seed in (None, 1, 2, 3):
        results = identified(images, workspace, images.examples(seed))
        title = f"Five drawn by seed {seed}:" if seed else "The first five:"
        print(title, described(images, results), flush=True)
    for name, taught in images.halves.items():
        results = identified(images, workspace, [own for own in images.examples() if own in taught])
        untaught = [file for file in results if file not in taught]
        print(
            f"Examples of the {name} only. Of the other species, {_answers(results, untaught)}; "
            f"first guess {accuracy(results, untaught):.1%}.",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        main(Swfu(Path(sys.argv[1])), Path((*sys.argv, f"{place}/workspace")[2]))
