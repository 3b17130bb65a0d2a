"""A trained model, loaded from its run folder alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from woodcore.errors import WoodcoreError
from woodcore.learning.devices import Device
from woodcore.learning.features import Extractor, cached_features
from woodcore.learning.model import WoodModel, build_model
from woodcore.learning.networks import views_of
from woodcore.learning.originals import Original
from woodcore.learning.references import References
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress


@dataclass(frozen=True)
class Prediction:
    log_probabilities: np.ndarray
    """Of each of the run's classes."""
    likeness: np.ndarray
    """To each of the run's learnt images, from -1 to 1."""

    @property
    def probabilities(self) -> np.ndarray:
        return np.exp(self.log_probabilities)


def load_model(folder: RunFolder) -> tuple[WoodModel, References]:
    try:
        weights = load_file(folder.weights)
        references = load_file(folder.references)
    except (FileNotFoundError, SafetensorError) as error:
        raise WoodcoreError(
            f"The model of {folder.path.name} is missing or damaged. Train again, and put the "
            "new run in use."
        ) from error
    model = build_model(folder.settings.recipe, len(folder.settings.classes), None)
    model.load_state_dict(weights)
    return model, References(**{name: part.float() for name, part in references.items()})


def directions_of(
    folder: RunFolder, originals: Sequence[Original], images: Path, cache: Path, progress: Progress
) -> np.ndarray:
    """Each image in a run's feature space. The run has kept those of the images that it learnt."""
    model, references = load_model(folder)
    known = dict(zip((row.hash for row in folder.learnt_rows), references.directions, strict=True))
    others = [image for image in originals if image.hash not in known]
    extract = Extractor(model.features, folder.settings.recipe, Device.named("cpu"))
    found = references.direction(cached_features(extract, others, images, cache, progress))
    known.update(zip((image.hash for image in others), found, strict=True))
    return torch.stack([known[image.hash] for image in originals]).numpy()


class Predictor:
    def __init__(self, folder: RunFolder) -> None:
        self.model, self._references = load_model(folder)
        recipe = folder.settings.recipe
        # On the processor, which leaves a graphics card to training.
        self._extract = Extractor(self.model.features, recipe, Device.named("cpu"))

    def __call__(self, content: bytes) -> Prediction:
        return self.of_pixels(self.model.features.framing.decode(content))

    @torch.inference_mode()
    def of_pixels(self, pixels: np.ndarray) -> Prediction:
        """Of a decoded image."""
        views = self._extract.of_views(views_of(pixels, self.model.features.framing))
        scores = self.model.image_scores(views[None])[0].log_softmax(0)
        return Prediction(scores.numpy(), self._references.likeness(views.mean(0)).numpy())
