"""Hand-lens features: their vocabulary, each specimen's checklist and each taxon's profile."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import chain

from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Connection, connect
from woodcore.curation.deciding import Draft
from woodcore.curation.records import specimen_title, summary_of
from woodcore.errors import WoodcoreError
from woodcore.files import bundled_rows
from woodcore.workspace import Workspace

STATES = ("present", "absent", "variable")
NOT_ASSESSED = "not assessed"


@dataclass(frozen=True)
class Feature:
    key: str
    group: str
    name: str
    iawa: str
    """Its number in the IAWA hardwood list, or after an S in the softwood list."""
    help: str

    @property
    def title(self) -> str:
        return f"{self.group}: {self.name[0].lower()}{self.name[1:]}"


@dataclass(frozen=True)
class ProfileLine:
    feature: Feature
    counts: Counter[str]
    """Specimens in each state."""
    edited: str | None

    @property
    def drawn(self) -> str | None:
        """What the specimens say."""
        return next(iter(self.counts), None) if len(self.counts) < 2 else "variable"

    @property
    def state(self) -> str | None:
        return self.edited or self.drawn


@cache
def features() -> dict[str, Feature]:
    return {row["key"]: Feature(**row) for row in bundled_rows("hand_lens_features.csv")}


def assess(draft: Draft, specimen: str, feature: str, state: str | None) -> None:
    draft.say("feature", specimen, _checked(feature, state), feature)
    title = specimen_title(summary_of(draft.catalog, specimen))
    draft.summary = f"{features()[feature].title} is {state or NOT_ASSESSED} in {title}."


def edit_profile(draft: Draft, taxon: str, feature: str, state: str | None) -> None:
    """Without a state, the specimens decide again."""
    draft.say("profile", taxon, _checked(feature, state), feature)
    said = state or "as its specimens say"
    draft.summary = f"{features()[feature].title} is {said} in the profile of {taxon}."


def read_profile(workspace: Workspace, taxon: str) -> list[ProfileLine]:
    with connect(workspace) as catalog:
        return profiles_in(catalog, [taxon])[taxon]


def profiles_in(catalog: Connection, taxa: Collection[str]) -> dict[str, list[ProfileLine]]:
    """Excluded specimens and those under suspicion have no say."""
    trusted = images.trusted_specimens(catalog, taxa)
    checklists = decisions.present(catalog, "feature", chain(*trusted.values()))
    edited = decisions.present(catalog, "profile", taxa)

    def line(taxon: str, key: str) -> ProfileLine:
        states = (checklists.get(specimen, {}).get(key) for specimen in trusted.get(taxon, []))
        return ProfileLine(features()[key], Counter(filter(None, states)), edited[taxon].get(key))

    return {taxon: [line(taxon, key) for key in features()] for taxon in taxa}


def _checked(feature: str, state: str | None) -> str | None:
    if feature not in features() or state not in (*STATES, None):
        raise WoodcoreError(f"'{feature}' cannot be '{state}': no such feature or state is known.")
    return state
