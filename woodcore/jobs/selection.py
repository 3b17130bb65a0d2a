"""Which images of the collection a run uses, under which names, and why the rest are left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from woodcore.catalog.connection import Row
from woodcore.errors import WoodcoreError
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.recipes import QUICK
from woodcore.learning.splits import deal_splits
from woodcore.vocabulary import RANKS, UNKNOWN_FAMILY
from woodcore.wording import counted


@dataclass(frozen=True)
class TrainOptions:
    recipe: str = QUICK.name
    rank: str = RANKS[0]
    seed: int = 0
    kind: str | None = None
    """Like `plane`, the commonest in the collection unless given."""
    plane: str | None = None
    keep_genus_only: bool = False
    """Make 'Khaya sp.' a class even beside named species of Khaya."""


@dataclass(frozen=True)
class Selection:
    manifest: list[ManifestRow]
    classes: list[dict[str, str]]
    test_split: str
    left_out: dict[str, int]
    kind: str
    plane: str
    newly_dealt: dict[str, str]


def select(collection: Sequence[Row], options: TrainOptions) -> Selection:
    if not collection:
        raise WoodcoreError("The collection is empty. Import some labelled images first.")
    images, left_out = list(collection), {}

    def leave_out(reason: str, unwanted: Callable[[Row], bool]) -> None:
        kept = [image for image in images if not unwanted(image)]
        if len(kept) < len(images):
            left_out[reason] = len(images) - len(kept)
        images[:] = kept

    leave_out("without a name", lambda image: not image["taxon"])
    leave_out("filed under two names", lambda image: image["disputed"])
    kind, plane = _commonest_view(images, options)
    leave_out(f"not {kind} {plane}", lambda image: (image["kind"], image["plane"]) != (kind, plane))

    settled = {image["specimen"]: image["split"] for image in images if image["split"]}
    dealt = deal_splits({i["specimen"]: i["taxon"] for i in images}, settled, options.seed)
    splits = settled | dealt
    # Many published sets have only train and val folders.
    used = set(splits.values())
    test_split = "validation" if used == {"train", "validation"} else "test"
    if options.rank == "species" and not options.keep_genus_only:
        with_species = {image["genus"] for image in images if not image["genus_only"]}
        leave_out(
            "known only to genus, beside named species of that genus",
            lambda image: (
                image["genus_only"]
                and image["genus"] in with_species
                and splits[image["specimen"]] != test_split
            ),
        )
    manifest = [_row(image, options.rank, splits[image["specimen"]]) for image in images]
    classes = _classes([row for row in manifest if row.split != test_split], options.rank)
    if len(classes) < 2:
        reasons = "".join(
            f" Left out, {why}: {counted(n, 'image')}." for why, n in left_out.items()
        )
        raise WoodcoreError(
            f"A model needs training images of at least two woods that differ in {options.rank}, "
            f"and there {'is one' if classes else 'are none'}.{reasons} Import more named images."
        )
    return Selection(manifest, classes, test_split, left_out, kind, plane, dealt)


def _commonest_view(images: Sequence[Row], options: TrainOptions) -> tuple[str, str]:
    views = Counter(
        (image["kind"], image["plane"])
        for image in images
        if options.kind in (None, image["kind"]) and options.plane in (None, image["plane"])
    )
    if not views:
        wanted = " ".join(filter(None, ("named", options.kind, options.plane)))
        raise WoodcoreError(
            f"The collection has no {wanted} images. Import them in folders named after the "
            "woods, or with a sheet of file and species."
        )
    return views.most_common(1)[0][0]


def _row(image: Row, rank: str, split: str) -> ManifestRow:
    # A common name, or a genus of unknown family, stands alone: pooling would flatter the figures.
    genus = image["genus"] or image["taxon"]
    family = f"{UNKNOWN_FAMILY} ({genus})" if image["family"] == UNKNOWN_FAMILY else image["family"]
    names = {"species": image["taxon"], "genus": genus, "family": family}
    copied = {key: image[key] for key in ("file", "hash", "specimen", "source", "stored")}
    return ManifestRow(
        label=names[rank], split=split, provisional=image["provisional"], **names, **copied
    )


def _classes(rows: Sequence[ManifestRow], rank: str) -> list[dict[str, str]]:
    """In taxonomic order."""
    downwards = RANKS[RANKS.index(rank) :][::-1]
    lineages = {row.label: [row.name_at(name) for name in downwards] for row in rows}
    return [dict(zip(downwards, lineage, strict=True)) for lineage in sorted(lineages.values())]
