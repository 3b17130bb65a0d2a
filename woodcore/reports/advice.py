"""What to do next. What hides or causes a wrong answer in the field comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from woodcore.curation.records import specimen_title
from woodcore.learning.run_folder import RunFolder
from woodcore.learning.splits import HELD_OUT_SHARE
from woodcore.reports.listings import Crossings
from woodcore.reports.readiness import (
    FEWEST_SPECIMENS,
    GENUS_ONLY,
    NOT_READY,
    UNTESTED,
    Readiness,
)
from woodcore.reports.work import Work
from woodcore.vocabulary import CAUSES
from woodcore.wording import counted, listed

_NAMED = 5
_REMEDIES = {
    "model": "Add specimens of the woods that it confuses",
    "label": "Have a curator settle the doubted labels",
    "artifact": "Prepare surfaces more cleanly, and mark the artifacts",
    "atypical": "Add specimens that show each wood's full range",
    "same": "Group the woods that a lens cannot tell apart",
    "poor": "Take the poor images again",
}


@dataclass(frozen=True)
class Step:
    action: str
    why: str


def next_steps(
    folder: RunFolder, woods: Sequence[Readiness], cites: Crossings, work: Work, outdated: bool
) -> Iterator[Step]:
    def worst_first(*states: str) -> str:
        own = [wood for wood in woods if wood.state in states]
        own.sort(key=lambda w: (-w.wrong, cites.standings[w.wood] == "unlisted", w.held))
        held = (w.wood + f" (has {w.held})" * bool(w.held) for w in own)
        return listed(held, _NAMED)

    if cites.escaping:
        names = listed(cites.escaping, _NAMED)
        yield Step(f"Add specimens of {names}", "A listed wood passed as a less protected one.")
    if waiting := sum(case.waits for case in work.cases):
        yield Step(f"Examine {counted(waiting, 'referred case')}", "They wait on the Cases page.")
    if work.held.unnumbered:
        yield Step(
            f"Give specimen numbers to {counted(work.held.unnumbered, 'image')}",
            "No wood can be called ready on images of unknown origin.",
        )
    if flags := work.open_flags:
        names = listed(dict.fromkeys(specimen_title(flag.specimen) for flag in flags), _NAMED)
        yield Step(f"Resolve {counted(len(flags), 'open flag')}", f"They are on {names}.")
    if names := worst_first(NOT_READY):
        yield Step(f"Add specimens of {names}", "The model fails on these in the test.")
    for cause, count in work.findings.mistakes.most_common(2):
        found = f"Reviews of {counted(count, 'mistake')} found: {CAUSES[cause].lower()}."
        yield Step(_REMEDIES[cause], found)
    if work.findings.waiting:
        unseen = counted(work.findings.waiting, "test mistake")
        yield Step(f"Review {unseen}", "An anatomist can say whether the label or the model erred.")
    if outdated:
        yield Step("Train again", "The collection has changed since this model was trained.")
    if names := worst_first(UNTESTED):
        enough = round(FEWEST_SPECIMENS / HELD_OUT_SHARE, -1)
        yield Step(
            f"Add numbered specimens of {names}",
            f"A wood needs about {enough:.0f} for {FEWEST_SPECIMENS} of them to be tested.",
        )
    if names := worst_first(GENUS_ONLY):
        yield Step(f"Add specimens of {names}", "Or accept the genus, as anatomists often must.")
    if len({row.source for row in folder.manifest}) == 1:
        yield Step(
            "Add images from the camera used in the field", "The Cameras page asks for a few."
        )
