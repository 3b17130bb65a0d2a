"""From an image file to its layer of vessels and rays."""

import numpy as np

from woodcore.anatomy.layer import Layer
from woodcore.anatomy.vessels import find_vessels
from woodcore.collection.reader import read_image

# Raise it when any picture's layer may change.
VERSION = 1


def find_layer(content: bytes) -> Layer:
    image = read_image(content).convert("L")
    found = find_vessels(np.asarray(image, np.float32))
    outlines = [
        [(x, y) for x, y in shape] for shape in found.outline.astype(float).round(1).tolist()
    ]
    return Layer(
        image.width,
        image.height,
        outlines or None,
        None,
        None,
        no_vessels="" if outlines else "No round pores stand out from the wood.",
        no_rays="No rays were found.",
    )
