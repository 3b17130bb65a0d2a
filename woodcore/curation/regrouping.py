"""Changing which images make up a specimen: merging, splitting and numbering."""

from collections.abc import Collection, Mapping, Sequence

from woodcore.catalog import decisions, entries, images, specimens
from woodcore.catalog.connection import Row
from woodcore.collection.names import accession_of, tidy
from woodcore.collection.specimens import accession_number
from woodcore.curation.deciding import Draft, new_id
from woodcore.curation.determinations import file_under
from woodcore.curation.records import specimen_title, summary_of
from woodcore.errors import WoodcoreError
from woodcore.wording import counted


class Mover:
    """Moves images among some specimens. One decision may hold any number of moves."""

    def __init__(self, draft: Draft, among: Collection[str]) -> None:
        self._draft = draft
        self.summaries = specimens.summaries(draft.catalog, among)
        """As they will be after the moves so far."""
        self._facts = {
            kind: decisions.present(draft.catalog, kind, among)
            for kind in ("flag", "excluded", "feature")
        }

    def move(self, moving: Sequence[Row], old: str, new: str) -> None:
        draft, giver, taker = self._draft, self.summaries[old], self.summaries[new]
        for image in moving:
            file_under(draft, image, new)
        draft.say("regrouped", old, new)
        draft.say("regrouped", new, old)
        if giver["taxon"] and not taker["taxon"]:
            kind = {key: giver[key] for key in ("genus", "genus_only")}
            draft.say("determination", new, {"name": giver["taxon"]} | kind)
            taker |= {"taxon": giver["taxon"]} | kind
        # Wood that a model has learnt from must never become test wood.
        if splits := {giver["split"], taker["split"]} - {None}:
            taker["split"] = splits.pop() if len(splits) == 1 else "train"
            draft.say("split", new, taker["split"])
        self.carry_over(old, new, whole=len(moving) == giver["images"])

    def carry_over(self, old: str, new: str, *, whole: bool) -> None:
        """Flags and exclusion follow the images, or doubted wood would slip back into training."""
        for kind in ("flag", "excluded", "feature") if whole else ("flag", "excluded"):
            facts = self._facts[kind]
            for key, value in facts[old].items():
                if kind == "feature" and facts[new].get(key, value) != value:
                    value = "variable"
                if whole or kind == "excluded" or value["state"] == "open":
                    self._draft.say(kind, new, value, key)
                    facts[new][key] = value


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
    _move(draft, images.find(draft.catalog, {"specimen": specimen}), specimen, into)
    draft.summary = f"Merged {specimen_title(giver)} into {specimen_title(taker)}."
    return into


def unite(draft: Draft, groups: Sequence[Collection[str]]) -> None:
    """Make one specimen of each group of them."""
    mover = Mover(draft, {own for group in groups for own in group})
    held: dict[str, list[Row]] = {}
    for image in images.of_specimens(draft.catalog, mover.summaries):
        held.setdefault(image["specimen"], []).append(image)
    for group in groups:
        kept, *others = sorted(group)
        for other in others:
            mover.move(held[other], other, kept)


def give_number(draft: Draft, specimen: str, number: str, collection: str = "") -> str:
    if not accession_number(number):
        raise WoodcoreError("Type the specimen's number.")
    giver, taker = summary_of(draft.catalog, specimen), _new_specimen(draft, number, collection)
    _move(draft, images.find(draft.catalog, {"specimen": specimen}), specimen, taker["specimen"])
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
    _move(draft, leaving, specimen, taker["specimen"])
    draft.summary = (
        f"Split {counted(len(leaving), 'image')} off {specimen_title(giver)}, as "
        f"{taker['accession'] or 'a specimen without a number'}."
    )


def follow_new_numbers(draft: Draft, before: Mapping[str, str]) -> None:
    """After an import: what was said of a provisional specimen goes with its images."""
    now = {image["hash"]: image["specimen"] for image in images.with_hashes(draft.catalog, before)}
    moves = {(before[image], new) for image, new in now.items() if new != before[image]}
    mover = Mover(draft, {specimen for move in moves for specimen in move})
    for old, new in sorted(moves):
        mover.carry_over(old, new, whole=True)


def _new_specimen(draft: Draft, number: str, collection: str) -> Row:
    accession, owner = accession_number(number), tidy(collection) or None
    name = accession_of(owner, accession) or f"provisional-{new_id()[:16]}"
    if accession and images.has_accession(draft.catalog, name):
        raise WoodcoreError(
            f"There is already a specimen {name}. If they are one piece of wood, merge them."
        )
    if specimens.summaries(draft.catalog, [name]):  # an emptied one must not lend its past
        name = f"{name} ({new_id()[:4]})"
    entries.add_specimens(draft.catalog, [(name, owner, accession)])
    return summary_of(draft.catalog, name)


def _move(draft: Draft, moving: Sequence[Row], old: str, new: str) -> None:
    Mover(draft, [old, new]).move(moving, old, new)
