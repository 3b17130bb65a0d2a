"""A trained model, loaded from its run folder alone."""

from dataclasses import dataclass

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from woodcore.errors import WoodcoreError
from woodcore.learning.devices import Device
from woodcore.learning.features import Extractor
from woodcore.learning.model import build_model
from woodcore.learning.references import References
from woodcore.learning.run_folder import RunFolder


@dataclass(frozen=True)
class Prediction:
    probabilities: np.ndarray
    """Of each of the run's classes."""
    likeness: np.ndarray
    """To each of the run's learnt images, from -1 to 1."""


class Predictor:
    def __init__(self, folder: RunFolder) -> None:
        try:
            weights = load_file(folder.weights)
            references = load_file(folder.references)
        except (FileNotFoundError, SafetensorError) as error:
            raise WoodcoreError(
                f"The model of {folder.path.name} is missing or damaged. Train again, and put the "
                "new run in use."
            ) from error
        recipe = folder.settings.recipe
        self.model = build_model(recipe, len(folder.settings.classes), None)
        self.model.load_state_dict(weights)
        self._references = References(**{name: part.float() for name, part in references.items()})
        # On the processor, which leaves a graphics card to training.
        self._extract = Extractor(self.model.features, recipe, Device.named("cpu"))

    @torch.inference_mode()
    def __call__(self, content: bytes) -> Prediction:
        views = self._extract(content)
        probabilities = self.model.image_scores(views[None])[0].softmax(0)
        return Prediction(probabilities.numpy(), self._references.likeness(views.mean(0)).numpy())
