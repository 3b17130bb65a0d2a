import inspect
import re
import shutil
import subprocess
import sys
from dataclasses import fields

import plotly.graph_objects as go
import pytest

from tests.support import wait_for
from woodcore import api
from woodcore.api.lab import Filter, ImportKeywords, TrainKeywords
from woodcore.collection.planning import ImportOptions
from woodcore.files import BUNDLE
from woodcore.jobs.options import TrainOptions
from woodcore.vocabulary import FILTERS

MANUAL = (BUNDLE / "docs/python.md").read_text(encoding="utf-8")


def test_the_manual_s_examples_run_and_agree_with_the_commands(
    drawn, tmp_path, monkeypatch, woodcore, capsys
):
    shutil.copytree(drawn[0], tmp_path / "photos")
    shutil.copy(drawn[1], tmp_path / "labels.csv")
    shutil.copy(drawn[0] / "31-0.jpg", tmp_path / "new.jpg")
    (tmp_path / "register.csv").write_text("Block,country\nB31,Peru\n")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, names)
    assert "42 new images of 4 woods" in capsys.readouterr().out

    place = ("--workspace", names["lab"].workspace.root)
    assert names["imported"].count == len(woodcore("list", *place)) == 42
    assert names["peruvian"]["specimen"].tolist() == ["B31", "B31"]
    results, figures = names["results"], woodcore("evaluate", *place)
    assert results.summary.loc["genus", "accuracy"] == figures["genus"]["accuracy"] == 0.8
    assert results.confusion().loc["Khaya ivorensis", "Cedrela odorata"] == 2
    assert results.classes().loc["Cedrela odorata", "recall"] == 1
    assert isinstance(names["figure"], go.Figure)
    (answer,) = names["answers"].to_dict("records")
    assert (answer["answer"], answer["verdict"]) == ("Cedrela odorata", "consistent")
    assert answer["top"] == woodcore("identify", "new.jpg", *place)[0]["top"]
    assert names["why"].values.shape == names["why"].picture.size == (512, 512)


def test_everything_public_is_in_the_manual():
    classes = [api.Lab, api.Model, api.Imported, api.Updated, api.Results]
    members = [name for own in classes for name, _ in inspect.getmembers(own) if name[0] != "_"]
    assert [name for name in (*api.__all__, *members) if name not in MANUAL] == []


def test_the_typed_keywords_are_the_options():
    assert set(ImportKeywords.__annotations__) == {own.name for own in fields(ImportOptions)}
    assert {"recipe", *TrainKeywords.__annotations__} == {own.name for own in fields(TrainOptions)}
    assert set(Filter.__annotations__) == {*FILTERS, "fields"}


def test_opening_a_lab_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-c", "import woodcore.api"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not re.search(r"\b(torch|streamlit|sklearn|plotly)\b", done.stderr)


def test_a_detached_model_can_be_used_once_it_has_finished(imported):
    model = api.Lab().train(detach=True)
    with pytest.raises(api.WoodcoreError, match="Wait for it"):
        model.evaluate()
    wait_for(model.run, "finished")
    assert model.evaluate().summary.loc["species", "n"] == 10


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda lab: lab.images(species="Oak"), "A filter is one of"),
        (lambda lab: lab.import_images(".", plane="end"), "A plane is one of"),
        (lambda lab: lab.train(rank="tribe"), "A rank is one of"),
        (lambda lab: lab.model(), "Train a model first"),
        (lambda lab: lab.undo_import(3), "no import 3"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(api.WoodcoreError, match=cause):
        call(api.Lab())
