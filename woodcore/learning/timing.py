"""Timing a few steps of a recipe. As a program: a JSON request in, a JSON answer out."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

import torch

from woodcore.errors import WoodcoreError, describe
from woodcore.learning.augmentation import AUGMENTATIONS, DRAWS
from woodcore.learning.devices import Device, device_names
from woodcore.learning.features import Extractor, one_image_per_core
from woodcore.learning.finetuning import tuned_for
from woodcore.learning.learner import Learner
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.model import build_model
from woodcore.learning.originals import from_original
from woodcore.learning.pixels import PixelStore
from woodcore.learning.recipes import Recipe
from woodcore.learning.samples import Sample, Sampler
from woodcore.learning.stages import stages_of
from woodcore.learning.team import Team
from woodcore.learning.training import enough_memory
from woodcore.learning.workload import Speed
from woodcore.progress import silent

_SECONDS_TIMED = 0.6


def measure_speed(
    recipe: Recipe, rows: Sequence[ManifestRow], images: Path, scratch: Path, device: Device
) -> Speed:
    """On a few of the run's images, with random weights: they are as fast and need no download."""
    started = time.monotonic()
    model = build_model(recipe, 2, None)
    starting = time.monotonic() - started
    if not recipe.fine_tunes:
        extract = Extractor(model.features, recipe, device)
        together = _timed(
            lambda: one_image_per_core(
                lambda row: from_original(extract, images, row), rows, "", silent
            )
        )
        return Speed(device.description, starting, 0, together / len(rows))

    started, framing = time.monotonic(), model.features.framing
    store = PixelStore(rows, images, scratch, framing, device, silent)
    decoding = (time.monotonic() - started) / len(rows)
    learner = Learner(model, store, device, Team())
    views = Sampler(recipe, framing, rows, store.shapes).views([0])[:1] * learner.looking_batch
    batch = [Sample(0, framing.box(store.shapes[0], 0))] * recipe.batch_size
    labels = (torch.arange(len(batch)) % 2).to(device.place)

    def learn() -> object:
        pixels = store.batch(batch)
        if recipe.augment:
            pixels = AUGMENTATIONS[recipe.augmentation](pixels, pixels.new_zeros(len(batch), DRAWS))
        return learner.step(learner.features_to_learn_from(pixels, len(batch)), labels, 0).tolist()

    with tuned_for(device):
        looking = _timed(lambda: learner.describe(views).cpu()) / len(views)
        frozen, seconds = learner.describe(views[:1]).repeat(len(batch), 1), {True: 0.0}
        for stage in stages_of(recipe):
            learner.begin(stage)
            step = (lambda: learner.step(frozen, labels, 0).tolist()) if stage.head_only else learn
            seconds[stage.head_only] = _timed(step) / len(batch)
    return Speed(device.description, starting, decoding, looking, seconds[False], seconds[True])


def _timed(step: Callable[[], object]) -> float:
    step()  # the first is slow
    seconds: list[float] = []
    while len(seconds) < 2 or (sum(seconds) < _SECONDS_TIMED and len(seconds) < 20):
        started = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    rows = [ManifestRow(**row) for row in request["rows"]]
    places = Path(request["images"]), Path(request["scratch"])
    try:
        with enough_memory():
            device = Device.named(device_names(request["device"])[0])
            return asdict(measure_speed(Recipe.from_json(request["recipe"]), rows, *places, device))
    except (WoodcoreError, OSError) as error:
        return {"error": describe(error)}


if __name__ == "__main__":
    print(json.dumps(_answer(json.load(sys.stdin))))
