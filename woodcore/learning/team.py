"""The processes that train one model together. Usually there is only one."""

from dataclasses import dataclass

import torch.distributed as dist
from torch import Tensor, nn


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader writes to the run folder."""
        return self.rank == 0

    @property
    def share(self) -> slice:
        return slice(self.rank, None, self.size)

    def total(self, part: Tensor) -> Tensor:
        if self.size > 1:
            dist.all_reduce(part)
        return part

    def from_leader[Value](self, value: Value) -> Value:
        carried = [value]
        if self.size > 1:
            dist.broadcast_object_list(carried)
        return carried[0]

    def replicate(self, network: nn.Module) -> nn.Module:
        if self.size == 1:
            return network
        return nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)

    def whole_batch(self, own: Tensor, count: int) -> Tensor:
        """Every process's features, with a gradient through this one's.

        The head then sees the batch that a single process would, so its batch norm, its dropout
        and the loss do not depend on the size of the team.
        """
        if self.size == 1:
            return own
        own = own[: len(range(count)[self.share])]
        own.register_hook(lambda gradient: gradient * self.size)  # DDP averages; these must add
        whole = own.new_zeros(count, own.shape[1])
        whole[self.share] = own.detach()
        self.total(whole)[self.share] = own
        return whole
