"""Filters, groups and validation images of a run."""

import pytest

from tests.support import by_file, decide, import_folder, write_files
from woodcore.curation.marking import mark_images
from woodcore.errors import WoodcoreError
from woodcore.jobs.launching import preview_run
from woodcore.jobs.options import TrainOptions

WOODS = (
    "Khaya ivorensis",
    "Khaya senegalensis",
    "Khaya sp.",
    "Swietenia mahagoni",
    "Cedrela odorata",
    "Tectona grandis",
)


@pytest.fixture
def selected(workspace, tmp_path):
    files = [
        f"{wood}/B{n}{block}/{view}.png"
        for n, wood in enumerate(WOODS)
        for block in range(6)
        for view in "ab"
    ]
    import_folder(workspace, write_files(tmp_path / "photos", files))
    return lambda **options: preview_run(workspace, TrainOptions(**options))


def names(selection, rank="species"):
    return sorted({lineage[rank] for lineage in selection.classes})


def test_filters_narrow_a_run_and_leave_its_splits_alone(selected):
    narrow = selected(filters={"genus": ["Cedrela", "Tectona"]})
    assert names(narrow) == ["Cedrela odorata", "Tectona grandis"]
    assert narrow.left_out == {"outside the chosen filter": 48}
    assert set(narrow.manifest) < set(selected().manifest)


def test_a_mark_narrows_what_is_learnt_but_not_the_test(selected, workspace):
    whole = selected().manifest
    good = list({row.label: row.file for row in whole if row.use == "learn"}.values())
    decide(workspace, mark_images, [by_file(workspace)[file] for file in good], "good")
    narrow = selected(filters={"mark": ["good"]}).manifest
    assert {row.file for row in narrow if row.use == "learn"} == set(good)
    assert {row for row in narrow if row.use == "test"} == {r for r in whole if r.use == "test"}


def test_a_group_of_genera_is_one_class_and_takes_in_woods_known_only_to_genus(selected):
    grouped = selected(groups=["swietenia+KHAYA"])
    assert names(grouped) == ["Cedrela odorata", "Khaya + Swietenia", "Tectona grandis"]
    assert names(grouped, "family") == ["Lamiaceae", "Meliaceae"]
    assert {row.taxon for row in grouped.manifest if "+" in row.label} == set(WOODS[:4])
    assert grouped.left_out == {}


def test_genera_that_groups_span_are_joined(selected):
    groups = ["Khaya ivorensis + Swietenia mahagoni", "Khaya senegalensis + Cedrela odorata"]
    assert names(selected(groups=groups), "genus") == ["Cedrela + Khaya + Swietenia", "Tectona"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"filters": {"genus": ["Kaya"]}}, "No image has the genus 'Kaya'"),
        ({"groups": ["Khaya + Swietinia"]}, "names 'Swietinia'"),
        ({"groups": ["Khaya + Cedrela", "Cedrela + Tectona"]}, "Cedrela odorata is in two groups"),
        ({"groups": ["Khaya ivorensis + Cedrela"], "rank": "genus"}, "no genus or family"),
        ({"groups": ["Meliaceae + Tectona"]}, "at least two woods"),
    ],
)
def test_a_slip_is_named(selected, options, cause):
    with pytest.raises(WoodcoreError, match=cause):
        selected(**options)


def test_fine_tuning_stops_on_the_validation_split(selected):
    uses = {(row.split, row.use) for row in selected(recipe="swin").manifest}
    assert uses == {("train", "learn"), ("validation", "validate"), ("test", "test")}


def test_where_validation_is_the_test_whole_training_specimens_are_set_aside(workspace, tmp_path):
    blocks = {"train": "1234", "val": "5"}
    files = [
        f"{split}/{wood}/{wood}{n}/{view}.png"
        for split in blocks
        for n in blocks[split]
        for wood in ("Ash", "Oak")
        for view in "ab"
    ]
    import_folder(workspace, write_files(tmp_path / "photos", files))
    rows = preview_run(workspace, TrainOptions("swin")).manifest
    assert {(row.split, row.use) for row in rows} == {
        ("train", "learn"),
        ("train", "validate"),
        ("validation", "test"),
    }
    assert len({(row.specimen, row.use) for row in rows}) == 10
