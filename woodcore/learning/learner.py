"""A model on its device: one step of learning, and looking without learning."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from woodcore.learning.checkpoints import Tensors
from woodcore.learning.devices import Device
from woodcore.learning.model import WoodModel
from woodcore.learning.pixels import PixelStore
from woodcore.learning.replay import Forward, Replay, record
from woodcore.learning.samples import Sample
from woodcore.learning.stages import Stage
from woodcore.learning.team import Team
from woodcore.progress import Progress, silent


class Learner:
    """The backbone stays in evaluation mode, so it has no dropout and keeps its batch norms."""

    def __init__(self, model: WoodModel, store: PixelStore, device: Device, team: Team) -> None:
        self.model = device.adapt(model)
        self.store, self.device, self.team = store, device, team
        self.scaler = torch.amp.GradScaler(
            device.place.type, enabled=device.precision == torch.float16
        )
        self._network: Forward = team.replicate(model.features)
        self._replay: Replay | None = None
        self._to_record = self._may_record = device.place.type == "cuda" and team.size == 1

    def begin(self, stage: Stage) -> None:
        self._batch_size = stage.recipe.batch_size
        self.optimiser: torch.optim.Optimizer = (
            torch.optim.SGD(self.model.head.parameters(), momentum=0.9, fused=True)
            if stage.head_only
            # Without weight decay it is plain Adam.
            else torch.optim.AdamW(
                self.model.parameters(), weight_decay=stage.recipe.weight_decay, fused=True
            )
        )

    def compile(self) -> None:
        torch._dynamo.config.suppress_errors = True  # without a compiler, go on as before
        self._network = torch.compile(self._network)
        self._replay, self._to_record = None, self._may_record

    def features_to_learn_from(self, own: Tensor, count: int) -> Tensor:
        """`own` are the pixels of this process's share of a batch of `count`."""
        own, usual = own.contiguous(memory_format=torch.channels_last), count == self._batch_size
        if usual and self._to_record:
            self._to_record = False
            self._replay = record(self._forward, self.model.features, own, self.device)
        if self._replay is None:
            return self.team.whole_batch(self._forward(own), count)
        if usual:
            return self._replay(own)
        with self.device.autocast():  # an epoch's last batch is not worth compiling for
            return self.model.features(own)

    def _forward(self, pixels: Tensor) -> Tensor:
        with self.device.autocast():
            return self._network(pixels)

    def step(
        self, features: Tensor, labels: Tensor, rate: float, weights: Tensor | None = None
    ) -> Tensor:
        """Returns the batch's summed loss and its right answers, without waiting for the device."""
        scores = self.model.head.train()(features)
        loss = nn.functional.cross_entropy(scores, labels, weights)
        self.optimiser.param_groups[0]["lr"] = rate
        self.scaler.scale(loss).backward()
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        self.model.head.eval()
        return torch.stack([loss.detach() * len(labels), (scores.argmax(1) == labels).sum()])

    @torch.no_grad()
    def describe(
        self, samples: Sequence[Sample], stage: str = "", progress: Progress = silent
    ) -> Tensor:
        """The features of each sample. In a team, exactly one process looks at each."""
        by_shape = defaultdict(list)
        for index, sample in enumerate(samples):
            by_shape[sample.box.height, sample.box.width].append(index)
        size = self.looking_batch
        batches = [
            own[at : at + size] for own in by_shape.values() for at in range(0, len(own), size)
        ]
        table = torch.zeros(len(samples), self.model.features.size, device=self.device.place)
        done = 0
        with self.device.autocast():
            for batch in batches[self.team.share]:
                progress(stage, done, len(samples))
                table[batch] = self.model.features(self.store.batch([samples[i] for i in batch]))
                done = min(len(samples), done + len(batch) * self.team.size)
        progress(stage, len(samples), len(samples))
        return self.team.total(table)

    @property
    def looking_batch(self) -> int:
        return 4 if self.device.is_cpu else 32

    def optimiser_state(self) -> Tensors:
        state = self.optimiser.state_dict()["state"]
        return {f"{index}/{name}": own[name] for index, own in state.items() for name in own}

    def restore_optimiser(self, saved: Tensors) -> None:
        parameters = self.optimiser.param_groups[0]["params"]
        state: dict[int, dict[str, Any]] = defaultdict(dict)
        for key, tensor in saved.items():
            index, name = key.split("/")
            like = parameters[int(index)]
            # A fused optimiser takes its state to be laid out as the weights are.
            state[int(index)][name] = (
                torch.empty_like(like).copy_(tensor) if tensor.ndim else tensor
            )
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
