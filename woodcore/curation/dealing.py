"""Dealing every specimen to a split again."""

from woodcore.catalog import images
from woodcore.curation.deciding import Draft
from woodcore.errors import WoodcoreError
from woodcore.learning.splits import deal_splits
from woodcore.wording import counted


def deal_afresh(draft: Draft, seed: int = 0) -> None:
    """Merging sends specimens to training, which can leave none to test on."""
    named = {own["specimen"]: own["taxon"] for own in images.find(draft.catalog) if own["taxon"]}
    if not named:
        raise WoodcoreError("The collection has no named specimens to deal. Import some first.")
    for specimen, split in deal_splits(named, {}, seed).items():
        draft.say("split", specimen, split)
    draft.summary = f"Dealt {counted(len(named), 'specimen')} afresh to the splits."
