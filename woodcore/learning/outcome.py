"""What every recipe leaves in its run folder."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from woodcore.learning.checkpoints import Tensors, write_tensors
from woodcore.learning.model import WoodModel
from woodcore.learning.references import References
from woodcore.learning.run_folder import Calibration, RunFolder


@dataclass(frozen=True)
class Outcome:
    model: WoodModel
    calibration: Calibration
    references: References
    tested: Tensor
    """The features of the test images: images × views × size."""
    patches: Tensors = field(default_factory=dict)

    @torch.no_grad()
    def save(self, folder: RunFolder) -> None:
        self.model.temperature.fill_(self.calibration.temperature)
        probabilities = self.model.image_scores(self.tested).softmax(1)
        folder.save_calibration(self.calibration)
        write_tensors(folder.weights, self.model.state_dict())
        directions = self.references.directions.half()
        write_tensors(folder.references, vars(self.references) | {"directions": directions})
        write_tensors(folder.predictions, {"probabilities": probabilities} | self.patches)
