"""Kills, crowds, failing disks, backups and checks. benchmarks/ has the first two at full size."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.crowd import crowd
from benchmarks.kills import kill_at_random, note_event
from tests.support import by_file, write_files
from tests.test_formats import contents
from tests.test_pages import labelled, open_page, words
from woodcore.annotation.events import save_events
from woodcore.api import Lab
from woodcore.catalog.connection import connect
from woodcore.collection.previews import stored_preview
from woodcore.ui.navigation import PAGES
from woodcore.upkeep.backups import back_up, restore
from woodcore.upkeep.checking import check

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits and forks")


@on_linux
def test_kills_lose_nothing(tmp_path):
    outcome = kill_at_random(tmp_path, 12)
    assert outcome["faults"] == []
    assert min(outcome["acknowledged"].values()) >= 3


def test_a_crowd_loses_and_doubles_nothing(tmp_path):
    outcome = crowd(tmp_path, people=8, saves=6, pause=0.05, images=24)
    expected = {"saves": 48, "lost": 0, "doubled": 0, "errors": [], "imported": 360}
    assert outcome.items() >= (expected | {"trained_throughout": True}).items()


def test_one_person_s_faulty_save_fails_nobody_else_s(imported):
    image = by_file(imported)["31-0.jpg"]["hash"]
    events = [note_event(image, "page") for _ in range(12)]
    del events[5]["type"]
    with ThreadPoolExecutor(12) as pool:
        saves = [pool.submit(save_events, imported, [event]) for event in events]
    assert [bool(save.exception()) for save in saves] == [number == 5 for number in range(12)]
    assert Lab().table("history")["summary"].str.startswith("Noted").sum() == 11


_COMMANDS = """
import json, resource, sys
from woodcore.cli import main
import woodcore.screening.identifying
if sys.argv[1] == "full":  # no file can grow
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
for words in json.loads(sys.argv[2]):
    print("\\n@", main(words), file=sys.stderr, flush=True)
"""


@on_linux
@pytest.mark.parametrize(
    ("fault", "remedy"), [("full", "disk has room"), ("read-only", "write to it")]
)
def test_a_disk_that_takes_no_writes(trained, drawn, tmp_path, fault, remedy):
    more, before = write_files(tmp_path / "more", ["Oak/a.png"]), Lab().records()
    shutil.rmtree(trained.cache)
    writes = [["import", more], ["deal"], ["train"], ["use", "1"]]
    reads = [["list"], ["runs"], ["evaluate"], ["identify", drawn[0] / "31-0.jpg"]]
    command = [sys.executable, "-c", _COMMANDS, fault, json.dumps(writes + reads, default=str)]
    if fault == "read-only":
        subprocess.run(["chmod", "-R", "a-w", trained.root], check=True)
        if os.geteuid() == 0:  # root would write regardless
            command = ["setpriv", "--bounding-set", "-dac_override", *command]
    try:
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", trained.root], check=True)
    *outcomes, _ = said.split("\n@ ")
    assert [line[2:] for line in said.splitlines() if line.startswith("@ ")] == [
        *"1111",
        *"0000",
    ], said
    assert all(remedy in outcome for outcome in outcomes[:4]), said
    assert Lab().records() == before
    assert Lab().import_images(more).count == 1
    assert check(trained).problems == []


def test_a_deleted_cache_and_lost_originals_stop_no_page(trained, drawn, woodcore):
    images = by_file(trained)
    shutil.rmtree(trained.cache)
    (trained.images / images["31-0.jpg"]["stored"]).unlink()
    (trained.images / images["31-1.jpg"]["stored"]).write_bytes(b"rot")
    shown = {title: words(open_page(title)) for title in PAGES}
    assert shown["Collection"].count("Missing or damaged. Import it again") == 2
    assert woodcore("evaluate")["species"]["n"] == 10
    assert woodcore("identify", drawn[0] / "31-0.jpg")[0]["answer"] == "Cedrela odorata"
    assert "31-1.jpg" in woodcore("audit")["notes"][-1]
    assert "Import that file again" in woodcore("train", fails=True)
    woodcore("import", drawn[0], "--sheet", drawn[1])
    assert woodcore("resume", "2")["state"] == "finished"


def test_check_names_each_fault_and_repairs_what_it_can(trained, woodcore, tmp_path):
    woodcore("audit")
    assert woodcore("check") == {"originals": 42, "repaired": [], "problems": []}
    woodcore("backup", tmp_path / "b.zip")
    images, before = by_file(trained), Lab().records()
    (trained.images / images["31-0.jpg"]["stored"]).unlink()
    with (trained.images / images["31-1.jpg"]["stored"]).open("ab") as original:
        original.write(b"rot")
    preview = stored_preview(trained, images["40-0.jpg"]["stored"])
    next(trained.cache.glob("previews/*")).write_bytes(preview[:100])
    os.utime(write_files(trained.images, {".x.partial": b""}) / ".x.partial", (0, 0))
    with connect(trained) as catalog:
        catalog.execute("DROP VIEW collection")
    found = check(trained)
    assert sorted(own.split(".jpg is ")[1].split(".")[0] for own in found.problems) == [
        "damaged",
        "missing",
    ]
    assert len(found.repaired) == 2
    assert (stored_preview(trained, images["40-0.jpg"]["stored"]), Lab().records()) == (
        preview,
        before,
    )
    assert "2 problems left" in woodcore("check", fails=True)
    assert len(woodcore("check", "--copies", tmp_path / "b.zip")["repaired"]) == 2

    (trained.runs / "run-1/model.safetensors").write_bytes(b"rot")
    with connect(trained) as catalog:
        catalog.execute("DELETE FROM specimens WHERE specimen = 'B31'")
    problems = " ".join(check(trained).problems)
    assert "run-1 is damaged" in problems and "filings without their specimen: 2" in problems


def test_a_damaged_catalog_is_named_and_restored(trained, woodcore, tmp_path):
    woodcore("backup", tmp_path / "b.zip")
    trained.catalog.write_bytes(b"rot" * 5000)
    assert "restore a backup" in woodcore("list", fails=True)
    woodcore("restore", tmp_path / "b.zip", "--replace")
    assert len(woodcore("list")) == 42


def test_a_backup_restores_whole_and_never_over_a_workspace_unasked(
    trained, woodcore, drawn, tmp_path
):
    woodcore("identify", drawn[0] / "31-0.jpg", "--case", "Crate 7")
    woodcore("users", "add", "keeper", "--role", "administrator")
    questions = ("list", "evaluate", "cases", "users", "check")
    before, file = [woodcore(own) for own in questions], tmp_path / "b.zip"
    assert woodcore("backup", file)["faulty"] == []
    woodcore("restore", file, "--workspace", tmp_path / "new")
    assert [woodcore(own, "--workspace", tmp_path / "new") for own in questions] == before

    woodcore("imports", "--undo", 1)
    present = contents(trained.root)
    assert "--replace" in woodcore("restore", file, fails=True)
    assert "not empty" in woodcore(
        "restore", file, "--replace", "--workspace", drawn[0], fails=True
    )
    assert contents(trained.root) == present
    aside = woodcore("restore", file, "--replace")["replaced"]
    assert (woodcore("list"), woodcore("list", "--workspace", aside)) == (before[0], [])
    assert "is no backup" in woodcore("backup", drawn[1], fails=True)


@pytest.mark.parametrize("harm", ["cut", "changed", "dropped", "escaping"])
def test_a_harmed_backup_is_refused_and_changes_nothing(imported, woodcore, tmp_path, harm):
    woodcore("backup", file := tmp_path / "b.zip")
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    image = next(name for name in entries if name.startswith("images/"))
    if harm == "escaping":
        entries["../out"] = entries[image]
        entries["woodcore-backup.json"] = entries["woodcore-backup.json"].replace(
            image.encode(), b"../out"
        )
    entries[image] += b"rot" * (harm == "changed")
    with zipfile.ZipFile(file, "w") as archive:
        for name in entries.keys() - {image if harm == "dropped" else ""}:
            archive.writestr(name, entries[name])
    if harm == "cut":
        file.write_bytes(file.read_bytes()[:-9000])
    before = contents(tmp_path)
    assert "Nothing was changed" in woodcore("restore", file, "--replace", fails=True)
    assert contents(tmp_path) == before


def test_a_backup_taken_while_people_work_is_of_one_moment(imported, tmp_path):
    def work(stage, done, total):
        if done == 1:
            Lab().import_images(write_files(tmp_path / "more", ["Oak/a.png"]))

    running = Lab().train(detach=True).run
    back_up(imported, tmp_path / "b.zip", work)
    restore(tmp_path / "b.zip", tmp_path / "new")
    restored = Lab(tmp_path / "new")
    assert (len(restored.records()), len(Lab().records())) == (42, 43)
    assert check(restored.workspace).problems == []
    assert (restored.workspace.runs / running.name / "manifest.csv").exists()


def test_the_page_backs_up_and_checks(imported, tmp_path):
    app = open_page("Administration")
    app.segmented_control[0].set_value("Backup and check").run()
    labelled(app.text_input, "Save it as").set_value(str(tmp_path / "b.zip"))
    assert "Backed up 44 files" in words(labelled(app.button, "Back up").click().run())
    assert "Checked 42 originals. All is well" in words(labelled(app.button, "Check").click().run())
