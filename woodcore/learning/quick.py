"""The quick recipe: cached features, and a head fitted in closed form."""

from pathlib import Path

import torch
from torch import Tensor

from woodcore.learning.calibration import calibrate
from woodcore.learning.cameras import cameras_of
from woodcore.learning.devices import Device
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.features import Extractor, cached_features
from woodcore.learning.head import LinearHead, fit_head
from woodcore.learning.model import WoodModel
from woodcore.learning.outcome import Outcome
from woodcore.learning.references import References
from woodcore.learning.robust import with_guesser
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
    rows, recipe = folder.learnt_rows, folder.settings.recipe
    extract = Extractor(model.features, recipe, device)
    features = cached_features(extract, [*rows, *folder.test_rows], images, cache, progress)
    learnt, tested = features[: len(rows)].detach(), features[len(rows) :].clone()
    labels = torch.tensor(folder.labels_of(rows))
    cameras = cameras_of(learnt, labels, [row.source for row in rows])
    model.head, calibration, guesses = quick_head(learnt, folder, progress, cameras)
    discriminant = Discriminant.of(model.head, learnt, labels, cameras)
    references, held_out = References.out_of(learnt), {"held_out": guesses}
    outcome = Outcome(model, calibration, references, discriminant, tested[:, None], held_out)
    if recipe.zoomed_images:
        return with_guesser(outcome, cameras, extract, folder, images, cache, progress)
    return outcome


def quick_head(
    learnt: Tensor, folder: RunFolder, progress: Progress, cameras: Tensor | None = None
) -> tuple[LinearHead, Calibration, Tensor]:
    """From the features of the run's learnt images. Last comes what `calibrate` took each for."""
    settings, rows = folder.settings, folder.learnt_rows
    labels, shrinkage = torch.tensor(folder.labels_of(rows)), settings.recipe.shrinkage
    specimens = [row.specimen for row in rows]
    calibration, guesses = calibrate(
        learnt, labels, specimens, shrinkage, settings.seed, progress, cameras
    )
    progress("Fitting the model", 0, 1)
    head = fit_head(learnt, labels, len(settings.classes), shrinkage, cameras)
    return head, calibration, guesses
