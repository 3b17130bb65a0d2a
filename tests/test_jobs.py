"""The queue, real worker processes, and runs that are trained on another computer."""

import json
import os
import subprocess
import sys
import time
import zipfile

import pytest
from safetensors.torch import load_file

from tests.support import wait_for, wait_until
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.jobs.control import cancel_run, pack_run, resume_now, unpack_results
from woodcore.jobs.launching import freeze_run, train_elsewhere, train_in_background, train_now
from woodcore.jobs.runs import delete_run, find_run, list_runs, name_run, use_run
from woodcore.learning.journal import read_log
from woodcore.learning.packs import write_results
from woodcore.workspace import Workspace

ENDLESS = {"epochs": 10_000, "stop_after": 10_000}


def test_a_killed_worker_resumes_to_the_weights_of_an_unbroken_run(imported, small, woodcore):
    options = small("swin", {"epochs": 40, "stop_after": 40})
    run = wait_until(
        train_in_background(imported, options), lambda run: run.folder.checkpoint.exists()
    )
    os.kill(woodcore("runs")[0]["pid"], 9)
    assert wait_for(run, "interrupted", "finished").status.state == "interrupted"
    assert woodcore("resume", "1", "--detach")["state"] == "queued"
    unbroken = train_now(imported, options)
    assert run.refreshed().status.at < unbroken.status.at
    assert "Going on from the checkpoint" in read_log(run.folder.path)
    assert run.folder.weights.read_bytes() == unbroken.folder.weights.read_bytes()
    assert "already finished" in woodcore("resume", "1", fails=True)


def test_runs_take_turns_in_order_and_can_be_cancelled_anywhere(imported, small, woodcore):
    runs = [train_in_background(imported, small("deit", ENDLESS)) for _ in range(4)]

    def states():
        return [run["state"] for run in woodcore("runs")]

    wait_until(runs[0], lambda run: run.journal.points)
    assert states() == ["running", "queued", "queued", "queued"]
    assert "already queued or running" in woodcore("resume", "1", fails=True)
    assert "Cancel it first" in woodcore("delete", "2", fails=True)
    assert [woodcore("cancel", name)["state"] for name in "21"] == ["cancelled"] * 2
    woodcore("resume", "2", "--detach")
    wait_for(runs[2], "running")
    assert states() == ["cancelled", "queued", "running", "queued"]
    woodcore("cancel", "3")
    wait_for(runs[3], "running")
    assert states() == ["cancelled", "queued", "cancelled", "running"]


def test_cancel_stops_a_run_in_the_foreground(imported, small):
    def cancel_from_elsewhere(stage, done, total):
        if done == 2:
            (imported.runs / "run-1/cancelled").touch()

    with pytest.raises(WoodcoreError, match="was cancelled"):
        train_now(imported, small("deit", ENDLESS), cancel_from_elsewhere)
    assert list_runs(imported)[0].status.state == "cancelled"


def test_a_run_whose_worker_never_came_is_interrupted_within_ten_seconds(
    imported, small, monkeypatch
):
    run, later = freeze_run(imported, small("deit")), time.time() + 10
    assert run.status.state == "queued"
    monkeypatch.setattr(time, "time", lambda: later)
    assert run.refreshed().status.state == "interrupted"


def test_a_dry_run_is_timed_and_saves_nothing(imported, miniatures, woodcore):
    words = ("train", "--recipe", "swin", "--weights", miniatures, "--device", "cpu", "--dry-run")
    plain = woodcore(*words, "--epochs", "1000")
    augmented = woodcore(*words, "--epochs", "1000", "--augment")
    assert plain["device"].startswith("the processor")
    assert (plain["licence"], plain["images"]["test"]) == ("cc0-1.0", 10)
    assert plain["least_seconds"] < plain["most_seconds"] < augmented["most_seconds"] / 2
    assert woodcore("runs") == []
    assert "no device 'cuda:99'" in woodcore(*words, "--device", "cuda:99", fails=True)


def test_names_and_deletion(trained, small):
    second = train_now(trained, small("deit"))
    name_run(trained, "2", " first  try ")
    assert find_run(trained, "first try").name == second.name
    for name, cause in [("first try", "already called"), ("run-7", "a run's number")]:
        with pytest.raises(WoodcoreError, match=cause):
            name_run(trained, "1", name)
    with pytest.raises(WoodcoreError, match="is in use"):
        delete_run(trained, "1")
    delete_run(trained, "first try")
    assert [path.name for path in trained.runs.iterdir() if path.is_dir()] == ["run-1"]
    assert train_now(trained, small("deit")).name == "run-3"
    use_run(trained, "3")
    delete_run(trained, "1")


def train_on_another_computer(pack, place, processes):
    """In full precision, where a difference is a fault and not rounding, and with no catalog."""
    with zipfile.ZipFile(pack) as zipped:
        zipped.extractall(place)
    (folder,) = place.iterdir()
    program = (
        "import runpy, sys, torch, woodcore; assert woodcore.__file__.startswith(sys.argv.pop());"
        "torch.cpu.get_capabilities = dict;"
        "sys.modules.update(dict.fromkeys(['duckdb', 'streamlit', 'pandas']));"
        "runpy.run_module('woodcore.learning', run_name='__main__')"
    )
    words = ["--device", "cpu", "--rendezvous", (place / "meeting").as_uri(), str(folder)]
    common = {"WORLD_SIZE": str(processes), "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    common["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    team = [
        subprocess.Popen(
            [sys.executable, "-c", program, *words],
            cwd=folder,
            env=os.environ | common | {"RANK": str(rank)},
        )
        for rank in range(processes)
    ]
    try:
        assert [process.wait(300) for process in team] == [0] * processes
    finally:
        for process in team:
            process.kill()
    return folder / "results.zip"


@pytest.mark.skipif(sys.platform == "win32", reason="gloo is not held to loopback there")
@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("vgg16-avg", {"batch_size": 5, "learning_rate": 1e-5}),
        ("swin", {"batch_size": 7, "augment": True}),
    ],
)
def test_two_processes_train_as_one_does(recipe, settings, imported, small, tmp_path):
    runs = []
    for processes in (1, 2):
        pack = tmp_path / f"{processes}.zip"
        run = train_elsewhere(imported, small(recipe, settings), pack)
        assert (run.status.state, run.active) == ("queued", False)
        results = train_on_another_computer(pack, tmp_path / str(processes), processes)
        runs.append(unpack_results(imported, results))
    alone, together = runs
    assert together.journal.device.startswith("2 processes")
    assert together.journal.steps == alone.journal.steps > 0
    assert [p.loss for p in together.journal.points] == pytest.approx(
        [p.loss for p in alone.journal.points], abs=2e-3
    )
    weights = [load_file(run.folder.weights) for run in runs]
    for name in weights[0].keys() - {"temperature"}:
        assert (weights[0][name] - weights[1][name]).abs().float().mean() < 1e-4, name
    assert (
        len({row.hash for row in evaluate(together).rows})
        == len(evaluate(together).probabilities)
        == 10
    )
    assert evaluate(together).probabilities == pytest.approx(
        evaluate(alone).probabilities, abs=5e-3
    )
    with pytest.raises(WoodcoreError, match="already finished"):
        unpack_results(imported, results)


def test_a_pack_replaces_no_file_and_only_its_own_results_come_back(imported, small, tmp_path):
    pack = tmp_path / "pack.zip"
    run = train_elsewhere(imported, small("deit"), pack)
    with pytest.raises(WoodcoreError, match="needs a new file"):
        pack_run(imported, run.name, pack)
    with pytest.raises(WoodcoreError, match=r"is not the results\.zip"):
        unpack_results(imported, pack)
    with zipfile.ZipFile(pack) as zipped:
        assert json.loads(zipped.read("run-1/run/settings.json"))["recipe"]["name"] == "deit"
        assert sum(name.startswith("run-1/images/") for name in zipped.namelist()) == 42
    assert cancel_run(imported, run.name).status.state == "cancelled"
    write_results(resume_now(imported, run.name).folder, tmp_path / "results.zip")
    with pytest.raises(WoodcoreError, match="no run of this workspace"):
        unpack_results(Workspace.locate(tmp_path / "other"), tmp_path / "results.zip")
