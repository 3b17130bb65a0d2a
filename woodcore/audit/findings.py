"""What an audit found, kept until the next one."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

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
    opinions: dict[str, Opinion]
    notes: list[str]


def audit_file(workspace: Workspace) -> Path:
    return workspace.cache / "audit-1.json"


def save_audit(workspace: Workspace, audit: Audit) -> None:
    write_atomically(audit_file(workspace), json.dumps(audit, default=vars).encode(), durable=False)


def last_audit(workspace: Workspace) -> Audit | None:
    try:
        saved = json.loads(audit_file(workspace).read_bytes())
    except FileNotFoundError, ValueError:  # the cache may go at any time
        return None
    return replace(
        Audit(**saved),
        findings=[Finding(**finding) for finding in saved["findings"]],
        opinions={image: Opinion(**opinion) for image, opinion in saved["opinions"].items()},
    )
