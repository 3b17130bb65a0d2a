"""Filling a workspace's cache with features, for timing all that comes after the network."""

import sys
from pathlib import Path

import numpy as np

from woodcore.api import Lab
from woodcore.files import cache
from woodcore.learning.devices import Device
from woodcore.learning.features import Extractor
from woodcore.learning.networks import build_features
from woodcore.learning.recipes import QUICK
from woodcore.learning.weights import download

_TRAITS = 200


def make_up_features(workspace: Path) -> None:
    """Alike within a genus, more so within a wood, and most within a specimen."""
    network = build_features(QUICK, download(QUICK.weights.backbone))
    folder = (
        workspace / "cache/features" / Extractor(network, QUICK, Device.named("cpu")).fingerprint()
    )
    rng, drawn = np.random.default_rng(0), dict[str, np.ndarray]()
    axes = rng.standard_normal((_TRAITS, network.size), np.float32)
    for image in Lab(workspace).records():
        traits = rng.standard_normal(_TRAITS, np.float32)
        for key, weight in (("genus", 0.6), ("taxon", 0.4), ("specimen", 0.7)):
            traits += weight * drawn.setdefault(
                image[key], rng.standard_normal(_TRAITS, np.float32)
            )
        noise = 5 * rng.standard_normal(network.size, np.float32)
        cache(folder / f"{image['hash']}.f32", (traits @ axes + noise).tobytes())


if __name__ == "__main__":
    make_up_features(Path(sys.argv[1]))
