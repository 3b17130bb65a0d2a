import json
import shutil

import numpy as np

from tests.support import write_files
from woodcore.collection.browsing import list_images
from woodcore.collection.reader import read_image
from woodcore.demo.building import GROUND_TRUTH, build_demo
from woodcore.demo.collection import Shot, draw
from woodcore.demo.drawing import ARTIFACTS
from woodcore.jobs.runs import list_runs


def test_the_demo_has_a_finished_run_and_the_truth_about_each_image(demo):
    truth, images = json.loads((demo.root / GROUND_TRUTH).read_bytes()), list_images(demo)
    assert {image["file"]: image["taxon"] for image in images} == {
        f: t["label"] for f, t in truth.items()
    }
    assert [len({image[rank] for image in images}) for rank in ("taxon", "genus", "family")] == [
        10,
        6,
        1,
    ]
    assert len({t["specimen"] for t in truth.values() if t["label"] != t["species"]}) == 3
    assert {artifact["kind"] for t in truth.values() for artifact in t["artifacts"]} == set(
        ARTIFACTS
    )
    assert [run.status.state for run in list_runs(build_demo(demo.root))] == ["finished"]


def test_vessels_are_drawn_where_the_truth_says():
    content, truth = draw(Shot("Cedrela odorata", 1, 0))
    grey = np.asarray(read_image(content).convert("L"))
    assert max(grey[min(int(v["y"]), 511), min(int(v["x"]), 511)] for v in truth["vessels"]) < 70
    area = sum(np.pi / 4 * v["diameter_px"] * v["radial_diameter_px"] for v in truth["vessels"])
    assert 0.75 < (grey < 85).sum() / area < 1.25
    assert draw(Shot("Cedrela odorata", 1, 0)) == (content, truth)


def test_the_demo_and_a_real_collection_never_mix(woodcore, demo, trained, tmp_path):
    photos = write_files(tmp_path / "photos", ["Oak/a.png"])
    assert "never mixed" in woodcore("import", photos, "--workspace", demo.root, fails=True)
    assert "never mixed" in woodcore(
        "demo", "--build-only", "--workspace", trained.root, fails=True
    )
    assert not trained.synthetic


def test_the_demo_ignores_the_workspace_in_the_environment(
    woodcore, demo, workspace, tmp_path, monkeypatch
):
    shutil.copytree(demo.root, tmp_path / "Woodcore/demo")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert woodcore("demo", "--build-only")["workspace"] == str(
        (tmp_path / "Woodcore/demo").resolve()
    )
    assert not workspace.root.exists()


def test_the_demo_s_figures_say_that_they_are_synthetic(woodcore, demo):
    assert woodcore("evaluate", "--workspace", demo.root)["synthetic"] is True
