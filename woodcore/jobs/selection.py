"""Which images of the collection a run uses, under which names, and why the rest are left out."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from woodcore.catalog.connection import Row
from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.jobs.fields import fields_of_view
from woodcore.jobs.grouping import Lineage, grouped
from woodcore.jobs.options import TrainOptions
from woodcore.learning.framing import kept_part
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.recipes import find_recipe
from woodcore.learning.splits import EXAMPLES, deal_splits, spare_for_validation
from woodcore.vocabulary import ARTIFACTS, RANKS, RUN_FILTERS, UNKNOWN_FAMILY
from woodcore.wording import counted

COLUMNS = (
    *("file", "hash", "stored", "specimen", "provisional", "source", "split", "kind", "plane"),
    *("taxon", "genus", "genus_only", "family", "disputed", "excluded", "flagged", "mark"),
    *("width", "height", "um_per_px"),
)
"""All that is needed of an image."""


@dataclass(frozen=True)
class Selection:
    manifest: list[ManifestRow]
    classes: list[dict[str, str]]
    test_split: str
    left_out: dict[str, int]
    kind: str
    plane: str
    newly_dealt: dict[str, str]
    fields_of_view: list[list[float]]

    def sentence(self) -> str:
        uses = Counter(row.use for row in self.manifest)
        checked = f"be checked on {uses['validate']:,} as it goes, " if uses["validate"] else ""
        return (
            f"It will learn {counted(len(self.classes), 'wood')} from "
            f"{counted(uses['learn'], 'image')}, {checked}and be tested on {uses['test']:,} others."
        )


def select(
    collection: Sequence[Row], options: TrainOptions, regions: Mapping[str, Mapping[str, Row]]
) -> Selection:
    """`regions` has what is drawn on each image."""
    if not collection:
        raise WoodcoreError("The collection is empty. Import some labelled images first.")
    images, left_out = list(collection), {}

    def leave_out(reason: str, unwanted: Callable[[Row], bool]) -> None:
        kept = [image for image in images if not unwanted(image)]
        if len(kept) < len(images):
            left_out[reason] = len(images) - len(kept)
        images[:] = kept

    wanted = _wanted_values(collection, options)
    marks = wanted.pop("mark", None)
    if wanted:
        leave_out(
            "outside the chosen filter",
            lambda image: any(image[name] not in values for name, values in wanted.items()),
        )
    leave_out("without a name", lambda image: not image["taxon"])
    leave_out("filed under two names", lambda image: image["disputed"])
    leave_out("of excluded specimens", lambda image: image["excluded"])
    leave_out("of specimens flagged as perhaps misidentified", lambda image: image["flagged"])
    leave_out("marked to be excluded", lambda image: image["mark"] == "exclude")
    kind, plane = _commonest_view(images, options)
    leave_out(f"not {kind} {plane}", lambda image: (image["kind"], image["plane"]) != (kind, plane))

    settled = {image["specimen"]: image["split"] for image in images if image["split"]}
    taxa = {image["specimen"]: image["taxon"] for image in images}
    dealt = deal_splits(taxa, settled, options.seed, _examples(images))
    splits = settled | dealt
    # Many published sets have only train and val folders.
    used = set(splits.values())
    test_split = "validation" if used == {"train", "validation"} else "test"
    if marks:  # a test on the best images alone would flatter the model
        leave_out(
            "without one of the chosen marks",
            lambda image: image["mark"] not in marks and splits[image["specimen"]] != test_split,
        )
    one_of_each = {image["taxon"]: image for image in images}
    plain = {taxon: _lineage(image) for taxon, image in one_of_each.items()}
    lineages = dict(
        zip(plain, grouped([*plain.values()], options.groups, options.rank), strict=True)
    )
    if options.rank == "species" and not options.keep_genus_only:
        with_species = {image["genus"] for image in images if not image["genus_only"]}
        leave_out(
            "known only to genus, beside named species of that genus",
            lambda image: (
                image["genus_only"]
                and image["genus"] in with_species
                and lineages[image["taxon"]]["species"] == image["taxon"]  # not in a group
                and splits[image["specimen"]] != test_split
            ),
        )
    manifest = [
        _row(image, lineages[image["taxon"]], options.rank, splits[image["specimen"]], test_split)
        for image in images
    ]
    if find_recipe(options.recipe).fine_tunes:
        # Test images are taken as they come, as a new picture would be.
        manifest = [
            row
            if row.use == "test"
            else row._replace(artifacts=_artifacts(image, regions.get(row.hash, {})))
            for row, image in zip(manifest, images, strict=True)
        ]
        manifest = _with_validation(manifest, options.seed)
    classes = _classes([row for row in manifest if row.use != "test"], options.rank)
    if len(classes) < 2:
        reasons = "".join(
            f" Left out, {why}: {counted(n, 'image')}." for why, n in left_out.items()
        )
        raise WoodcoreError(
            f"A model needs training images of at least two woods that differ in {options.rank}, "
            f"and there {'is one' if classes else 'are none'}.{reasons} Import more named images."
        )
    learnt = [image for image in images if splits[image["specimen"]] != test_split]
    fields = fields_of_view(learnt)
    return Selection(manifest, classes, test_split, left_out, kind, plane, dealt, fields)


def _examples(images: Sequence[Row]) -> set[str]:
    """The first few specimens of a wood from a new source. A new camera can spare none of them."""
    dealt_from = {image["source"] for image in images if image["split"]}
    new = defaultdict[tuple[str, str], dict[str, None]](dict)
    for image in images if dealt_from else ():
        if image["source"] not in dealt_from:
            new[image["taxon"], image["source"]][image["specimen"]] = None
    return {specimen for own in new.values() for specimen in list(own)[:EXAMPLES]}


def _commonest_view(images: Sequence[Row], options: TrainOptions) -> tuple[str, str]:
    views = Counter(
        (image["kind"], image["plane"])
        for image in images
        if options.kind in (None, image["kind"]) and options.plane in (None, image["plane"])
    )
    if not views:
        wanted = " ".join(filter(None, ("named", options.kind, options.plane)))
        raise WoodcoreError(
            f"The collection has no {wanted} images that can be used. Import them in folders "
            "named after the woods, or with a sheet of file and species."
        )
    return views.most_common(1)[0][0]


def _wanted_values(collection: Sequence[Row], options: TrainOptions) -> dict[str, set[str]]:
    wanted = {name: set(map(tidy, values)) for name, values in options.filters.items() if values}
    for name, values in wanted.items():
        if name not in RUN_FILTERS:
            raise WoodcoreError(f"A run can be filtered by {', '.join(RUN_FILTERS)}, not {name}.")
        if unknown := sorted(values - {image[name] for image in collection}):
            raise WoodcoreError(f"No image has the {name} '{unknown[0]}'. Check the spelling.")
    return wanted


def _lineage(image: Row) -> Lineage:
    # A common name, or a genus of unknown family, stands alone: pooling would flatter the figures.
    genus = image["genus"] or image["taxon"]
    family = f"{UNKNOWN_FAMILY} ({genus})" if image["family"] == UNKNOWN_FAMILY else image["family"]
    return {"species": image["taxon"], "genus": genus, "family": family}


def _row(image: Row, names: Lineage, rank: str, split: str, test_split: str) -> ManifestRow:
    return ManifestRow(
        file=image["file"],
        hash=image["hash"],
        specimen=image["specimen"],
        label=names[rank],
        split=split,
        use="test" if split == test_split else "learn",
        taxon=image["taxon"],
        species=names["species"],
        genus=names["genus"],
        family=names["family"],
        source=image["source"],
        stored=image["stored"],
        provisional=image["provisional"],
    )


def _artifacts(image: Row, regions: Mapping[str, Row]) -> str:
    kept, bounds = kept_part(image["width"], image["height"]), []
    for region in regions.values():
        if region["label"] in ARTIFACTS:
            across = [(x - kept.left) / kept.width for x, _ in region["points"]]
            down = [(y - kept.top) / kept.height for _, y in region["points"]]
            bounds.append([min(down), min(across), max(down), max(across)])
    return json.dumps(bounds) if bounds else ""


def _with_validation(manifest: Sequence[ManifestRow], seed: int) -> list[ManifestRow]:
    """Set images aside to stop on: the validation split, or else some of the training split.

    A wood with no training images is learnt from its validation images.
    """
    untested = [row for row in manifest if row.use != "test"]
    trained = {row.label for row in untested if row.split == "train"}
    aside = {row.hash for row in untested if row.split == "validation" and row.label in trained}
    if not aside:
        specimens = spare_for_validation({row.specimen: row.label for row in untested}, seed)
        aside = {row.hash for row in untested if row.specimen in specimens}
    aside = aside or spare_for_validation({row.hash: row.label for row in untested}, seed)
    return [row._replace(use="validate") if row.hash in aside else row for row in manifest]


def _classes(rows: Sequence[ManifestRow], rank: str) -> list[dict[str, str]]:
    """In taxonomic order."""
    downwards = RANKS[RANKS.index(rank) :][::-1]
    one_of_each = {row.label: row for row in rows}
    lineages = ([row.name_at(name) for name in downwards] for row in one_of_each.values())
    return [dict(zip(downwards, lineage, strict=True)) for lineage in sorted(lineages)]
