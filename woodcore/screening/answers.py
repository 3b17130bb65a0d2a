"""Which name, if any, Woodcore stands behind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from woodcore.learning.evidence import Evidence, Limits

SURE_FROM = 0.8
_SLIGHT_BLUR = 1.1
REASONS = {
    "untried": "The model has learnt from too few images to be sure of anything. Add more images "
    "of each wood, and train again.",
    "dark": "Too dark: take it again with more light.",
    "burnt": "Much of it is plain white. Take it again without glare, with the wood filling the "
    "picture.",
    "blurred": "Blurred: take it again, steady and in focus. If it is sharp, it may be more "
    "magnified than the model's images.",
    "unfamiliar": "Unlike anything this model has seen: another camera, magnification or wood? "
    "Take a clean, sharp cross-section as the collection's were taken, have this camera added, or "
    "ask an anatomist.",
    "stranger": "It fits none of the model's woods closely, and may be one that it has not learnt. "
    "Try another spot, or ask an anatomist.",
    "narrow": "It shows less wood than the model's images, and is unlike them. Take a wider view.",
    "undecided": "Several woods fit about as well. Try a picture of another spot.",
    "disagree": "The pictures look like different woods. Check that they are of one piece.",
    "split": "The genus is clear, but not the species. Another picture may settle it.",
    "loose": "The genus is clear, but no species fits closely: it may be one that the model has "
    "not learnt.",
}
RETAKE = ("dark", "burnt", "blurred")


@dataclass(frozen=True)
class Answer:
    taxon: str | None = None
    rank: str | None = None
    doubt: str | None = None
    """Why there is no name, or only a genus: a key of REASONS."""

    @property
    def reason(self) -> str | None:
        return REASONS[self.doubt] if self.doubt else None


@dataclass(frozen=True)
class Rule:
    classes: Sequence[dict[str, str]]
    rank: str
    limits: Limits | None

    def decide(self, evidence: Evidence) -> Answer:
        limits, clarity = self.limits, evidence.clarity
        if limits is None:
            return Answer(doubt="untried")
        # Probabilities only compare the known woods: a picture of a cat can still get 99%.
        familiar = evidence.likeness >= limits.genus.least_likeness
        answer = self._name(evidence, limits) if familiar else Answer(doubt="unfamiliar")
        # Of a picture that is refused anyway, slighter blur is the likeliest cause.
        sharp_from = limits.least_sharpness * (1 if answer.taxon else _SLIGHT_BLUR)
        faults = {
            "dark": clarity.brightness < limits.least_brightness,
            "burnt": clarity.burnt > limits.most_burnt,
            "blurred": clarity.sharpness < sharp_from,
        }
        return next((Answer(doubt=fault) for fault, found in faults.items() if found), answer)

    def decide_piece(self, pictures: Sequence[Evidence]) -> tuple[Answer, Evidence]:
        """One answer for one piece, and what it rests on. Poor pictures are set aside."""
        own = [self.decide(picture) for picture in pictures]
        clear = [p for p, alone in zip(pictures, own, strict=True) if alone.doubt not in RETAKE]
        pooled = Evidence.pooled(clear or pictures)
        if not clear:
            return own[0], pooled
        answer = self.decide(pooled)
        named = [alone for alone in own if alone.taxon]
        genera = {self._genus_of(alone) for alone in [*named, answer] if alone.taxon}
        species = {alone.taxon for alone in [*named, answer] if alone.rank == "species"}
        if len(genera) > 1:
            return Answer(doubt="disagree"), pooled
        if len(species) > 1 and answer.taxon:
            return Answer(genera.pop(), "genus", "split"), pooled
        return answer, pooled

    def _name(self, evidence: Evidence, limits: Limits) -> Answer:
        chances = evidence.probabilities
        best = int(chances.argmax())
        lineage, fit = self.classes[best], (evidence.likeness, float(evidence.distances[best]))
        sure, name = chances[best] >= SURE_FROM, lineage[self.rank]
        bar = limits.species if self.rank == "species" else limits.genus
        if sure and bar.is_met(*fit):
            return Answer(name, self.rank)
        # A trade name has no genus to fall back on.
        if self.rank == "species" and lineage["genus"] != name and limits.genus.is_met(*fit):
            kin = [own["genus"] == lineage["genus"] for own in self.classes]
            if chances[kin].sum() >= SURE_FROM:
                return Answer(lineage["genus"], "genus", "loose" if sure else "split")
        return Answer(doubt="stranger" if sure else "undecided")

    def _genus_of(self, answer: Answer) -> str | None:
        if answer.rank != "species":
            return answer.taxon
        return next(own["genus"] for own in self.classes if own["species"] == answer.taxon)


def likeliest(evidence: Evidence, count: int) -> list[int]:
    return np.argsort(-evidence.log_probabilities, kind="stable")[:count].tolist()
