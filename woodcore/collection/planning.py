"""Working out what an import would do, without saving anything."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.collection.arrivals import Arrival, Skipped, examine
from woodcore.collection.layout import read_layout
from woodcore.collection.matching import match_rows
from woodcore.collection.names import Taxon, family_name, parse_taxon, tidy
from woodcore.collection.sheets import Sheet, checked_scale
from woodcore.collection.sources import Source
from woodcore.collection.specimens import accession_number, assign_specimens, refuse_cut_specimens
from woodcore.collection.spelling import suggest_spellings
from woodcore.collection.terms import term
from woodcore.errors import WoodcoreError
from woodcore.progress import Progress, in_parallel, silent
from woodcore.vocabulary import KINDS, PLANES, UNKNOWN_FAMILY
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class ImportOptions:
    """What holds for every image, unless the sheet says otherwise."""

    source: str | None = None
    plane: str = PLANES[0]
    kind: str = KINDS[0]
    um_per_px: float | None = None
    species: str | None = None
    folders: Sequence[str] = ()
    """One of FOLDER_ROLES for each level of folders. Empty, they are worked out."""
    renames: Mapping[str, str] = field(default_factory=dict)
    deal_afresh: bool = False


@dataclass(frozen=True)
class Examined:
    """A source whose files have been read. This is the slow part, and needs no options."""

    name: str
    arrivals: list[Arrival]
    skipped: list[Skipped]


@dataclass
class ImportPlan:
    arrivals: list[Arrival]
    skipped: list[Skipped]
    layouts: list[str]
    """How the folders were read, commonest first."""
    known_families: dict[str, str]
    given_families: dict[str, str] = field(default_factory=dict)
    new_images: int = 0
    spellings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def taxa(self) -> list[Row]:
        """One row for each wood, as it would be saved."""
        groups: dict[Taxon | None, list[Arrival]] = defaultdict(list)
        for arrival in self.arrivals:
            groups[arrival.taxon].append(arrival)
        families = self.known_families | self.given_families
        rows = [
            {
                "taxon": taxon and taxon.name,
                "genus": taxon and taxon.genus,
                "family": families.get(taxon.genus or taxon.name if taxon else "", UNKNOWN_FAMILY),
                "images": len({arrival.hash for arrival in group}),
                "specimens": len({arrival.specimen for arrival in group if arrival.number}),
                "written_as": listed(sorted({a.written_name for a in group if a.written_name}), 3),
            }
            for taxon, group in groups.items()
        ]
        return sorted(rows, key=lambda row: str(row["taxon"]))


def examine_source(source: Source, progress: Progress = silent) -> Examined:
    outcomes = in_parallel(examine, source.files, "Checking the files", progress)
    return Examined(
        source.name,
        [outcome for outcome in outcomes if isinstance(outcome, Arrival)],
        [outcome for outcome in outcomes if isinstance(outcome, Skipped)],
    )


def plan_import(
    workspace: Workspace,
    examined: Examined,
    sheet: Sheet | None = None,
    options: ImportOptions | None = None,
) -> ImportPlan:
    options = options or ImportOptions()
    if not examined.arrivals:
        reasons = listed((f"{skip.file}: {skip.reason}" for skip in examined.skipped), 5)
        raise WoodcoreError(
            f"{examined.name} holds no image that can be read{f' ({reasons})' if reasons else ''}. "
            "Choose a folder or zip of wood images."
        )
    with connect(workspace) as catalog:
        known, families = images.find(catalog), images.families(catalog)
    genera = families.keys() - {row["taxon"] for row in known if not row["genus"]}
    paths = [arrival.file.path for arrival in examined.arrivals]
    readings = read_layout(examined.name, paths, genera, options.folders)
    layouts = Counter(" / ".join([*reading.roles, "image"]) for reading in readings)
    plan = ImportPlan([], examined.skipped, [name for name, _ in layouts.most_common()], families)

    from_sheet = _sheet_fields(sheet, paths, plan) if sheet else {}
    for_all = {"species": options.species} if options.species else {}
    fields = [
        {"source": options.source or examined.name}
        | reading.fields
        | for_all
        | from_sheet.get(p, {})
        for p, reading in zip(paths, readings, strict=True)
    ]
    taxa = _taxa({said["species"] for said in fields if "species" in said}, genera, options.renames)
    for found, said in zip(examined.arrivals, fields, strict=True):
        arrival = _described(found, said, taxa, options)
        plan.arrivals.append(arrival)
        if arrival.taxon and "family" in said:
            _give_family(plan, arrival.taxon, family_name(said["family"]))

    shared_numbers = assign_specimens(plan.arrivals, known)
    refuse_cut_specimens(plan.arrivals, known)
    plan.new_images = len({a.hash for a in plan.arrivals} - {row["hash"] for row in known})
    plan.spellings = suggest_spellings(Counter(a.taxon for a in plan.arrivals if a.taxon), genera)
    plan.notes += _notes(plan, known, shared_numbers)
    return plan


def _sheet_fields(sheet: Sheet, paths: list[str], plan: ImportPlan) -> dict[str, dict[str, str]]:
    matches = match_rows(sheet, paths)
    for rows, problem in (
        (matches.unmatched, "matching no readable image"),
        (matches.ambiguous, "fitting several images, and so not used"),
    ):
        if rows:
            lines = listed(f"line {row.line} ({row.file})" for row in rows)
            plan.notes.append(f"The sheet has {counted(len(rows), 'row')} {problem}: {lines}.")
    if missing := [path for path in paths if path not in matches.fields]:
        plan.notes.append(
            f"The sheet says nothing of {counted(len(missing), 'image')}: {listed(missing, 3)}."
        )
    if sheet.unused_columns:
        plan.notes.append(f"Columns of the sheet not used: {listed(sheet.unused_columns)}.")
    return matches.fields


def _taxa(
    labels: set[str], genera: Container[str], renames: Mapping[str, str]
) -> dict[str, Taxon | None]:
    taxa = {label: parse_taxon(label, genera) for label in labels}
    new_names = {parse_taxon(old, genera): parse_taxon(new, genera) for old, new in renames.items()}
    for old in renames:
        if parse_taxon(old, genera) not in taxa.values():
            raise WoodcoreError(f"No wood in this import is called '{old}'. Check the spelling.")
    return {label: new_names.get(taxon, taxon) for label, taxon in taxa.items()}


def _described(
    found: Arrival, said: dict[str, str], taxa: dict[str, Taxon | None], options: ImportOptions
) -> Arrival:
    scale = said.get("um_per_px", options.um_per_px)
    return Arrival(
        found.file,
        found.hash,
        found.facts,
        source=tidy(said["source"]),
        plane=term("plane", said.get("plane", "")) or options.plane,
        kind=said.get("kind", options.kind),
        um_per_px=None if scale is None else checked_scale(scale, "The import"),
        written_name=said.get("species"),
        taxon=taxa.get(said.get("species", "")),
        collection=tidy(said.get("collection", "")) or None,
        number=accession_number(said.get("specimen", "")),
        split=None if options.deal_afresh else term("split", said.get("split", "")),
    )


def _give_family(plan: ImportPlan, taxon: Taxon, family: str) -> None:
    name = taxon.genus or taxon.name
    if (earlier := plan.given_families.setdefault(name, family)) != family:
        raise WoodcoreError(f"The sheet puts {name} in both {earlier} and {family}. Choose one.")


def _notes(plan: ImportPlan, known: Sequence[Row], shared_numbers: list[str]) -> list[str]:
    names: dict[str, set[str]] = defaultdict(set)
    for row in known:
        if row["taxon"]:
            names[row["hash"]].add(row["taxon"])
    for arrival in plan.arrivals:
        if arrival.taxon:
            names[arrival.hash].add(arrival.taxon.name)
    disputed = {a.hash: a.file.path for a in plan.arrivals if len(names[a.hash]) > 1}
    notes = []
    if repeats := len(plan.arrivals) - plan.new_images:
        notes.append(
            f"Identical to another file here or in the collection, and so kept once: "
            f"{counted(repeats, 'file')}."
        )
    if disputed:
        notes.append(
            f"Filed under two names, and left out of training until you choose one on the "
            f"Collection page: {listed(disputed.values(), 3)}."
        )
    if shared_numbers:
        notes.append(
            f"Specimen numbers that several woods share, taken as a separate specimen of each: "
            f"{listed(shared_numbers)}."
        )
    if unnamed := sum(not names[arrival.hash] for arrival in plan.arrivals):
        notes.append(f"Without a name, and so not used in training: {counted(unnamed, 'image')}.")
    if unnumbered := len({arrival.hash for arrival in plan.arrivals if not arrival.number}):
        notes.append(
            f"No specimen number was found for {counted(unnumbered, 'image')}. Without numbers, "
            "pictures of one block can be both learnt and tested, which flatters the accuracy."
        )
    return notes
