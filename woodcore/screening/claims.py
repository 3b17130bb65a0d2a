"""Holding the name on a manifest against a model's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.learning.run_folder import RunFolder
from woodcore.screening.answers import Answer
from woodcore.screening.meanings import (
    Meanings,
    Wood,
    holds,
    is_common,
    name_of,
    overlap,
    widened,
)
from woodcore.wording import listed

VERDICTS = {
    "consistent": "Consistent with the claim",
    "inconsistent": "Inconsistent with the claim",
    "inconclusive": "Inconclusive",
    "not-covered": "Not covered by this model",
}
_LONGEST_CLAIM = 200


@dataclass(frozen=True)
class Claim:
    text: str
    woods: list[Wood]
    unlearnt: list[Wood]
    """Those of `woods` that the model has no class for."""


@dataclass(frozen=True)
class Verdict:
    name: str
    why: str

    @property
    def title(self) -> str:
        return VERDICTS[self.name]


class Judge:
    """For one run. Its classes are read under today's names, so a synonym matches either way."""

    def __init__(
        self,
        folder: RunFolder,
        families: Mapping[str, str] | None = None,
        other_names: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        rows = {row.taxon: row for row in folder.manifest if row.use != "test"}
        own = {r.genus: r.family for r in rows.values() if r.taxon.startswith(f"{r.genus} ")}
        self.meanings = Meanings(own | dict(families or {}), other_names or {}, rows)
        self._woods: dict[tuple[str, str], list[Wood]] = {}
        for taxon, row in rows.items():
            woods = self.meanings.of(taxon)
            for rank in folder.settings.ranks:
                self._woods.setdefault((rank, row.name_at(rank)), []).extend(widened(woods, rank))
        rank = folder.settings.rank
        self._learnt = [wood for name in folder.settings.labels for wood in self.woods(name, rank)]

    def woods(self, name: str | None, rank: str | None) -> list[Wood]:
        """What one of the run's names stands for. It may be a group's."""
        return sorted(set(self._woods.get((rank or "", name or ""), [])))

    def claim(self, text: str) -> Claim:
        if len(text := tidy(text)) > _LONGEST_CLAIM:
            raise WoodcoreError("That claim is too long to be a name. Give only the wood's name.")
        woods = self.meanings.of_typed(text)
        return Claim(text, woods, [wood for wood in woods if not overlap([wood], self._learnt)])

    def verdict(self, claim: Claim, answer: Answer) -> Verdict:
        found = self.woods(answer.taxon, answer.rank)
        if len(claim.unlearnt) == len(claim.woods):
            return Verdict("not-covered", self._why_not_covered(claim))
        names = " or ".join(map(name_of, claim.woods))
        same = names.casefold() == claim.text.casefold()
        claimed = claim.text if same else f"{claim.text} (taken as {names})"
        if not found:
            return Verdict("inconclusive", f"With no answer, nothing can be said of {claimed}.")
        looks = f"The wood looks like {answer.taxon}"
        if all(any(holds(wood, own) for wood in claim.woods) for own in found):
            return Verdict("consistent", f"{looks}, which agrees with {claimed}.")
        # A wood that the model has not learnt is most often taken for another of its genus.
        if overlap(found, [*claim.woods, *widened(claim.unlearnt, "genus")]):
            why = f"{looks}, which neither confirms nor rules out {claimed}."
            return Verdict("inconclusive", why)
        why = f"{looks}, and not like {claimed}. Have an anatomist examine it."
        return Verdict("inconsistent", why)

    def _why_not_covered(self, claim: Claim) -> str:
        close = self.meanings.nearest_spelling(claim.text)
        offer = f" Did you mean {close}?" if close else ""
        if all(map(is_common, claim.woods)):
            return (
                f"The model has no wood called '{claim.text}'.{offer} Try the scientific name, "
                "or ask a curator to add this one."
            )
        names = listed(map(name_of, claim.woods))
        return f"The model has not learnt {names}, so it cannot check this claim.{offer}"
