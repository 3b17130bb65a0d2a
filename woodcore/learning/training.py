"""Training any recipe from a frozen run folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from woodcore.errors import WoodcoreError
from woodcore.learning.devices import Device
from woodcore.learning.finetuning import fine_tune
from woodcore.learning.model import build_model
from woodcore.learning.quick import train_quickly
from woodcore.learning.recorder import Recorder
from woodcore.learning.run_folder import RunFolder
from woodcore.learning.team import Team
from woodcore.progress import Progress


def train(
    folder: RunFolder, images: Path, cache: Path, device: Device, team: Team, progress: Progress
) -> None:
    """Learn from all but the test images, then predict those. A checkpoint is taken up."""
    settings = folder.settings
    device.select()
    recorder = Recorder(folder, team, device.description)
    progress("Loading the ready-trained network", 0, 1)
    torch.manual_seed(settings.seed)
    model = build_model(settings.recipe, len(settings.classes), folder.starting_weights())
    with enough_memory():
        if settings.recipe.fine_tunes:
            outcome = fine_tune(model, folder, images, device, team, recorder, progress)
        elif team.leads:
            outcome = train_quickly(model, folder, images, cache, device, progress)
    if team.leads:
        outcome.save(folder, images, cache, progress)
        recorder.log("Finished.")
        recorder.publish(final=True)


@contextmanager
def enough_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Only CUDA has an exception of its own for this.
        signs = ("out of memory", "can't allocate memory", "not enough memory")
        if isinstance(error, RuntimeError) and not any(sign in str(error) for sign in signs):
            raise
        raise WoodcoreError(
            "Training ran out of memory. Close other programs that use the graphics card or much "
            "memory and resume the run, or train again with a smaller batch size."
        ) from error
