"""`explain`."""

import io
from argparse import Namespace
from pathlib import Path

import numpy as np

from woodcore.api import Lab
from woodcore.cli.output import open_workspace, show
from woodcore.errors import WoodcoreError
from woodcore.files import destination, write_atomically


def explain(arguments: Namespace) -> None:
    model = Lab(open_workspace(arguments)).model(arguments.run)
    out = _destination(arguments.out, ".png", arguments.image)
    values = arguments.values and _destination(arguments.values, ".npy", arguments.image)
    asked = {name: getattr(arguments, name) for name in ("method", "taxon", "against", "check")}
    found = model.explain(arguments.image, **asked)

    picture, array = io.BytesIO(), io.BytesIO()
    found.picture.save(picture, "PNG", compress_level=1, icc_profile=None)
    write_atomically(out, picture.getvalue())
    if values:
        np.save(array, found.values)
        write_atomically(values, array.getvalue())
    document = {
        "file": arguments.image,
        "run": model.run.name,
        "synthetic": model.run.folder.settings.synthetic,
        "method": found.method.name,
        "taxon": found.taxon,
        "against": found.against,
        "probability": found.probability,
        "seen": found.heat.seen_share,
        "deletion": found.deletion and found.deletion.as_json(),
    }
    show(arguments, document, [f"{found.title} is in {out}.", *found.remarks])


def _destination(given: str, suffix: str, image: str) -> Path:
    place = destination(given, suffix)
    if place.exists() and (own := Path(image).expanduser()).exists() and place.samefile(own):
        raise WoodcoreError(f"{given} is the image itself, which would be lost. Name another file.")
    return place
