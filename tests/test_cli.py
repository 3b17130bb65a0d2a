import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import write_files
from woodcore.cli.parser import build_parser
from woodcore.files import BUNDLE
from woodcore.ui.navigation import PAGES

COMMANDS = build_parser()._subparsers._group_actions[0].choices


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "woodcore", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in COMMANDS)
    assert not re.search(r"\b(torch|numpy|streamlit|duckdb)\b", done.stderr)


def test_as_a_program_it_prints_all_and_ends_with_its_status(trained):
    def program(*words):
        command = [sys.executable, "-m", "woodcore", "--json", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    done, refused = program("train"), program("evaluate", "9")
    assert (done.returncode, json.loads(done.stdout)["run"]) == (0, "run-2")
    assert "leak" not in done.stderr  # torch's compiler says so if it is only half taken apart
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "no run called '9'" in refused.stderr


def test_from_a_folder_to_a_name(woodcore, drawn, workspace):
    folder, sheet = drawn
    assert woodcore("import", folder, "--sheet", sheet, "--dry-run")["imported"] == 42
    assert woodcore("list") == []
    imported = woodcore("import", folder, "--sheet", sheet, "--source", "lens")
    assert (imported["imported"], imported["skipped"]) == (42, [])
    listed = woodcore("list", "--genus", "Cedrela")
    expected = {"file": "31-0.jpg", "taxon": "Cedrela odorata", "specimen": "B31", "width": 512}
    assert len(listed) == 10
    assert listed[0].items() >= expected.items()
    assert woodcore("recipes")[0]["name"] == "quick"

    run = woodcore("train")
    assert Path(run["folder"]) == workspace.runs / run["run"]
    assert [(r["run"], r["state"], r["in_use"]) for r in woodcore("runs")] == [
        ("run-1", "finished", True)
    ]
    figures = woodcore("evaluate", "--source", "lens")
    assert (figures["species"]["n"], figures["species"]["specimens"]) == (10, 5)
    planted = {"truth": "Khaya ivorensis", "predicted": "Cedrela odorata", "images": 2}
    assert planted in figures["species"]["confusions"]
    assert figures["genus"]["accuracy"] == figures["genus"]["summed"]["accuracy"] == 0.8

    named, unread = woodcore("identify", folder / "31-0.jpg", sheet)
    assert named["file"] == str(folder / "31-0.jpg")
    assert (named["top"][0]["taxon"], named["answer"], named["verdict"]) == (
        "Cedrela odorata",
    ) * 2 + (None,)
    assert (unread["top"], unread["answer"]) == ([], None)


def test_evaluate_takes_the_newest_run_and_identify_the_one_in_use(woodcore, trained, drawn):
    woodcore("train", "--rank", "genus")
    figures = woodcore("evaluate")
    assert (figures["run"], figures["species"]["n"], figures["genus"]["n"]) == ("run-2", 0, 10)
    assert woodcore("identify", drawn[0] / "31-0.jpg")[0]["answer"] == "Cedrela odorata"
    woodcore("use", "2")
    assert woodcore("identify", drawn[0] / "31-0.jpg")[0]["answer"] == "Cedrela"


def test_the_workspace_can_be_named_before_or_after_the_command(woodcore, trained_once):
    place = trained_once.root
    assert (
        len(woodcore("--workspace", place, "list"))
        == len(woodcore("list", "--workspace", place))
        == 42
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["import", "nowhere"], "no folder or file"),
        (["train"], "collection is empty"),
        (["train", "--recipe", "slow"], "Choose from quick"),
        (["train", "--epochs", "3"], "no setting 'epochs'"),
        (["train", "--recipe", "swin", "--batch-size", "1"], "from 2 to"),
        (["train", "--recipe", "swin", "--backbone", "resnet18"], "its paper's network"),
        (["train", "--backbone", "resnet19"], "no network called"),
        (["study", "kilic"], "collection is empty"),
        (["resume", "1"], "no run called '1'"),
        (["unpack", "results.zip"], "No such file"),
        (["evaluate"], "Train a model first"),
        (["identify", "a.jpg"], "Train a model first"),
        (["use", "7"], "no run called '7'"),
        (["serve", "--host", "0.0.0.0"], "no sign-in"),
    ],
)
def test_an_expected_failure_is_one_line_and_changes_nothing(woodcore, workspace, words, cause):
    (line,) = woodcore(*words, fails=True).splitlines()
    assert cause in line
    assert not workspace.root.exists()


def test_a_cut_specimen_comes_with_the_offer(woodcore, tmp_path):
    folder = write_files(tmp_path / "photos", ["train/Oak/B7/a.png", "test/Oak/B7/b.png"])
    assert re.search("B7.*--deal-afresh", woodcore("import", folder, fails=True))


def test_every_command_option_and_page_is_documented():
    pages = (BUNDLE / "docs" / name for name in ("command-line.md", "recipes.md"))
    reference = "".join(page.read_text(encoding="utf-8") for page in pages)
    for name, parser in COMMANDS.items():
        assert f"`{name}" in reference
        options = {option for action in parser._actions for option in action.option_strings}
        assert [option for option in options - {"-h"} if option not in reference] == []
    guide = (BUNDLE / "docs/dashboard.md").read_text(encoding="utf-8")
    assert [title for title in PAGES if f"## {title}" not in guide] == []
