"""`identify`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from woodcore.cli.output import open_workspace, progress_bars, show
from woodcore.collection.sources import SourceFile, file_on_disk, open_path
from woodcore.errors import WoodcoreError
from woodcore.jobs.runs import run_to_identify_with
from woodcore.wording import chance


def identify(arguments: Namespace) -> None:
    run = run_to_identify_with(open_workspace(arguments), arguments.run)
    files = [file for path in arguments.paths for file in _files(path)]
    if not files:
        raise WoodcoreError(f"There are no files in {', '.join(arguments.paths)}.")

    from woodcore.screening.identifying import Identifier  # mistakes above need not wait for torch

    with progress_bars() as progress:
        results = Identifier(run).identify(files, progress)
    lines = []
    for result in results:
        lines.append(f"{result.file}: {result.answer.taxon or 'no answer'}")
        if result.answer.reason:
            lines.append(f"  {result.answer.reason}")
        lines += [f"  {chance(guess.probability):>8}  {guess.taxon}" for guess in result.top]
    about = {"run": run.name, "synthetic": run.folder.settings.synthetic}
    show(arguments, [result.as_json() | about for result in results], lines)
    if not any(result.top for result in results):
        raise WoodcoreError(
            f"No image could be read. {results[0].file}: {results[0].answer.reason}"
        )


def _files(given: str) -> Iterator[SourceFile]:
    place = Path(given).expanduser()
    if place.is_file() and place.suffix.lower() != ".zip":
        yield file_on_disk(place, given)
        return
    for file in open_path(place).files:
        yield replace(file, path=os.path.join(given, file.path))  # noqa: PTH118 (keeps ./ as typed)
