"""The roles, and the rights that they give. Everyone who has an account may read."""

from collections.abc import Collection
from typing import Literal

from woodcore.errors import WoodcoreError

Right = Literal["annotate", "screen", "train", "curate", "administer"]

# In the order in which they decide where a person lands.
ROLES: dict[str, tuple[Right, ...]] = {
    "curator": ("annotate", "screen", "train", "curate"),
    "anatomist": ("annotate", "screen", "train"),
    "manager": (),
    "administrator": ("administer",),
}
_REFUSALS: dict[Right, str] = {
    "annotate": "Only an anatomist or a curator may annotate and review.",
    "screen": "Only an anatomist or a curator may screen pictures and keep cases.",
    "train": "Only an anatomist or a curator may train.",
    "curate": "Only a curator may import, re-determine, resolve flags, choose the model in use, "
    "delete runs or undo another person's work.",
    "administer": "Only an administrator may manage accounts or name a path on the server.",
}


class NotAllowed(WoodcoreError):
    pass


def gives(roles: Collection[str], right: Right) -> bool:
    return any(right in ROLES[role] for role in roles)


def refusal(right: Right) -> NotAllowed:
    return NotAllowed(f"{_REFUSALS[right]} An administrator can change your roles.")
