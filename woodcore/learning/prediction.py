"""A trained model, loaded from its run folder alone."""

from dataclasses import dataclass

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from woodcore.errors import WoodcoreError
from woodcore.learning.features import Extractor
from woodcore.learning.model import LinearHead, QuickModel, TextureFeatures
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
            self._references = load_file(folder.references)["directions"].float()
        except (FileNotFoundError, SafetensorError) as error:
            raise WoodcoreError(
                f"The model of {folder.path.name} is missing or damaged. Train again, and put the "
                "new run in use."
            ) from error
        features = TextureFeatures(folder.settings.recipe, pretrained=False)
        head = LinearHead(features.size, len(folder.settings.classes))
        self.model = QuickModel(features, head).eval()
        self.model.load_state_dict(weights)
        self._extract = Extractor(features)

    @torch.inference_mode()
    def __call__(self, content: bytes) -> Prediction:
        features, head = self._extract(content), self.model.head
        likeness = self._references @ head.directions(features)
        return Prediction(head(features).softmax(0).numpy(), likeness.numpy())
