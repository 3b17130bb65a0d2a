"""`explain`."""

import io
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np

from woodcore.cli.output import destination, open_workspace, progress_bars, show
from woodcore.cli.pictures import read_picture
from woodcore.collection.reader import read_image
from woodcore.errors import WoodcoreError
from woodcore.explain.deletion import score_by_deletion
from woodcore.explain.methods import find_method
from woodcore.explain.questions import Question
from woodcore.files import write_atomically
from woodcore.jobs.runs import run_to_identify_with
from woodcore.wording import chance


def explain(arguments: Namespace) -> None:
    workspace = open_workspace(arguments)
    run = run_to_identify_with(workspace, arguments.run)
    settings, content = run.folder.settings, read_picture(arguments.image)
    find_method(settings.recipe, arguments.method)
    out = _destination(arguments.out, ".png", arguments.image)
    values = arguments.values and _destination(arguments.values, ".npy", arguments.image)

    from woodcore.explain.explainer import Explainer  # mistakes above need not wait for torch

    explainer = Explainer(run.folder, workspace.images)
    look = explainer.look(content)
    taxon = arguments.taxon or settings.labels[look.probabilities.argmax()]
    question = Question.about(settings, arguments.method, taxon, arguments.against)
    heat, deletion = explainer.heat(look, question), None
    if arguments.check:
        with progress_bars() as progress:
            judge = partial(explainer.confidence, question)
            deletion = score_by_deletion(judge, look.sight, heat.cells, progress)

    picture, array = io.BytesIO(), io.BytesIO()
    heat.over(read_image(content)).save(picture, "PNG", compress_level=1, icc_profile=None)
    write_atomically(out, picture.getvalue())
    if values:
        np.save(array, heat.full_size()[0])
        write_atomically(values, array.getvalue())
    probability = float(look.probabilities[list(question.classes)].sum())
    document = {
        "file": arguments.image,
        "run": run.name,
        "synthetic": settings.synthetic,
        "method": question.method.name,
        "taxon": taxon,
        "against": arguments.against,
        "probability": probability,
        "seen": heat.seen_share,
        "deletion": deletion and deletion.as_json(),
    }
    rather = f" rather than {arguments.against}" if arguments.against else ""
    lines = [f"{question.method.title} for {taxon} ({chance(probability)}){rather} is in {out}."]
    show(
        arguments, document, [*lines, *heat.remarks(), *([deletion.sentence()] if deletion else [])]
    )


def _destination(given: str, suffix: str, image: str) -> Path:
    place = destination(given, suffix)
    if place.exists() and place.samefile(Path(image).expanduser()):
        raise WoodcoreError(f"{given} is the image itself, which would be lost. Name another file.")
    return place
