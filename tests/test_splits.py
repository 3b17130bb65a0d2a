from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import import_folder, write_files
from woodcore.jobs.launching import freeze_run, preview_run
from woodcore.jobs.options import TrainOptions
from woodcore.learning.splits import deal_folds, deal_splits
from woodcore.workspace import Workspace

collections = st.dictionaries(
    st.text("0123456789", min_size=1, max_size=3), st.sampled_from("ABCDE")
)
seeds = st.integers(0, 2**32)


@given(collections, seeds)
def test_every_taxon_is_learnt_and_if_possible_tested(taxa, seed):
    splits = deal_splits(taxa, {}, seed)
    assert splits.keys() == taxa.keys()
    assert splits == deal_splits(dict(reversed(taxa.items())), {}, seed)
    for taxon, size in Counter(taxa.values()).items():
        own = Counter(split for specimen, split in splits.items() if taxa[specimen] == taxon)
        assert own["train"] >= size / 2
        assert bool(own["test"]) == (size > 1)


def test_a_collection_grown_one_by_one_ends_at_70_15_15():
    taxa, splits = {}, {}
    for number in range(100):
        taxa[str(number)] = "A"
        splits |= deal_splits(taxa, splits, seed=number)
    assert Counter(splits.values()) == {"train": 70, "validation": 15, "test": 15}


@given(st.lists(st.integers(0, 30), min_size=1), seeds)
def test_no_specimen_crosses_a_fold_and_no_fold_takes_a_whole_taxon(numbers, seed):
    specimens, labels = [str(n) for n in numbers], [str(n % 4) for n in numbers]
    folds = deal_folds(specimens, labels, 5, seed)
    assert len(set(zip(specimens, folds, strict=True))) == len(set(specimens))
    for label in set(labels):
        own = [index for index, other in enumerate(labels) if other == label]
        assert len({folds[i] for i in own}) == min(5, len({specimens[i] for i in own}))


@settings(max_examples=12)
@given(
    st.lists(st.lists(st.integers(0, 14), min_size=4, max_size=20), min_size=2, max_size=3), seeds
)
def test_no_specimen_crosses_a_split_or_moves_as_the_collection_grows(
    tmp_path_factory, batches, seed
):
    root = tmp_path_factory.mktemp("growing")
    workspace, sides = Workspace.locate(root / "workspace"), defaultdict(set)
    for turn, blocks in enumerate(batches):
        paths = [f"Wood {b % 3}/B{b + 1}/{turn}-{i}.png" for i, b in enumerate([0, 1, *blocks])]
        import_folder(workspace, write_files(root / f"batch{turn}", paths))
        for row in freeze_run(workspace, TrainOptions(seed=seed + turn)).folder.manifest:
            sides[row.file.split("/")[1]].add(row.split)
    assert {len(splits) for splits in sides.values()} == {1}


@pytest.fixture
def selection_of(workspace, tmp_path):
    def select(paths, **options):
        import_folder(workspace, write_files(tmp_path / "photos", paths))
        return preview_run(workspace, TrainOptions(**options))

    return select


def test_a_genus_beside_its_species_counts_for_genus_only(selection_of):
    woods = ("Khaya sp", "Khaya ivorensis", "Intsia.spp")
    paths = [f"{split}/{wood}/a.png" for split in ("train", "test") for wood in woods]
    selection = selection_of(paths)
    assert [c["species"] for c in selection.classes] == ["Intsia sp.", "Khaya ivorensis"]
    assert [row.split for row in selection.manifest if row.label == "Khaya sp."] == ["test"]
    assert len(selection_of(paths, keep_genus_only=True).classes) == 3


def test_a_run_takes_the_commonest_plane_and_says_what_it_left_out(selection_of):
    selection = selection_of(["Oak/a.png", "Ash/b.png", "Ash/radial/c.png", "d.png"])
    assert selection.left_out == {"without a name": 1, "not macroscopic transverse": 1}


def test_without_a_test_split_the_validation_images_are_held_out(selection_of):
    selection = selection_of([f"{s}/{w}/a.png" for s in ("train", "val") for w in ("Oak", "Ash")])
    assert selection.test_split == "validation"


def test_unknown_families_are_not_pooled(selection_of):
    assert len(selection_of(["Oak/a.png", "Ash/b.png"], rank="family").classes) == 2
