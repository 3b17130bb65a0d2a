"""Training the quick recipe from a frozen run folder."""

from pathlib import Path

import torch
from safetensors.torch import save

from woodcore.files import write_atomically
from woodcore.learning.calibration import calibrate
from woodcore.learning.features import cached_features
from woodcore.learning.head import fit_head
from woodcore.learning.model import QuickModel, TextureFeatures
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress


@torch.no_grad()
def train(folder: RunFolder, images: Path, cache: Path, progress: Progress) -> None:
    """Fit and calibrate on everything but the test split, then predict the test split."""
    settings, rows = folder.settings, folder.learnt_rows
    shrinkage = settings.recipe.shrinkage
    network = TextureFeatures(settings.recipe, pretrained=True)
    features = cached_features(network, [*rows, *folder.test_rows], images, cache, progress)
    learnt, tested = features[: len(rows)], features[len(rows) :]
    index_of = {label: index for index, label in enumerate(settings.labels)}
    labels = torch.tensor([index_of[row.label] for row in rows])

    specimens = [row.specimen for row in rows]
    calibration = calibrate(learnt, labels, specimens, shrinkage, settings.seed, progress)
    progress("Saving the model", 0, 1)
    head = fit_head(learnt, labels, len(index_of), shrinkage)
    for parameter in head.linear.parameters():
        parameter.div_(calibration.temperature)

    folder.save_calibration(calibration)
    write_atomically(folder.weights, save(QuickModel(network, head).state_dict()))
    write_atomically(folder.references, save({"directions": head.directions(learnt).half()}))
    write_atomically(folder.predictions, save({"probabilities": head(tested).softmax(1)}))
