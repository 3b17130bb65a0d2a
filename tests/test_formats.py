"""Every stored workspace opens whole."""

import json

import duckdb
import pytest

from tests.formats import HERE, thaw
from woodcore.access.sessions import Doorkeeper
from woodcore.api import Lab, WoodcoreError
from woodcore.catalog import migrations
from woodcore.curation.deciding import undo
from woodcore.curation.flags import list_flags
from woodcore.curation.records import read_history
from woodcore.screening.cases import find_case
from woodcore.upkeep.checking import check

FORMATS = sorted(int(file.stem) for file in HERE.glob("*.json"))
KHAYA = "Khaya ivorensis"


def contents(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def test_the_present_format_has_its_fixture():
    assert FORMATS[-1] == migrations.FORMAT


@pytest.mark.parametrize("format", FORMATS)
def test_it_opens_whole(workspace, format, tmp_path):
    thaw(HERE / f"{format}.json", workspace.root)
    before, lab = workspace.catalog.read_bytes(), Lab()
    images = {image["specimen"]: image for image in lab.records()}
    assert [own["taxon"] for _, own in sorted(images.items())] == [
        *["Ipê"] * 4,
        *[KHAYA] * 3,
        "Cedrela odorata",
    ]
    assert (images["K0"]["mark"], images["K0"]["um_per_px"], images["K0"]["family"]) == (
        "archetype",
        3.5,
        "Meliaceae",
    )
    assert lab.table("labels")["note"].dropna().tolist() == ["=1+1"]
    lab.export("regions", tmp_path / "regions.json")
    assert json.loads((tmp_path / "regions.json").read_text())["annotations"][0]["bbox"] == [
        1,
        2,
        2,
        2,
    ]
    assert [(flag.text, flag.person) for flag in list_flags(workspace)] == [("Burnt", "curator")]
    assert [own["undone"] for own in read_history(workspace)[:6]] == [False, True, *[False] * 4]

    model, case = lab.model(), find_case(workspace, 1)
    predictions = model.evaluate().predictions
    assert (model.run.given_name, sorted(predictions["label"])) == ("first", ["Ipê", KHAYA])
    originals = lab.images().set_index("hash").loc[predictions["hash"], "path"]
    assert model.identify(*originals)["guess"].tolist() == predictions["predicted"].tolist()
    assert (case.reference, case.notes[0]["text"]) == ("Crate 7", "Is it Ipê?")
    if format >= 6:
        assert images["K0"]["fields"] == {"country": "Ghana"}
        assert Doorkeeper().admit(workspace.root, "keeper", "a long password").roles == [
            "administrator"
        ]
    assert (check(workspace).originals, check(workspace).problems) == (9, [])

    undo(workspace, read_history(workspace)[0]["decision"])
    assert lab.records(specimen="K3")[0]["taxon"] == KHAYA
    assert migrations.recorded_format(workspace) == migrations.FORMAT
    copies = [file.read_bytes() for file in workspace.root.glob("catalog-format-*")]
    assert copies == [before] * (format < migrations.FORMAT)


def test_a_migration_that_fails_changes_nothing(workspace, tmp_path, monkeypatch):
    thaw(HERE / f"{FORMATS[-1]}.json", workspace.root)
    before = Lab().records()
    (broken := tmp_path / "999_broken.sql").write_text("DELETE FROM filings; SELECT no_such_thing;")
    with monkeypatch.context() as patch, pytest.raises(duckdb.BinderException):
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, broken])
        patch.setattr(migrations, "FORMAT", migrations.FORMAT + 1)
        Lab().records()
    assert Lab().records() == before


@pytest.mark.parametrize(
    "words",
    [["list"], ["check"], ["train"], ["backup", "b.zip"], ["users", "remove", "x"], ["serve"]],
)
def test_a_newer_workspace_is_refused_untouched(workspace, woodcore, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thaw(HERE / f"{FORMATS[-1]}.json", workspace.root)
    workspace.format_mark.write_text(json.dumps({"format": migrations.FORMAT + 1}))
    before = contents(tmp_path)
    assert "newer Woodcore" in woodcore(*words, fails=True)
    assert contents(tmp_path) == before


def test_a_newer_run_is_refused(workspace):
    thaw(HERE / f"{FORMATS[-1]}.json", workspace.root)
    settings = workspace.runs / "run-1/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format": 99}))
    with pytest.raises(WoodcoreError, match="newer Woodcore made run-1"):
        Lab().model().evaluate()
