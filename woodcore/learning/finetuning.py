"""Around the training loop: where it starts, and what is measured once it ends."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor

from woodcore.learning.calibration import calibration_from, uncalibrated
from woodcore.learning.checkpoints import Tensors, read_checkpoint
from woodcore.learning.devices import Device
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.head import fit_head
from woodcore.learning.learner import Learner
from woodcore.learning.loop import Loop
from woodcore.learning.model import WoodModel
from woodcore.learning.outcome import Outcome
from woodcore.learning.pixels import PixelStore
from woodcore.learning.quick import quick_head
from woodcore.learning.recorder import Recorder
from woodcore.learning.references import References
from woodcore.learning.run_folder import Calibration, RunFolder
from woodcore.learning.samples import Sampler
from woodcore.learning.team import Team
from woodcore.progress import Progress


def fine_tune(
    model: WoodModel,
    folder: RunFolder,
    images: Path,
    device: Device,
    team: Team,
    recorder: Recorder,
    progress: Progress,
) -> Outcome:
    settings, framing = folder.settings, model.features.framing
    store = PixelStore(folder.manifest, images, folder.path, framing, device, progress)
    sampler = Sampler(settings.recipe, framing, folder.manifest, store.shapes)
    learner = Learner(model, store, device, team)
    labels = torch.tensor(folder.labels_of(folder.manifest))

    def described(use: str) -> Tensor:
        """Images × views × size."""
        stage = f"Describing the images to {use}"
        features = learner.describe(sampler.views(sampler.images(use)), stage, progress)
        return features.cpu().view(-1, framing.views, model.features.size)

    with tuned_for(device):
        loop = Loop(learner, sampler, labels, settings.seed, recorder, progress)
        resumed = team.from_leader(read_checkpoint(folder.checkpoint) if team.leads else None)
        if resumed:
            recorder.take_up(resumed.journal)
            recorder.log(f"Going on from the checkpoint after step {resumed.journal.steps:,}.")
        elif settings.recipe.network == "texture":
            head, calibration, _ = quick_head(described("learn")[:, 0], folder, progress)
            for parameter in head.parameters():
                parameter.data /= calibration.temperature
            model.head.load_state_dict(team.from_leader(head.state_dict()))
            loop.keep_as_first()
        loop.run(resumed)

        learnt, validating, tested = map(described, ("learn", "validate", "test"))
        patches = _tested_patches(learner, sampler, progress)
    model.cpu()
    features, taught = learnt.mean(1), torch.tensor(folder.labels_of(folder.learnt_rows))
    # A trained head says nothing of how a wood's images spread, so a quick one is fitted for that.
    head = fit_head(features, taught, len(settings.classes), settings.recipe.shrinkage)
    discriminant = Discriminant.of(head, features, taught)
    references = References.out_of(features)
    calibration = _calibrate(model, folder, references, discriminant, learnt, validating)
    return Outcome(model, calibration, references, discriminant, tested, patches)


@contextmanager
def tuned_for(device: Device) -> Iterator[None]:
    """Repeatable on the processor, so that resuming changes nothing; elsewhere, fast."""
    was_deterministic = torch.are_deterministic_algorithms_enabled()
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.use_deterministic_algorithms(device.is_cpu, warn_only=True)
    torch.backends.cudnn.benchmark = True
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_deterministic)


@torch.no_grad()
def _tested_patches(learner: Learner, sampler: Sampler, progress: Progress) -> Tensors:
    tested: Sequence[int] = sampler.images("test")
    patches = sampler.patches(tested, sampler.recipe.test_patches)
    if not patches:
        return {}
    scores = learner.model.head(learner.describe(patches, "Testing on patches", progress))
    place_of = {image: place for place, image in enumerate(tested)}
    return {
        "patch_probabilities": scores.softmax(1),
        "patch_images": torch.tensor([place_of[patch.image] for patch in patches]),
    }


@torch.no_grad()
def _calibrate(
    model: WoodModel,
    folder: RunFolder,
    references: References,
    discriminant: Discriminant,
    learnt: Tensor,
    validating: Tensor,
) -> Calibration:
    rows = folder.validation_rows
    if not rows:
        labels = torch.tensor(folder.labels_of(folder.learnt_rows))
        return uncalibrated(model.image_scores(learnt), labels)
    specimens = {row.specimen for row in rows}
    apart = specimens.isdisjoint(row.specimen for row in folder.learnt_rows)
    return calibration_from(
        "specimens" if apart else "images",
        model.image_scores(validating),
        torch.tensor(folder.labels_of(rows)),
        references.nearest(validating.mean(1)),
        discriminant.distances(validating.mean(1)),
        len(specimens),
    )
