"""Changing which images make up a specimen: merging, splitting and numbering."""

from collections.abc import Collection, Mapping, Sequence

from woodcore.catalog import decisions, entries, images, specimens
from woodcore.catalog.connection import Connection, Row
from woodcore.collection.names import tidy
from woodcore.collection.specimens import accession_number
from woodcore.curation.deciding import Draft, new_id
from woodcore.curation.determinations import file_under
from woodcore.curation.records import specimen_title, summary_of
from woodcore.errors import WoodcoreError
from woodcore.wording import counted


def merge(draft: Draft, specimen: str, into: str) -> str:
    """Like `give_number`, returns the specimen that its images now belong to."""
    giver, taker = summary_of(draft.catalog, specimen), summary_of(draft.catalog, into)
    if specimen == into:
        raise WoodcoreError("Choose another specimen to merge it into.")
    if len({giver["taxon"], taker["taxon"]} - {None}) > 1:
        raise WoodcoreError(
            f"{specimen_title(giver)} is {giver['taxon']} and {specimen_title(taker)} is "
            f"{taker['taxon']}. One piece of wood has one name: re-determine the wrong one first."
        )
    _move(draft, images.find(draft.catalog, {"specimen": specimen}), giver, taker, whole=True)
    draft.summary = f"Merged {specimen_title(giver)} into {specimen_title(taker)}."
    return into


def give_number(draft: Draft, specimen: str, number: str, collection: str = "") -> str:
    if not accession_number(number):
        raise WoodcoreError("Type the specimen's number.")
    giver, taker = summary_of(draft.catalog, specimen), _new_specimen(draft, number, collection)
    _move(draft, images.find(draft.catalog, {"specimen": specimen}), giver, taker, whole=True)
    draft.summary = f"Gave {specimen_title(giver)} the number {taker['accession']}."
    return taker["specimen"]


def split_off(
    draft: Draft, specimen: str, hashes: Collection[str], number: str = "", collection: str = ""
) -> None:
    """Without a number, the images become a provisional specimen."""
    own, giver = (
        images.find(draft.catalog, {"specimen": specimen}),
        summary_of(draft.catalog, specimen),
    )
    leaving = [image for image in own if image["hash"] in hashes]
    if not 0 < len(leaving) < len(own):
        raise WoodcoreError("Choose some of the specimen's images to split off, but not all.")
    taker = _new_specimen(draft, number, collection)
    _move(draft, leaving, giver, taker, whole=False)
    draft.summary = (
        f"Split {counted(len(leaving), 'image')} off {specimen_title(giver)}, as "
        f"{taker['accession'] or 'a specimen without a number'}."
    )


def follow_new_numbers(catalog: Connection, before: Mapping[str, str]) -> None:
    """After an import: what was said of a provisional specimen goes with its images."""
    for image in images.with_hashes(catalog, before):
        if (old := before[image["hash"]]) != image["specimen"]:
            draft = Draft(catalog, summary=f"An import gave {image['file']} its number.")
            _carry_over(draft, old, image["specimen"], whole=True)
            draft.record()


def _new_specimen(draft: Draft, number: str, collection: str) -> Row:
    accession, owner = accession_number(number), tidy(collection) or None
    name = (
        " ".join(filter(None, (owner, accession))) if accession else f"provisional-{new_id()[:16]}"
    )
    if accession and images.has_accession(draft.catalog, name):
        raise WoodcoreError(
            f"There is already a specimen {name}. If they are one piece of wood, merge them."
        )
    if specimens.summaries(draft.catalog, [name]):  # an emptied one must not lend its past
        name = f"{name} ({new_id()[:4]})"
    entries.add_specimen(draft.catalog, name, owner, accession)
    return summary_of(draft.catalog, name)


def _move(draft: Draft, moving: Sequence[Row], giver: Row, taker: Row, *, whole: bool) -> None:
    old, new = giver["specimen"], taker["specimen"]
    for image in moving:
        file_under(draft, image, new)
    draft.say("regrouped", old, new)
    draft.say("regrouped", new, old)
    if giver["taxon"] and not taker["taxon"]:
        taxon = {"name": giver["taxon"], "genus": giver["genus"], "genus_only": giver["genus_only"]}
        draft.say("determination", new, taxon)
    # Wood that a model has learnt from must never become test wood.
    if splits := {giver["split"], taker["split"]} - {None}:
        draft.say("split", new, splits.pop() if len(splits) == 1 else "train")
    _carry_over(draft, old, new, whole=whole)


def _carry_over(draft: Draft, old: str, new: str, *, whole: bool) -> None:
    """Flags and exclusion follow the images, or doubted wood would slip back into training."""
    for kind in ("flag", "excluded", "feature") if whole else ("flag", "excluded"):
        facts = decisions.present(draft.catalog, kind, [old, new])
        for key, value in facts[old].items():
            if kind == "feature" and facts[new].get(key, value) != value:
                value = "variable"
            if whole or kind == "excluded" or value["state"] == "open":
                draft.say(kind, new, value, key)
