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
from woodcore.collection.notes import arrival_notes, sheet_notes
from woodcore.collection.sheets import Sheet, checked_scale
from woodcore.collection.sources import Source
from woodcore.collection.specimens import accession_number, assign_specimens, refuse_cut_specimens
from woodcore.collection.spelling import suggest_spellings
from woodcore.collection.terms import term
from woodcore.curation.taxa import synonyms
from woodcore.errors import WoodcoreError
from woodcore.progress import Progress, in_parallel, silent
from woodcore.vocabulary import KINDS, PLANES, SPLITS, UNKNOWN_FAMILY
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
    redetermined: dict[str, Taxon] = field(default_factory=dict)
    deal_afresh: bool = False
    new_images: int = 0
    spellings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        woods = len({arrival.taxon for arrival in self.arrivals if arrival.taxon})
        given = Counter(arrival.split for arrival in self.arrivals)
        splits = ", ".join(f"{given[split]:,} {split}" for split in SPLITS if given[split])
        return (
            f"{counted(self.new_images, 'new image')} of {counted(woods, 'wood')}. "
            f"The folders were read as {'; '.join(self.layouts)}. "
            + (f"Files with a given split: {splits}." if splits else "No splits were given.")
        )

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
        genera, accepted = images.genera(catalog), synonyms(catalog)
    paths = [arrival.file.path for arrival in examined.arrivals]
    readings = read_layout(examined.name, paths, genera, options.folders)
    layouts = Counter(" / ".join([*reading.roles, "image"]) for reading in readings)
    plan = ImportPlan([], examined.skipped, [name for name, _ in layouts.most_common()], families)

    from_sheet = {}
    if sheet:
        matches = match_rows(sheet, paths)
        from_sheet = matches.fields
        plan.notes += sheet_notes(sheet, matches, paths)
    for_all = {"species": options.species} if options.species else {}
    fields = [
        {"source": options.source or examined.name}
        | reading.fields
        | for_all
        | from_sheet.get(p, {})
        for p, reading in zip(paths, readings, strict=True)
    ]
    taxa = {label: parse_taxon(label, genera) for label in {f.get("species", "") for f in fields}}
    for label, taxon in taxa.items():
        if taxon and taxon.name in accepted:
            taxa[label] = parse_taxon(accepted[taxon.name], genera)
    for found, said in zip(examined.arrivals, fields, strict=True):
        plan.arrivals.append(_described(found, said, taxa, options))
    _keep_corrected_names(plan.arrivals, known)
    _rename(plan, known, options.renames, genera)
    for arrival, said in zip(plan.arrivals, fields, strict=True):
        if arrival.taxon and "family" in said:
            _give_family(plan, arrival.taxon, family_name(said["family"]))

    shared_numbers = assign_specimens(plan.arrivals, known)
    plan.deal_afresh = options.deal_afresh
    if not options.deal_afresh:
        refuse_cut_specimens(plan.arrivals, known)
    plan.new_images = len({a.hash for a in plan.arrivals} - {row["hash"] for row in known})
    plan.spellings = suggest_spellings(Counter(a.taxon for a in plan.arrivals if a.taxon), genera)
    plan.notes += arrival_notes(plan.arrivals, known, shared_numbers)
    return plan


def _keep_corrected_names(arrivals: Sequence[Arrival], known: Sequence[Row]) -> None:
    """An image or specimen that comes again under its old label keeps the name that it has now."""
    present = {
        (key, row["written_name"]): row
        for row in known
        for key in (row["hash"], row["accession"])
        if key and row["taxon"]
    }
    for arrival in arrivals:
        keys = ((key, arrival.written_name) for key in (arrival.hash, arrival.accession))
        if row := next(filter(None, map(present.get, keys)), None):
            arrival.taxon = Taxon(row["taxon"], row["genus"], row["genus_only"])


def _rename(
    plan: ImportPlan, known: Sequence[Row], renames: Mapping[str, str], genera: Container[str]
) -> None:
    """Rename woods in this import, and the specimens that its images already belong to."""
    present = {row["hash"]: row for row in known}
    for old_label, new_label in renames.items():
        old, new = parse_taxon(old_label, genera), parse_taxon(new_label, genera)
        if old is None or new is None or not {old, new} & {a.taxon for a in plan.arrivals}:
            raise WoodcoreError(
                f"This import has no '{old_label}' to rename as '{new_label}'. Check the spelling."
            )
        for arrival in plan.arrivals:
            if arrival.taxon == old:
                arrival.taxon = new
                if (row := present.get(arrival.hash)) and row["taxon"] == old.name:
                    plan.redetermined[row["specimen"]] = new
    for row in known:
        if new := plan.redetermined.get(row["specimen"]):
            row["taxon"] = new.name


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
