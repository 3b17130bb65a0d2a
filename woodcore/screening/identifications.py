"""What a model says of a picture, or of several pictures of one piece."""

from dataclasses import dataclass
from typing import Any

from woodcore.collection.sources import SourceFile
from woodcore.learning.manifest import ManifestRow
from woodcore.screening.answers import Answer


@dataclass(frozen=True)
class Candidate:
    taxon: str
    probability: float
    references: list[ManifestRow]
    """The taxon's learnt images that are most like the picture, each of another specimen."""


@dataclass(frozen=True)
class Picture:
    file: SourceFile
    readable: bool = True
    fault: str | None = None
    """Why it counts for nothing."""


@dataclass(frozen=True)
class Identification:
    pictures: list[Picture]
    top: list[Candidate]
    """Empty if no file could be read."""
    answer: Answer
    um_per_px: float | None = None
    """The scale from which the pictures were brought to the model's."""

    @property
    def file(self) -> str:
        return self.pictures[0].file.path

    @property
    def reason(self) -> str | None:
        """Why there is no name, or only a genus, and what to do about it."""
        if self.answer.taxon or self.answer.doubt:
            return self.answer.reason
        return self.pictures[0].fault

    @property
    def headline(self) -> str:
        if not self.answer.taxon:
            return "No answer"
        return self.answer.taxon + " (genus only)" * bool(self.answer.doubt)

    @property
    def set_aside(self) -> list[str]:
        """In a piece, each picture that counts for nothing."""
        several = len(self.pictures) > 1
        return [f"{own.file.path}: {own.fault}" for own in self.pictures if own.fault and several]

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "files": [picture.file.path for picture in self.pictures],
            "top": [{"taxon": c.taxon, "probability": c.probability} for c in self.top],
            "answer": self.answer.taxon,
            "rank": self.answer.rank,
            "reason": self.reason,
            "set_aside": self.set_aside,
            "um_per_px": self.um_per_px,
        }
