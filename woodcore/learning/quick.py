"""The quick recipe: cached features, and a head fitted in closed form."""

from pathlib import Path

import torch
from torch import Tensor

from woodcore.learning.calibration import calibrate
from woodcore.learning.devices import Device
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.features import Extractor, cached_features
from woodcore.learning.head import LinearHead, fit_head
from woodcore.learning.model import WoodModel
from woodcore.learning.outcome import Outcome
from woodcore.learning.references import References
from woodcore.learning.run_folder import Calibration, RunFolder
from woodcore.progress import Progress


def train_quickly(
    model: WoodModel,
    folder: RunFolder,
    images: Path,
    cache: Path,
    device: Device,
    progress: Progress,
) -> Outcome:
    rows = folder.learnt_rows
    extract = Extractor(model.features, folder.settings.recipe, device)
    features = cached_features(extract, [*rows, *folder.test_rows], images, cache, progress)
    learnt, tested = features[: len(rows)], features[len(rows) :]
    model.head, calibration = quick_head(learnt, folder, progress)
    discriminant = Discriminant.of(model.head, learnt, torch.tensor(folder.labels_of(rows)))
    return Outcome(model, calibration, References.of(learnt), discriminant, tested[:, None])


def quick_head(
    learnt: Tensor, folder: RunFolder, progress: Progress
) -> tuple[LinearHead, Calibration]:
    """From the features of the run's learnt images."""
    settings, rows = folder.settings, folder.learnt_rows
    labels, shrinkage = torch.tensor(folder.labels_of(rows)), settings.recipe.shrinkage
    specimens = [row.specimen for row in rows]
    calibration = calibrate(learnt, labels, specimens, shrinkage, settings.seed, progress)
    return fit_head(learnt, labels, len(settings.classes), shrinkage), calibration
