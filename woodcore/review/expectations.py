"""A run's mistakes against those that an anatomist would expect."""

from collections.abc import Sequence
from dataclasses import dataclass

from woodcore.curation.look_alikes import edited_look_alikes
from woodcore.evaluation.scoring import Confusion, Scoring
from woodcore.jobs.grouping import JOINER
from woodcore.jobs.runs import Run
from woodcore.vocabulary import RANKS, UNKNOWN_FAMILY
from woodcore.workspace import Workspace

# Figure 1 of Ravindran et al. (2018).
_PAPER = (("Cabralea", "Guarea"), ("Carapa", "Khaya", "Swietenia"), ("Carapa", "Khaya"))


@dataclass(frozen=True)
class Group:
    names: frozenset[str]
    origin: str
    woods: frozenset[str]
    """The run's, at the rank in view."""
    alike: bool = True
    """A family is drawn as a branch, but its woods are not expected to be confused."""

    @property
    def title(self) -> str:
        return ", ".join(sorted(self.names))


@dataclass(frozen=True)
class Judged:
    confusion: Confusion
    expected_by: Group | None
    """The narrowest group of look-alikes that holds both woods."""


def names_within(run: Run, rank: str) -> dict[str, set[str]]:
    """For each wood at `rank`, its own name and those above it. A joined class has several."""
    above = RANKS[RANKS.index(rank) :]
    return {
        lineage[rank]: {name for each in above for name in lineage[each].split(JOINER)}
        - {UNKNOWN_FAMILY}
        for lineage in run.folder.settings.classes
    }


def expected_groups(workspace: Workspace, run: Run, rank: str) -> list[Group]:
    """Those with two or more of the run's woods: the defaults, then the edits, oldest first."""
    within, edits = names_within(run, rank), edited_look_alikes(workspace)
    classes = run.folder.settings.classes
    origins = {
        frozenset([name]): f"same {above}"
        for above in reversed(RANKS[RANKS.index(rank) + 1 :])
        for lineage in classes
        for name in lineage[above].split(JOINER)
    }
    origins |= dict.fromkeys(map(frozenset, _PAPER), "Ravindran et al. 2018")
    families = {names for names, origin in origins.items() if origin == "same family"}
    for names, alike in edits.items():
        if alike or names not in families:
            origins.pop(names, None)
        if alike:
            origins[names] = "added"
    groups: dict[frozenset[str], Group] = {}
    for names, origin in origins.items():
        woods = frozenset(wood for wood, own in within.items() if own & names)
        # With one of its genera, the paper's group would stand in for that genus.
        spans = len(names) == 1 or sum(any(n in own for own in within.values()) for n in names) > 1
        if len(woods) > 1 and spans:
            groups[names] = Group(names, origin, woods, alike=origin != "same family")
    return list(groups.values())


def judge_mistakes(scoring: Scoring, groups: Sequence[Group]) -> list[Judged]:
    narrowest_first = sorted((g for g in groups if g.alike), key=lambda group: len(group.woods))
    return [
        Judged(
            own, next((g for g in narrowest_first if {own.truth, own.predicted} <= g.woods), None)
        )
        for own in scoring.confusions()
    ]
