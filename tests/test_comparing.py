import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load, save_file
from scipy import stats

from woodcore.errors import WoodcoreError
from woodcore.evaluation.comparison import compare, sign_flip_test
from woodcore.jobs import worker
from woodcore.jobs.launching import train_now
from woodcore.jobs.runs import list_runs


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=9))
def test_the_paired_test_is_scipy_s_exact_one(gains):
    exact = stats.permutation_test([gains], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_test(gains) == pytest.approx(exact.pvalue)


def test_it_counts_specimens_and_not_images():
    assert sign_flip_test([1] * 30 + [-1] * 12) == pytest.approx(stats.binomtest(12, 42).pvalue)
    assert (sign_flip_test([30]), sign_flip_test([])) == (1, 1)


def answering(run, wrong):
    """Make a run right on every test image but those of the `wrong` specimens."""
    rows, classes = run.folder.test_rows, len(run.folder.settings.classes)
    answers = [
        (label + (row.specimen in wrong)) % classes
        for row, label in zip(rows, run.folder.labels_of(rows), strict=True)
    ]
    given = {"probabilities": np.eye(classes, dtype=np.float32)[answers]}
    save_file(load(run.folder.predictions.read_bytes()) | given, run.folder.predictions)
    return run


def test_what_was_fixed_and_what_broke(imported, small, woodcore):
    first, second = (train_now(imported, small("quick")) for _ in "12")
    a, b, c, d, _ = sorted({row.specimen for row in first.folder.test_rows})
    comparison = compare(answering(first, {a, b, c}), answering(second, {c, d}))
    assert {pair.row.specimen for pair in comparison.fixed} == {a, b}
    assert {pair.row.specimen for pair in comparison.broken} == {d}
    assert comparison.verdict().startswith("Run 2 is ahead, but the difference could be noise")
    printed = woodcore("compare", "1", "2")
    assert (printed["accuracy"], printed["p_value"], printed["notes"]) == ([0.4, 0.6], 1, [])
    assert [sum(own[key] for own in printed["classes"]) for key in ("n", "fixed", "broken")] == [
        10,
        4,
        2,
    ]


def test_different_test_sets_are_compared_on_what_they_share(imported, small):
    whole = train_now(imported, small("quick"))
    khaya = train_now(imported, small("quick", filters={"genus": ["Khaya"]}))
    assert {pair.row.genus for pair in compare(whole, khaya).pairs} == {"Khaya"}
    assert "compared on the 6 that they share" in compare(whole, khaya).notes[0]
    grouped = train_now(imported, small("quick", groups=["Khaya"]))
    assert "6 images that the runs have under different names" in compare(whole, grouped).notes[0]
    assert compare(whole, train_now(imported, small("quick", rank="genus"))).rank == "genus"
    with pytest.raises(WoodcoreError, match="share no test image"):
        compare(khaya, grouped)


@pytest.fixture
def study(imported, miniatures, woodcore, monkeypatch):
    """Its runs are trained at once in this process: the queue has tests of its own."""
    monkeypatch.setattr(worker, "spawn", worker.work)

    def tables(*words):
        woodcore("study", *words, "--weights", miniatures, "--epochs", "1")
        return woodcore("studies")[0]["tables"]

    return tables


def test_kilic_s_tables(study, woodcore):
    tables = study("kilic")
    assert list(tables) == ["Without augmentation", "With augmentation"]
    for rows in tables.values():
        assert [row["model"] for row in rows] == ["DeiT-B", "ViT-B", "BEiT-B", "Swin-T"]
        for row in rows:
            figures = woodcore("evaluate", row["run"])["species"]
            assert all(
                row[key] == figures[key] for key in ("precision", "recall", "f1", "accuracy")
            )
            assert row["seconds"] > 0


def test_ravindran_s_tables(study, woodcore, imported):
    cut = ("--size", 32, "--patches", 4, "--test-patches", 4, "--head-epochs", 1)
    rows = study("ravindran", *cut)["VGG16, max pooling"]
    assert [row["model"] for row in rows] == [
        "Species (4 classes)",
        "Genus, from the species model",
        "Genus (3 classes)",
    ]
    genus = woodcore("evaluate", "3")["genus"]
    assert (rows[1]["patch_accuracy"], rows[1]["image_accuracy"]) == (
        genus["patches"]["accuracy"],
        genus["accuracy"],
    )
    assert "which is no genus" in woodcore(
        "study", "ravindran", "--group", "Khaya ivorensis + Cedrela", fails=True
    )
    assert len(list_runs(imported)) == 4
