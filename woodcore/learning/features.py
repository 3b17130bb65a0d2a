"""Running the frozen network over many images, and keeping what it says of each."""

import copy
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import numpy as np
import timm
import torch
from torch import Tensor

from woodcore.learning.caching import cached_table
from woodcore.learning.devices import Device
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.networks import Features, TokenTexture
from woodcore.learning.originals import Original
from woodcore.learning.recipes import Recipe
from woodcore.progress import Progress, in_parallel

# Raise it when the reader, the preprocessing or the pooling changes what a feature is.
FEATURE_VERSION = 1


class Extractor:
    """A network that describes one image at a time, at the precision of its training."""

    def __init__(self, features: Features, recipe: Recipe, device: Device) -> None:
        self.network = device.adapt(copy.deepcopy(features).eval())
        self._device, self._backbone = device, recipe.weights.backbone
        self._mixed: Callable[[], AbstractContextManager[object]] = device.autocast
        if isinstance(features, TokenTexture) and not recipe.fine_tunes:
            # Quicker than mixed precision, which converts the weights for each image.
            self.network.backbone.to(device.precision)
            self._mixed = nullcontext

    def __call__(self, content: bytes) -> Tensor:
        """A row of features for each view."""
        return self.of_views(self.network.prepare(content))

    @torch.inference_mode()
    def of_views(self, views: Tensor) -> Tensor:
        with self._mixed():
            return self.network(views.to(self._device.place)).cpu()

    def fingerprint(self) -> str:
        """Everything but the image that shapes a feature."""
        device = (self._device.place.type, self._device.precision)
        shape = (self._backbone, self.network.framing, *device)
        digest = hashlib.sha256(repr((FEATURE_VERSION, timm.__version__, *shape)).encode())
        for weights in self.network.state_dict().values():
            digest.update(weights.cpu().flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()[:16]


def one_image_per_core[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item], stage: str, progress: Progress
) -> list[Outcome]:
    with _one_thread_each():
        return in_parallel(work, items, stage, progress)


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Faster on a CPU than batches, and no image's result can depend on its neighbours."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def cached_features(
    extract: Extractor,
    rows: Sequence[ManifestRow | Original],
    images: Path,
    cache: Path,
    progress: Progress,
) -> Tensor:
    folder, stage = cache / "features" / extract.fingerprint(), "Describing the images"
    size = extract.network.size
    return cached_rows(
        lambda content: extract(content).mean(0).numpy(),
        size,
        rows,
        images,
        folder,
        stage,
        progress,
    )


def cached_rows(
    measure: Callable[[bytes], np.ndarray],
    size: int,
    rows: Sequence[ManifestRow | Original],
    images: Path,
    folder: Path,
    stage: str,
    progress: Progress,
) -> Tensor:
    with _one_thread_each():
        return torch.from_numpy(cached_table(measure, size, rows, images, folder, stage, progress))
