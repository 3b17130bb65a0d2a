"""Which woods a model can be trusted with in the field."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from woodcore.evaluation.intervals import Share
from woodcore.screening.trial import Trial
from woodcore.wording import counted

READY, GENUS_ONLY, NOT_READY, UNTESTED = "Ready", "Only to genus", "Not ready", "Untested"
FEWEST_SPECIMENS, LEAST_RIGHT, MOST_WRONG = 5, 0.8, 0.05
RULE = (
    f"A wood is ready when it was tested on at least {FEWEST_SPECIMENS} numbered specimens, at "
    f"least {LEAST_RIGHT:.0%} of their images got its name, at most {MOST_WRONG:.0%} got a wrong "
    f"name, and at most {MOST_WRONG:.0%} of the images that got its name were another wood. "
    "It is untested when it has too few numbered specimens and has not clearly failed."
)


@dataclass(frozen=True)
class Readiness:
    wood: str
    state: str
    why: str
    right: Share | None
    wrong: int
    """Its own test images that got a wrong name."""
    held: int
    """Numbered specimens in all splits."""


def readiness(trial: Trial) -> list[Readiness]:
    folder = trial.evaluation.run.folder
    rank, rows, outcomes = folder.settings.rank, trial.rows, trial.outcomes
    parent = {own[rank]: own.get("genus", own[rank]) for own in folder.settings.classes}
    given = [parent.get(answer.taxon or "", answer.taxon) for answer in trial.answers]
    of_wood: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        of_wood[row.label].append(index)
    named, misnamed = Counter[str | None](), Counter[str | None]()
    in_genus, not_of_genus = Counter(given), Counter[str | None]()
    for row, answer, genus, outcome in zip(rows, trial.answers, given, outcomes, strict=True):
        named[answer.taxon] += 1
        misnamed[answer.taxon] += outcome == "wrong"
        not_of_genus[genus] += genus != row.genus
    numbered = {(row.label, row.specimen) for row in folder.manifest if not row.provisional}
    held, is_right = Counter(label for label, _ in numbered), outcomes == "right"

    def judge(wood: str) -> Readiness:
        own, genus = of_wood[wood], parent[wood]
        tested = len({rows[i].specimen for i in own if not rows[i].provisional})
        wrong = int(np.sum(outcomes[own] == "wrong"))
        # Images of unknown origin can show that a wood fails, but never that it is reliable.
        known = [i for i in own if not rows[i].provisional] if tested >= FEWEST_SPECIMENS else own
        state, why = UNTESTED, "It has no test images."
        if own:
            right = int(is_right[known].sum())
            fault = _fault(right, wrong, len(known), misnamed[wood], named[wood])
            genera = [given[i] for i in known]
            other = sum(given[i] not in (genus, None) for i in own)
            genus_fails = (rank != "species" or genus == wood) or _fault(
                genera.count(genus), other, len(known), not_of_genus[genus], in_genus[genus]
            )
            if fault and genus_fails:
                state, why = NOT_READY, fault
            elif tested < FEWEST_SPECIMENS:
                few = f"Only {counted(tested, 'numbered specimen')} tested. " if tested else ""
                why = f"{few}{fault or ''}".strip()
            else:
                state, why = (GENUS_ONLY, fault) if fault else (READY, "")
        return Readiness(wood, state, why, trial.share(is_right, own), wrong, held[wood])

    return [judge(wood) for wood in folder.settings.labels]


def _fault(right: int, wrong: int, images: int, misnamed: int, named: int) -> str | None:
    if wrong > MOST_WRONG * images:
        return f"{wrong} of its {counted(images, 'test image')} got a wrong name."
    if misnamed > MOST_WRONG * named:
        return f"{misnamed} of the {counted(named, 'image')} given its name showed another wood."
    if right < LEAST_RIGHT * images:
        few = f"Only {right}" if right else "None"
        return f"{few} of its {counted(images, 'test image')} got its name."
    return None
