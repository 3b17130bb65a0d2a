"""A later sheet's changes to images that are already in the collection."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from woodcore.catalog import decisions, entries, images, imports, specimens
from woodcore.catalog.connection import Row, connect
from woodcore.catalog.decisions import Fact
from woodcore.collection.headings import HASH_COLUMN
from woodcore.collection.matching import Subject, match_rows
from woodcore.collection.names import (
    Taxon,
    accepted_form,
    accession_of,
    family_name,
    parse_taxon,
    tidy,
)
from woodcore.collection.notes import sheet_notes
from woodcore.collection.sheets import Sheet
from woodcore.collection.specimens import accession_number
from woodcore.curation.deciding import Draft, new_id
from woodcore.curation.determinations import file_under
from woodcore.curation.records import specimen_title
from woodcore.curation.regrouping import Mover
from woodcore.curation.taxa import synonyms
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import UNKNOWN_FAMILY
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace


class Change(NamedTuple):
    of: str
    """A file, a specimen or a genus."""
    what: str
    before: str | None
    after: str


@dataclass
class Update:
    name: str
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    slips: dict[str, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    new_specimens: list[tuple[str, str | None, str | None]] = field(default_factory=list)

    def apply(self, draft: Draft) -> None:
        """As one decision, so that it can be undone as a whole."""
        entries.add_specimens(draft.catalog, self.new_specimens)
        for fact in self.facts:
            draft.say(*fact)
        draft.summary = f"Made {counted(len(self.changes), 'change')} from {self.name}."


@dataclass
class _Wish:
    """What the sheet says of one image."""

    image: Row
    said: dict[str, str]
    fields: dict[str, str]
    taxon: Taxon | None = None


def plan_update(
    workspace: Workspace, sheet: Sheet, accepted: Mapping[str, str] | None = None
) -> Update:
    """Nothing is saved. An empty cell leaves a record as it is."""
    with connect(workspace) as catalog:
        collection = images.find(catalog)
    if not collection:
        raise WoodcoreError("The collection is empty. Import the images together with the sheet.")
    update = Update(sheet.name)
    wishes = _wishes(update, collection, sheet, accepted)
    with connect(workspace) as catalog:
        draft = Draft(catalog)
        _read_names(update, draft, wishes)
        _families(update, draft, wishes)
        _properties(update, draft, wishes)
        _Specimens(update, draft, collection).follow(wishes)
    update.facts = draft.facts
    return update


def _wishes(
    update: Update, collection: Sequence[Row], sheet: Sheet, accepted: Mapping[str, str] | None
) -> list[_Wish]:
    by_hash = HASH_COLUMN in sheet.headings
    if by_hash:
        roles = {own: "ignored" if role == "file" else role for own, role in sheet.roles.items()}
        sheet = replace(sheet, roles=roles | {HASH_COLUMN: "file"})
    files = defaultdict(list)
    for image in collection:  # the pages of one file answer to one row
        paged = image["page"] and not by_hash
        files[(image["file"], image["specimen"]) if paged else image["hash"]].append(image)
    pages = list(files.values())
    subjects = [
        Subject(own["hash" if by_hash else "file"], own["owner"], own["number"])
        for own, *_ in pages
    ]
    matches = match_rows(sheet, subjects, accepted)
    update.notes, update.slips = list(sheet_notes(sheet, matches)), matches.slips
    return [
        _Wish(image, said, matches.fields[place])
        for place, said in sorted(matches.said.items())
        for image in pages[place]
    ]


def _read_names(update: Update, draft: Draft, wishes: Sequence[_Wish]) -> None:
    genera, accepted = images.genera(draft.catalog), synonyms(draft.catalog)
    labels = {wish.said.get("species", "") for wish in wishes}
    taxa = {own: accepted_form(parse_taxon(own, genera), accepted, genera) for own in labels}
    outdated = set()
    for wish in wishes:
        image, label = wish.image, wish.said.get("species", "")
        wish.taxon = taxa[label]
        if image["taxon"] and label in (image["taxon"], image["written_name"]):
            if wish.taxon and image["taxon"] not in (label, wish.taxon.name):
                outdated.add(f"{label} (now {image['taxon']})")
            wish.taxon = Taxon.of(image)
    if outdated:
        update.notes.append(
            f"Names that were corrected since, and stay corrected: {listed(sorted(outdated))}."
        )


def _families(update: Update, draft: Draft, wishes: Sequence[_Wish]) -> None:
    known, given = images.families(draft.catalog), defaultdict(set)
    for wish in wishes:
        own = wish.image["genus"] or wish.image["taxon"]
        name = (wish.taxon.genus or wish.taxon.name) if wish.taxon else own
        # A row with a new genus may still carry the family of the old one.
        left_over = name != own and wish.said.get("family") == wish.image["family"]
        if name and "family" in wish.said and not (left_over and name in known):
            given[name].add(family_name(wish.said["family"]))
    for name, families in given.items():
        if (family := _only(families, name, "families")) != known.get(name, UNKNOWN_FAMILY):
            draft.say("family", name, family)
            update.changes.append(Change(name, "family", known.get(name), family))


def _properties(update: Update, draft: Draft, wishes: Sequence[_Wish]) -> None:
    hashes = [wish.image["hash"] for wish in wishes]
    shown = imports.fields_of(draft.catalog, hashes)
    own = decisions.present(draft.catalog, "fields", hashes)
    for wish in wishes:
        image, key = wish.image, wish.image["hash"]
        for name in ("source", "plane", "kind", "um_per_px"):
            text = tidy(wish.said.get(name, ""))
            if text and (value := float(text) if name == "um_per_px" else text) != image[name]:
                draft.say("property", key, value, name)
                before = image[name] and str(image[name])
                update.changes.append(Change(image["file"], name, before, text))
        changes = [
            Change(image["file"], name, shown[key].get(name), text)
            for name, text in wish.fields.items()
            if text != shown[key].get(name)
        ]
        if changes:
            draft.say("fields", key, own[key].get("", {}) | wish.fields)
            update.changes += changes


class _Specimens:
    """Names and splits belong to specimens, so the rows of one specimen must agree."""

    def __init__(self, update: Update, draft: Draft, collection: Sequence[Row]) -> None:
        self._update, self._draft = update, draft
        self._images: dict[str, list[Row]] = defaultdict(list)
        self._numbered: dict[str, set[str]] = defaultdict(set)
        for image in collection:
            self._images[image["specimen"]].append(image)
            self._numbered[image["accession"]].add(image["specimen"])
        self._taken = specimens.every_name(draft.catalog)
        self._mover = Mover(draft, list(self._images))
        self._about = self._mover.summaries

    def follow(self, wishes: Sequence[_Wish]) -> None:
        splits_before = {name: own["split"] for name, own in self._about.items()}
        staying, leaving = defaultdict(list), defaultdict(list)
        for wish in wishes:
            if accession := _new_number(wish):
                leaving[wish.image["specimen"], *accession, wish.taxon].append(wish)
            else:
                staying[wish.image["specimen"]].append(wish)
        for specimen, own in staying.items():
            self._rename(specimen, own)
        for (old, owner, number, taxon), own in leaving.items():
            new = self._target(owner, number, taxon or self._taxon_of(old))
            self._mover.move([wish.image for wish in own], old, new)
            staying[new] += own
            for image in (wish.image for wish in own):
                self._change(image["file"], "specimen", image["accession"], self._title(new))
                self._change(image["file"], "species", image["taxon"], self._about[new]["taxon"])
        for specimen, own in staying.items():
            before = {splits_before.get(specimen), *(wish.image["split"] for wish in own)}
            self._split(specimen, own, before)

    def _rename(self, specimen: str, wishes: Sequence[_Wish]) -> None:
        taxa = {wish.taxon.name: wish.taxon for wish in wishes if wish.taxon}
        name = _only(set(taxa), self._title(specimen), "names") if taxa else None
        if name and name != self._about[specimen]["taxon"]:
            self._change(self._title(specimen), "species", self._about[specimen]["taxon"], name)
            self._determine(specimen, taxa[name])
            for image in self._images[specimen]:
                file_under(self._draft, image, specimen)

    def _target(self, owner: str | None, number: str, taxon: Taxon | None) -> str:
        """As in an import, a number that several woods share makes one specimen for each."""
        accession = accession_of(owner, number)
        rivals = sorted(self._numbered[accession])
        fitting = [own for own in rivals if not taxon or self._taxon_of(own) in (None, taxon)]
        if len(fitting) > 1 and not taxon:
            raise WoodcoreError(f"Several woods have a specimen {accession}. Add a species column.")
        if not fitting:
            name = f"{accession} ({taxon.name})" if rivals and taxon else accession
            name = f"{name} ({new_id()[:4]})" if name in self._taken else name
            self._update.new_specimens.append((name, owner, number))
            self._about[name] = {"accession": accession, "taxon": None, "split": None}
            self._numbered[accession].add(name)
            self._taken.add(name)
            fitting = [name]
        if taxon and not self._about[fitting[0]]["taxon"]:
            self._determine(fitting[0], taxon)
        return fitting[0]

    def _split(self, specimen: str, wishes: Sequence[_Wish], before: set[str | None]) -> None:
        split = self._about[specimen]["split"]
        given = {wish.said["split"] for wish in wishes if "split" in wish.said}
        if given and (wanted := _only(given, self._title(specimen), "splits")) != split:
            self._draft.say("split", specimen, split := wanted)
        earlier = " and ".join(sorted(filter(None, before))) or None
        self._change(self._title(specimen), "split", earlier, split)

    def _determine(self, specimen: str, taxon: Taxon) -> None:
        self._draft.say("determination", specimen, vars(taxon))
        kind = {"genus": taxon.genus, "genus_only": taxon.genus_only}
        self._about[specimen] |= {"taxon": taxon.name} | kind

    def _taxon_of(self, specimen: str) -> Taxon | None:
        return Taxon.of(self._about[specimen])

    def _title(self, specimen: str) -> str:
        return specimen_title(self._about[specimen])

    def _change(self, of: str, what: str, before: str | None, after: str | None) -> None:
        if after and after != before:
            self._update.changes.append(Change(of, what, before, after))


def _new_number(wish: _Wish) -> tuple[str | None, str] | None:
    """The collection and number, if the sheet changes either."""
    image = wish.image
    number = accession_number(wish.said.get("specimen", "")) or image["number"]
    owner = tidy(wish.said.get("collection", "")) or image["owner"]
    # A sheet may write the collection's code and the number in one cell.
    same = owner == image["owner"] and number in (image["number"], image["accession"])
    return (owner, number) if number and not same else None


def _only(values: set[str], of: str, what: str) -> str:
    if len(values) > 1:
        raise WoodcoreError(
            f"The sheet gives {of} several {what}: {listed(sorted(values))}. Make its rows agree."
        )
    return next(iter(values))
