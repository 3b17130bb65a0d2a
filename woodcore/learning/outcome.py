"""What every recipe leaves in its run folder."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor

from woodcore.learning.checkpoints import Tensors, write_tensors
from woodcore.learning.clarity import clarities, standard_setters, with_standard
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.model import WoodModel
from woodcore.learning.references import References
from woodcore.learning.run_folder import Calibration, RunFolder
from woodcore.progress import Progress


@dataclass(frozen=True)
class Outcome:
    model: WoodModel
    calibration: Calibration
    references: References
    discriminant: Discriminant
    tested: Tensor
    """The features of the test images: images × views × size."""
    predictions: Tensors = field(default_factory=dict)
    """Saved with those of the test images, or in their place."""
    extras: Tensors = field(default_factory=dict)
    """Saved with the references."""

    @torch.no_grad()
    def probabilities(self) -> Tensor:
        """Of the test images."""
        self.model.temperature.fill_(self.calibration.temperature)
        return self.model.image_scores(self.tested).softmax(1)

    @torch.no_grad()
    def save(self, folder: RunFolder, images: Path, cache: Path, progress: Progress) -> None:
        """It can be saved once."""
        usual, calibration = standard_setters(folder.learnt_rows), self.calibration
        rows = [*usual, *folder.test_rows]
        clarity = clarities(self.model.features, rows, images, cache, progress)
        if calibration.limits:
            limits = with_standard(calibration.limits, clarity[: len(usual)])
            calibration = replace(calibration, limits=limits)

        progress("Saving the model", 0, 1)
        whole = self.tested.mean(1)
        predictions = {
            "probabilities": self.probabilities(),
            "distances": self.discriminant.distances(whole),
            "likeness": self.references.nearest(whole),
            "clarity": clarity[len(usual) :],
        }
        folder.save_calibration(calibration)
        write_tensors(folder.weights, self.model.state_dict())
        compact = replace(self.references, directions=self.references.directions.half())
        self.references.directions.set_(torch.UntypedStorage())  # makes room for writing
        write_tensors(folder.references, vars(compact) | vars(self.discriminant) | self.extras)
        write_tensors(folder.predictions, predictions | self.predictions)
