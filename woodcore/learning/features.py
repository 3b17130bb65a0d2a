"""Running the frozen network over many images, and keeping what it says of each."""

import copy
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import timm
import torch
from torch import Tensor

from woodcore.errors import UnreadableFile, WoodcoreError
from woodcore.files import write_atomically
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.model import TextureFeatures
from woodcore.progress import Item, Outcome, Progress, in_parallel

# Raise it when the reader, the preprocessing or the pooling changes what a feature is.
FEATURE_VERSION = 1


class Extractor:
    """The network at the fastest precision that this processor has."""

    def __init__(self, features: TextureFeatures) -> None:
        abilities = torch.cpu.get_capabilities()
        fast = abilities.get("avx512_bf16") or abilities.get("amx_bf16")
        self.dtype = torch.bfloat16 if fast else torch.float32
        self.network = copy.deepcopy(features).eval()
        self.network.backbone.to(self.dtype)
        for block in self.network.backbone.blocks:
            block.attn.fused_attn = not fast  # in bfloat16 the fused kernel is the slower one

    @torch.inference_mode()
    def __call__(self, content: bytes) -> Tensor:
        return self.network(self.network.prepare(content)[None])[0]

    def fingerprint(self) -> str:
        """Everything but the image that shapes a feature."""
        recipe = self.network.recipe
        shape = (recipe.backbone, recipe.blocks, recipe.short_side, self.dtype)
        digest = hashlib.sha256(repr((FEATURE_VERSION, timm.__version__, *shape)).encode())
        for weights in self.network.state_dict().values():
            digest.update(weights.flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()[:16]


def one_image_per_core(
    work: Callable[[Item], Outcome], items: Sequence[Item], stage: str, progress: Progress
) -> list[Outcome]:
    """Faster on a CPU than batches, and no image's result can depend on its neighbours."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return in_parallel(work, items, stage, progress)
    finally:
        torch.set_num_threads(threads)


def cached_features(
    features: TextureFeatures,
    rows: Sequence[ManifestRow],
    images: Path,
    cache: Path,
    progress: Progress,
) -> Tensor:
    extract = Extractor(features)
    folder = cache / "features" / extract.fingerprint()
    table = torch.empty(len(rows), features.size)

    def fill(index: int) -> None:
        row, slot = rows[index], table[index].numpy()
        cached = folder / f"{row.hash}.f32"
        with suppress(FileNotFoundError), cached.open("rb") as stream:
            # A power cut can leave a cached file short or blank.
            if stream.readinto(slot.data) == slot.nbytes and slot[-1]:
                return
        try:
            slot[:] = extract((images / row.stored).read_bytes()).numpy()
        except (FileNotFoundError, UnreadableFile) as error:
            raise WoodcoreError(
                f"The workspace's copy of {row.file} is missing or damaged. Import that file "
                "again to restore it, then train again."
            ) from error
        write_atomically(cached, slot.tobytes(), durable=False)

    one_image_per_core(fill, range(len(rows)), "Describing the images", progress)
    return table
