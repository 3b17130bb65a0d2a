"""What an audit found, kept until the next one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from woodcore.files import write_atomically
from woodcore.workspace import Workspace

CHECKS = {
    "labels": "Doubtful labels",
    "duplicates": "Duplicates",
    "groups": "Probably one specimen",
    "blur": "Blur",
    "exposure": "Exposure",
    "outliers": "Outliers",
    "archetypes": "Suggested archetypes",
}
_PLAIN = ("suggested", "probability", "doubt")


@dataclass(frozen=True)
class Finding:
    check: str
    images: list[str]
    """Hashes, the most telling first."""
    taxon: str | None
    """The first image's name when it was found."""
    score: float
    """From 0 to 1. A higher one comes first."""
    why: str
    suggested: str | None = None
    evidence: list[str] = field(default_factory=list)
    """Other images that argue for it."""

    @property
    def id(self) -> str:
        # An image can lead a group of near duplicates and be an exact one as well.
        group = f"-{len(self.images)}" if len(self.images) > 1 else ""
        return f"{self.check}-{self.images[0][:12]}{group}"


@dataclass(frozen=True)
class Opinion:
    """What a model that has not seen an image's specimen makes of it."""

    suggested: str | None
    probability: float
    doubt: float | None
    """The log odds against its label. None where it has none, or cannot be checked."""
    neighbours: list[str]


@dataclass(frozen=True)
class Audit:
    basis: str
    """A digest of the images and names that it looked at."""
    findings: list[Finding]
    opinions: Mapping[str, Opinion]
    notes: list[str]


class _SavedOpinions(Mapping[str, Opinion]):
    """As columns, with neighbours by their places. Each is made up only when it is asked for."""

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self._images, self._columns = columns["image"], columns
        self._places = {image: place for place, image in enumerate(self._images)}

    @staticmethod
    def columns_of(opinions: Mapping[str, Opinion]) -> dict[str, list[Any]]:
        places = {image: str(place) for place, image in enumerate(opinions)}
        return {
            "image": list(opinions),
            **{name: [getattr(own, name) for own in opinions.values()] for name in _PLAIN},
            "neighbours": [
                " ".join(places[image] for image in own.neighbours) for own in opinions.values()
            ],
        }

    def __getitem__(self, image: str) -> Opinion:
        own = {name: column[self._places[image]] for name, column in self._columns.items()}
        neighbours = [self._images[int(place)] for place in own["neighbours"].split()]
        return Opinion(**{name: own[name] for name in _PLAIN}, neighbours=neighbours)

    def __iter__(self) -> Iterator[str]:
        return iter(self._images)

    def __len__(self) -> int:
        return len(self._images)


def audit_file(workspace: Workspace) -> Path:
    return workspace.cache / "audit-2.json"


def save_audit(workspace: Workspace, audit: Audit) -> None:
    saved = vars(audit) | {"opinions": _SavedOpinions.columns_of(audit.opinions)}
    write_atomically(audit_file(workspace), json.dumps(saved, default=vars).encode(), durable=False)


def last_audit(workspace: Workspace) -> Audit | None:
    try:
        saved = json.loads(audit_file(workspace).read_bytes())
    except FileNotFoundError, ValueError:  # the cache may go at any time
        return None
    return replace(
        Audit(**saved),
        findings=[Finding(**finding) for finding in saved["findings"]],
        opinions=_SavedOpinions(saved["opinions"]),
    )
