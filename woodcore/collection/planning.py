"""Working out what an import would do, without saving anything."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.catalog.decisions import Fact
from woodcore.collection.arrivals import Arrival, Skipped
from woodcore.collection.examining import Examined
from woodcore.collection.file_names import NamePattern
from woodcore.collection.layout import read_layout
from woodcore.collection.matching import Subject, match_rows
from woodcore.collection.names import (
    Taxon,
    accepted_form,
    family_name,
    is_family,
    parse_taxon,
    tidy,
)
from woodcore.collection.notes import arrival_notes, sheet_notes
from woodcore.collection.sheets import Sheet, checked_scale
from woodcore.collection.specimens import accession_number, assign_specimens, refuse_cut_specimens
from woodcore.collection.spelling import suggest_spellings
from woodcore.collection.terms import term
from woodcore.curation.taxa import synonyms
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import FOLDER_ROLES, KINDS, PLANES, SPLITS, UNKNOWN_FAMILY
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
    pattern: NamePattern | None = None
    matches: Mapping[str, str] = field(default_factory=dict)
    """The file that a person says a sheet's misspelt cell means."""

    def __post_init__(self) -> None:
        checks: list[tuple[str, str, Sequence[str]]]
        checks = [("plane", self.plane, PLANES), ("kind", self.kind, KINDS)]
        checks += [("level of folders", role, FOLDER_ROLES) for role in self.folders]
        for what, given, known in checks:
            if given not in known:
                raise WoodcoreError(f"A {what} is one of {', '.join(known)}, not '{given}'.")


@dataclass
class ImportPlan:
    name: str
    arrivals: list[Arrival]
    skipped: list[Skipped]
    layouts: list[str]
    """How the folders were read, commonest first."""
    known_families: dict[str, str]
    given_families: dict[str, str] = field(default_factory=dict)
    redetermined: dict[str, Taxon] = field(default_factory=dict)
    deal_afresh: bool = False
    synthetic: bool = False
    new_images: int = 0
    spellings: dict[str, str] = field(default_factory=dict)
    slips: dict[str, str] = field(default_factory=dict)
    """Cells of the sheet that may be misspellings of a file's name."""
    columns: dict[str, str] = field(default_factory=dict)
    """The role of each of the sheet's columns."""
    restored: list[Fact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        woods = len({arrival.taxon for arrival in self.arrivals if arrival.taxon})
        given = Counter(arrival.split for arrival in self.arrivals)
        splits = ", ".join(f"{given[split]:,} {split}" for split in SPLITS if given[split])
        fields = [heading for heading, role in self.columns.items() if role == "field"]
        return (
            f"{counted(self.new_images, 'new image')} of {counted(woods, 'wood')}. "
            + f"The paths were read as {'; '.join(self.layouts)}. " * (self.layouts != ["image"])
            + (f"Files with a given split: {splits}." if splits else "No splits were given.")
            + f" Columns kept as fields: {listed(fields, 4)}." * bool(fields)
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
    skipped = [own for own in examined.skipped if not (sheet and own.file == sheet.name)]
    plan, export = ImportPlan(examined.name, [], skipped, [], families), examined.export
    sheet = sheet or (export.sheet if export else None)
    described = _descriptions(plan, examined, sheet, options, genera)
    labels = {said.get("species", "") for said, _ in described}
    written = {label: parse_taxon(label, genera) for label in labels}
    written |= export.taxa() if export else {}
    taxa = {label: accepted_form(taxon, accepted, genera) for label, taxon in written.items()}
    for found, (said, fields) in zip(examined.arrivals, described, strict=True):
        plan.arrivals.append(_described(found, said, fields, taxa, options))
    _keep_corrected_names(plan.arrivals, known)
    _rename(plan, known, options.renames, genera)
    for arrival, (said, _) in zip(plan.arrivals, described, strict=True):
        if arrival.taxon:
            _give_family(plan, arrival.taxon, said.get("family"))

    shared_numbers = assign_specimens(plan.arrivals, known)
    if export:
        plan.restored = export.restore(plan.arrivals, known)
    if export and export.synthetic:
        plan.synthetic = True
        plan.notes.append(
            "These are the demo's drawings. They go only into a new workspace, which then takes "
            "no real images."
        )
    plan.deal_afresh = options.deal_afresh
    if not options.deal_afresh:
        refuse_cut_specimens(plan.arrivals, known)
    plan.new_images = len({a.hash for a in plan.arrivals} - {row["hash"] for row in known})
    plan.spellings = suggest_spellings(Counter(a.taxon for a in plan.arrivals if a.taxon), genera)
    plan.notes += arrival_notes(plan.arrivals, known, shared_numbers)
    return plan


def _descriptions(
    plan: ImportPlan,
    examined: Examined,
    sheet: Sheet | None,
    options: ImportOptions,
    genera: Container[str],
) -> list[tuple[dict[str, str], dict[str, str]]]:
    """For each arrival, what its path, the options and the sheet say, and the sheet's fields."""
    files = {arrival.file: None for arrival in examined.arrivals}  # pages share theirs
    paths = [file.path for file in files]
    readings = read_layout(examined.name, paths, genera, options.folders, options.pattern)
    plan.layouts = [name for name, _ in Counter(own.layout for own in readings).most_common()]
    if options.pattern and (others := [path for path in paths if not options.pattern.read(path)]):
        plan.notes.append(
            f"Not named as the example is: {counted(len(others), 'file')} ({listed(others, 3)})."
        )
    for_all = {name: own for name in ("source", "species") if (own := getattr(options, name))}
    # An export's folders are named for file systems. Its sheet has the names.
    from_paths = [{} if examined.export and sheet else reading.fields for reading in readings]
    said = [{"source": examined.name} | own | for_all for own in from_paths]
    fields: dict[int, dict[str, str]] = {}
    if sheet:
        subjects = [
            Subject(path, own.get("collection"), accession_number(own.get("specimen", "")))
            for path, own in zip(paths, said, strict=True)
        ]
        matches = match_rows(sheet, subjects, options.matches)
        for place, own in matches.said.items():
            if "specimen" in own and own["specimen"] == subjects[place].accession:
                del own["specimen"]  # the collection's code is not to be written twice
            said[place] |= own
        fields, plan.slips, plan.columns = matches.fields, matches.slips, sheet.roles
        plan.notes += sheet_notes(sheet, matches)
        if missing := [path for place, path in enumerate(paths) if place not in matches.said]:
            plan.notes.append(
                f"The sheet says nothing of {counted(len(missing), 'image')}: {listed(missing, 3)}."
            )
    places = {file: place for place, file in enumerate(files)}
    every = (places[arrival.file] for arrival in examined.arrivals)
    return [(said[place], fields.get(place, {})) for place in every]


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
            arrival.taxon = Taxon.of(row)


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
    found: Arrival,
    said: dict[str, str],
    fields: dict[str, str],
    taxa: dict[str, Taxon | None],
    options: ImportOptions,
) -> Arrival:
    scale = said.get("um_per_px", options.um_per_px)
    return replace(
        found,
        fields=fields,
        source=tidy(said["source"]),
        plane=term("plane", said.get("plane", "")) or options.plane,
        kind=said.get("kind", options.kind),
        um_per_px=found.um_per_px if scale is None else checked_scale(scale, "The import"),
        written_name=said.get("species"),
        taxon=taxa.get(said.get("species", "")),
        collection=tidy(said.get("collection", "")) or None,
        number=accession_number(said.get("specimen", "")),
        split=None if options.deal_afresh else term("split", said.get("split", "")),
    )


def _give_family(plan: ImportPlan, taxon: Taxon, written: str | None) -> None:
    name = taxon.genus or taxon.name
    if not written and not is_family(name.split()[0]):  # as in 'Vochysiaceae sp.'
        return
    family = family_name(written or name)
    if (earlier := plan.given_families.setdefault(name, family)) != family:
        raise WoodcoreError(f"The sheet puts {name} in both {earlier} and {family}. Choose one.")
