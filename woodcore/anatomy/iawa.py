"""The classes of the IAWA list of microscopic features for hardwood identification."""

from bisect import bisect_left
from dataclasses import dataclass


@dataclass(frozen=True)
class IawaClass:
    number: int
    words: str

    def __str__(self) -> str:
        return f"IAWA {self.number}: {self.words}"


@dataclass(frozen=True)
class _Classes:
    """Consecutive IAWA features that divide one quantity."""

    first_number: int
    limits: tuple[int, ...]
    unit: str

    def of(self, value: float | None) -> IawaClass | None:
        if value is None:
            return None
        place = bisect_left(self.limits, value)
        if place == 0:
            words = f"up to {self.limits[0]}"
        elif place == len(self.limits):
            words = f"over {self.limits[-1]}"
        else:
            words = f"{self.limits[place - 1]}–{self.limits[place]}"
        return IawaClass(self.first_number + place, f"{words} {self.unit}")


DIAMETERS = _Classes(40, (50, 100, 200), "µm")
FREQUENCIES = _Classes(46, (5, 20, 40, 100), "per mm²")
RAY_FREQUENCIES = _Classes(114, (4, 12), "per mm")


def grouping(solitary_share: float | None) -> IawaClass | None:
    return IawaClass(9, "exclusively solitary") if (solitary_share or 0) >= 0.9 else None
