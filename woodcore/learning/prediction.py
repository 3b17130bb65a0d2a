"""A trained model, loaded from its run folder alone."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from woodcore.learning.anatomy_views import whole_views
from woodcore.learning.clarity import clarity_of
from woodcore.learning.devices import Device
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.evidence import Evidence
from woodcore.learning.features import Extractor, cached_features
from woodcore.learning.guessing import Guesser
from woodcore.learning.model import build_model
from woodcore.learning.networks import views_of
from woodcore.learning.originals import Original
from woodcore.learning.references import References
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress


@dataclass(frozen=True)
class Prediction:
    evidence: Evidence
    likeness: np.ndarray
    """To each of the run's learnt images, from -1 to 1."""

    @property
    def probabilities(self) -> np.ndarray:
        return self.evidence.probabilities


class Examiner(nn.Module):
    """From the views of one picture to all that an answer rests on."""

    def __init__(self, folder: RunFolder) -> None:
        super().__init__()
        recipe, classes = folder.settings.recipe, len(folder.settings.classes)
        try:
            weights = load_file(folder.weights)
            saved = {name: part.float() for name, part in load_file(folder.references).items()}
            self.references = References(*(saved[part.name] for part in fields(References)))
            self.discriminant = Discriminant.from_saved(saved)
            self.guesser = Guesser.from_saved(saved, classes) if recipe.zoomed_images else None
        except (FileNotFoundError, SafetensorError, KeyError) as error:
            raise folder.damaged() from error
        self.model = build_model(recipe, classes, None, self.discriminant.reaches.shape[1])
        self.model.load_state_dict(weights)
        self.eval()

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        """The fields of `Evidence`."""
        return self.weigh(views, self.model.features(views))[:-1]

    def weigh(self, views: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """The same, and last the likeness to each learnt image."""
        whole = features.mean(0, keepdim=True)
        likeness = self.references.likeness(whole)[0]
        return (
            self.model.image_scores(features[None])[0].log_softmax(0),
            self.discriminant.distances(whole)[0],
            likeness.amax(0),
            clarity_of(views),
            likeness,
        )


def directions_of(
    folder: RunFolder, originals: Sequence[Original], images: Path, cache: Path, progress: Progress
) -> np.ndarray:
    """Each image in a run's feature space. The run has kept those of the images that it learnt."""
    examiner = Examiner(folder)
    model, references = examiner.model, examiner.references
    known = dict(zip((row.hash for row in folder.learnt_rows), references.directions, strict=True))
    others = [image for image in originals if image.hash not in known]
    extract = Extractor(model.features, folder.settings.recipe, Device.named("cpu"))
    found = references.direction(cached_features(extract, others, images, cache, progress))
    known.update(zip((image.hash for image in others), found, strict=True))
    return torch.stack([known[image.hash] for image in originals]).numpy()


class Predictor:
    def __init__(self, folder: RunFolder) -> None:
        self._examiner = Examiner(folder)
        self.model, recipe = self._examiner.model, folder.settings.recipe
        # On the processor, which leaves a graphics card to training.
        self._extract = Extractor(self.model.features, recipe, Device.named("cpu"))

    def __call__(self, content: bytes) -> Prediction:
        return self.of_pixels(self.model.features.framing.decode(content))

    @torch.inference_mode()
    def of_pixels(self, pixels: np.ndarray, *, guessing: bool = True) -> Prediction:
        """Of a decoded image. Without `guessing`, a robust model's second head has no say."""
        network, guesser = self.model.features, self._examiner.guesser
        views = views_of(pixels, network.framing)
        features = self._extract.of_views(views)
        logs, distances, *evidence, likeness = self._examiner.weigh(views, features)
        if guessing and guesser and (say := guesser.say(likeness, distances)):
            features = network.of_anatomy(
                self._extract.of_views(whole_views(pixels, network))
            ).mean(0)
            logs = guesser(logs.exp(), say, features).clamp_min(1e-30).log()
        parts = (part.numpy() for part in (logs, distances, *evidence))
        return Prediction(Evidence.of(*parts), likeness.numpy())
