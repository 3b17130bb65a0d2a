"""What a model relies on in a wood: the cues of its images, summed up in figures and words."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from woodcore.evaluation.intervals import Mean, mean_over_specimens
from woodcore.explain.cues import Cue
from woodcore.review.cues import ARTIFACT, Weighing
from woodcore.wording import change_in_odds, counted

_LUCK = ", which may be luck"


@dataclass(frozen=True)
class Reliance:
    kind: str
    times_chance: Mean | None
    """Its share of the heat over its share of the area."""
    extra_fall: Mean | None
    """In log odds: how much more painting it out costs than painting out random areas."""

    def sentences(self, wood: str) -> list[str]:
        return [*self._on_heat(wood), *self._on_painting()]

    def _on_heat(self, wood: str) -> list[str]:
        if not (heat := self.times_chance):
            return []
        interval = "one specimen gives no interval"
        if heat.reach is not None:
            low, high = max(heat.value - heat.reach, 0), heat.value + heat.reach
            interval = f"95% interval {low:.1f} to {high:.1f}"
        basis = f"{interval}; {counted(heat.images, 'image')}"
        return [
            f"On {wood} the model looks at {self.kind} {heat.value:.1f} times as much as "
            f"chance{_LUCK * heat.could_be(1)} ({basis})."
        ]

    def _on_painting(self) -> list[str]:
        if not (fall := self.extra_fall):
            return []
        return [
            f"With {self.kind} painted out, the odds of its answer {change_in_odds(fall.value)} "
            f"compared with random areas of that size{_LUCK * fall.could_be(0)}."
        ]


def reliance_on_kinds(weighings: Sequence[Weighing]) -> list[Reliance]:
    """What moves the odds most when painted out comes first, whichever way it moves them.

    A wood of narrow vessels may look all the more like itself without any.
    """

    def sway(kind: str) -> float:
        falls = [own.cues[kind].extra_fall for own in weighings if kind in own.cues]
        return fmean([abs(fall) for fall in falls if fall is not None] or [0])

    def mean(kind: str, figure: str) -> Mean | None:
        having = [own for own in weighings if getattr(own.cues.get(kind), figure, None) is not None]
        values = [getattr(own.cues[kind], figure) for own in having]
        return mean_over_specimens(values, [own.subject.image["specimen"] for own in having])

    kinds = sorted({kind for own in weighings for kind in own.cues}, key=lambda k: (-sway(k), k))
    return [Reliance(kind, mean(kind, "times_chance"), mean(kind, "extra_fall")) for kind in kinds]


def resting_on_artifacts(weighings: Sequence[Weighing]) -> list[Weighing]:
    """The greatest fall first."""
    resting = [own for own in weighings if ARTIFACT in own.cues and own.cues[ARTIFACT].decisive]
    return sorted(resting, key=lambda own: -(own.cues[ARTIFACT].extra_fall or 0))


def cue_in_words(kind: str, cue: Cue) -> str:
    """Of one image."""
    words = f"{kind.capitalize()}: {cue.area:.1%} of the area"
    if cue.heat is not None:
        words += f" and {cue.heat:.1%} of the heat, {cue.times_chance:.1f} times chance"
    if cue.fall is None or cue.random_fall is None:
        return f"{words}. Too large or too small to be painted out."
    return (
        f"{words}. The odds {change_in_odds(cue.fall)} when this is painted out, and "
        f"{change_in_odds(cue.random_fall)} with random areas."
        + " The answer rests on it."
        * cue.decisive
    )
