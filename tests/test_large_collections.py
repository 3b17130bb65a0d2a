"""The short cuts that a large collection takes give the answers of the long way."""

import random

import numpy as np
import pytest
import torch

from tests.support import by_file, decide, import_folder, speckle, write_files
from tests.test_pages import labelled, open_page, words
from woodcore.api import Lab, WoodcoreError
from woodcore.audit import nearest
from woodcore.audit.duplicates import copied_pairs, sketch
from woodcore.catalog.connection import connect
from woodcore.collection.browsing import overview
from woodcore.curation.deciding import undo
from woodcore.curation.determinations import redetermine
from woodcore.curation.marking import set_scale
from woodcore.curation.regrouping import unite
from woodcore.learning import calibration, head
from woodcore.progress import in_parallel, silent
from woodcore.ui import matrix
from woodcore.upkeep.backups import back_up, restore

NAMES = ["Khaya ivorensis", "Cedrela odorata", "Guarea glabra"]


def test_work_that_is_queued_in_parts_keeps_its_order():
    told = []
    found = in_parallel(str, range(5000), "Counting", lambda *step: told.append(step))
    assert found == list(map(str, range(5000)))
    assert told == [("Counting", done, 5000) for done in range(5001)]


def assert_copy_is_true(workspace):
    with connect(workspace) as catalog:
        kept, true = (
            catalog.execute(f"FROM {table} ORDER BY hash").fetchall()
            for table in ("catalogued", "to_catalogue")
        )
    assert kept == true


@pytest.mark.parametrize("seed", range(2))
def test_the_catalogued_copy_follows_every_change(workspace, tmp_path, seed):
    chance, made = random.Random(seed), []
    # Many of the pictures are filed twice, with and without a name, a number or a split.
    for batch in range(3):
        files = {f"{n}.png": speckle(str(chance.randrange(14))) for n in range(8)}
        lines = [
            f"{n}.png,{NAMES[n % 3] * (batch > 0)},{f'B{batch}{n % 3}' * (n < 5)},"
            + ("test", "train", "")[(batch + n % 3) % 3]
            for n in range(8)
        ]
        sheet = "\n".join(["file,species,specimen,split", *lines])
        folder = write_files(tmp_path / str(batch), files)
        import_folder(workspace, folder, sheet, deal_afresh=batch == 2)
        assert_copy_is_true(workspace)
    for _ in range(14):
        first, second = chance.sample(sorted({own["specimen"] for own in Lab().records()}), 2)
        act = chance.choice(["name", "name", "unite", "scale", "undo"])
        try:
            if act == "name":
                made += [decide(workspace, redetermine, first, chance.choice(NAMES), "me", "lens")]
            elif act == "unite":
                made += [decide(workspace, unite, [{first, second}])]
            elif act == "scale":
                made += [decide(workspace, set_scale, "1", chance.uniform(1, 9))]
            elif made:
                undo(workspace, made.pop())
        except WoodcoreError:
            continue
        assert_copy_is_true(workspace)
    assert made


def test_a_kept_answer_ends_with_a_change_or_a_restore(imported, tmp_path):
    def taxa():
        return {own["taxon"] for own in overview(imported)[1]}

    specimen = by_file(imported)["31-0.jpg"]["specimen"]
    assert overview(imported) is overview(imported)
    back_up(imported, tmp_path / "b.zip")
    decide(imported, redetermine, specimen, "Teak", "me", "lens")
    assert "Teak" in taxa()
    restore(tmp_path / "b.zip", imported.root, replace=True)
    decide(imported, redetermine, specimen, "Oak", "me", "lens")
    assert taxa() & {"Teak", "Oak"} == {"Oak"}


@pytest.mark.parametrize("size", [20, 400])
def test_the_head_is_the_same_in_parts_and_without_unlabelled_rows(monkeypatch, size):
    torch.manual_seed(0)
    labels = torch.arange(200) % 5 - 1
    features = torch.randn(200, size) + labels[:, None]
    whole = head.fit_head(features[labels >= 0], labels[labels >= 0], 4, 0.3)
    monkeypatch.setattr(head, "ROWS_AT_ONCE", 16)
    parted = head.fit_head(features, labels, 4, 0.3)
    assert torch.allclose(whole(features), parted(features), atol=0.02, rtol=1e-3)


def test_calibration_holds_out_only_enough(monkeypatch):
    monkeypatch.setattr(calibration, "_ENOUGH_HELD_OUT", 30)
    labels = torch.arange(500) % 4
    features = torch.eye(4)[labels] + 0.01 * torch.randn(500, 4)
    found, guesses = calibration.calibrate(
        features, labels, list(map(str, range(500))), 0.3, 0, silent
    )
    assert 30 <= found.images <= 60
    assert torch.equal(guesses[guesses >= 0], labels[guesses >= 0])


def test_the_index_finds_the_nearest_images(monkeypatch):
    rng = np.random.default_rng(0)
    vectors = (rng.normal(size=(1500, 30)) @ rng.normal(size=(30, 300))).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    exact, _ = nearest.nearest_others(vectors, 8, "", silent)
    monkeypatch.setattr(nearest, "ALL_PAIRS_UP_TO", 100)
    found, likeness = nearest.nearest_others(vectors, 8, "", silent)
    assert np.mean(found[:, :, None] == exact[:, None]) * 8 > 0.97
    assert likeness[7] == pytest.approx(vectors[found[7]] @ vectors[7], abs=1e-5)


def test_turned_copies_are_found_through_the_index(monkeypatch):
    monkeypatch.setattr(nearest, "ALL_PAIRS_UP_TO", 100)
    rng = np.random.default_rng(0)
    pictures = list(rng.uniform(0, 255, (1500, 32, 32)))
    pictures += [np.rot90(pictures[n], n)[:: (-1) ** (n // 4)] + rng.normal(0, 9) for n in range(8)]
    pairs = copied_pairs(np.stack(list(map(sketch, pictures))), silent)
    assert {tuple(sorted(pair)) for pair in pairs.tolist()} == {(n, 1500 + n) for n in range(8)}


def test_many_woods_are_shown_by_genus_first(trained, monkeypatch):
    def drawn():
        return app.get("plotly_chart")[0].proto.spec

    monkeypatch.setattr(matrix, "MOST_DRAWN", 3)
    app = open_page("Results")
    assert "Click a cell to see its species" in words(app)
    assert "Khaya" in drawn() and "ivorensis" not in drawn()
    labelled(app.toggle, "Only woods with mistakes").set_value(True).run()
    assert "Cedrela" in drawn() and "Khaya" in drawn()
    labelled(app.toggle, "Only woods with mistakes").set_value(False)
    labelled(app.multiselect, "Open genera").set_value(["Khaya"]).run()
    assert "Click a cell to see its images" in words(app)
    assert "ivorensis" in drawn() and "Cedrela" not in drawn()


def test_pixels_alone_are_audited_without_replacing_the_audit(imported, woodcore, drawn, tmp_path):
    again = {"Khaya ivorensis/again.jpg": (drawn[0] / "31-0.jpg").read_bytes() + b" "}
    import_folder(imported, write_files(tmp_path / "again", again))
    found = woodcore("audit", "--pixels-only")
    assert ["31-0.jpg", *again] in [sorted(own["files"]) for own in found["duplicates"]]
    assert not list(imported.cache.glob("features")) + list(imported.cache.glob("audit*"))
    assert "whole audit" in woodcore("audit", "--pixels-only", "--accept", "groups", fails=True)
