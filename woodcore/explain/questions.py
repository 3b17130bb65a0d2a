"""What a map is asked: why this taxon, perhaps rather than that one."""

from dataclasses import dataclass

import numpy as np

from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.explain.methods import Method, find_method
from woodcore.learning.run_folder import RunSettings
from woodcore.wording import listed


@dataclass(frozen=True)
class Question:
    method: Method
    classes: tuple[int, ...]
    against: tuple[int, ...] = ()

    @classmethod
    def about(
        cls, settings: RunSettings, method: str | None, taxon: str, against: str | None = None
    ) -> Question:
        chosen, own = find_method(settings.recipe, method), classes_called(settings, taxon)
        if against is None:
            if len(own) == len(settings.classes):
                raise WoodcoreError(f"Every wood of this model is {taxon}. Name one of them.")
            return cls(chosen, own)
        if not chosen.cam:
            raise WoodcoreError(
                f"{chosen.title} is the same for every wood, so it cannot contrast two. Choose "
                "another method."
            )
        other = classes_called(settings, against)
        if set(own) & set(other):
            raise WoodcoreError(f"{taxon} and {against} overlap. Name two separate woods.")
        return cls(chosen, own, other)

    def sides(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of these classes it asks about, and which it sets them against."""
        own = np.isin(labels, self.classes)
        return own, np.isin(labels, self.against) if self.against else ~own


def classes_called(settings: RunSettings, taxon: str) -> tuple[int, ...]:
    """One class, or all those of a genus or family."""
    wanted = tidy(taxon).casefold()
    for rank in settings.ranks:
        names = (lineage[rank].casefold() for lineage in settings.classes)
        if found := tuple(index for index, name in enumerate(names) if name == wanted):
            return found
    raise WoodcoreError(
        f"This model has not learnt '{taxon}'. Its woods are {listed(settings.labels)}."
    )
