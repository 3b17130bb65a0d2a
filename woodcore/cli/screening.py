"""`identify`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from woodcore.api import Lab
from woodcore.cli.output import open_workspace, show
from woodcore.collection.sources import files_at
from woodcore.errors import WoodcoreError
from woodcore.screening.cases import checked_reference, open_case
from woodcore.screening.screener import SCALE_UNUSED, Screener, Screening
from woodcore.wording import chance, listed


def identify(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    model, files = Lab(workspace).model(arguments.run), files_at(workspace, arguments.paths)
    run, scale = model.run, arguments.um_per_px
    if scale and not run.folder.settings.fields_of_view:
        print(SCALE_UNUSED, file=sys.stderr)
    if arguments.case is not None:
        checked_reference(arguments.case)
        if len(files) > 1 and not arguments.piece:
            raise WoodcoreError("A case is one piece of wood. If these show one, add --piece.")
    screener = Screener(workspace, run)
    claim = screener.claim(arguments.claim)
    found = model.recognise(files, um_per_px=scale, piece=arguments.piece)
    results = [screener.screen(own, claim) for own in found]
    lines = [line for result in results for line in _lines(result)]
    about = {"run": run.name, "synthetic": run.folder.settings.synthetic, "case": None}
    if arguments.case and found[0].top:
        about["case"] = number = open_case(screener, results[0], arguments.case).number
        lines.append(f"Kept as case {number}. To print it: woodcore case {number} --out case.html")
    show(arguments, [result.as_json() | about for result in results], lines)
    if not any(own.top for own in found):
        raise WoodcoreError(f"No image could be read. {found[0].file}: {found[0].reason}")


def _lines(result: Screening) -> Iterator[str]:
    found = result.identification
    yield f"{listed(picture.file.path for picture in found.pictures)}: {found.headline}"
    said = [found.reason, *found.set_aside]
    if found.answer.taxon and not found.answer.doubt:  # a refused guess is never shown as one
        said += [f"{chance(guess.probability):>8}  {guess.taxon}" for guess in found.top]
    if result.verdict:
        said.append(f"{result.verdict.title}. {result.verdict.why}")
    yield from (f"  {line}" for line in [*said, *(f"CITES: {s}" for s in result.cites)] if line)
