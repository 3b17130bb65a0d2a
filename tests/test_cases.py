import shutil

import pytest

from tests.support import MARKUP_NAME, decide, speckle
from woodcore.collection.browsing import list_images
from woodcore.curation.taxa import rename_taxon


@pytest.fixture
def piece(trained, drawn, tmp_path):
    (folder := tmp_path / "piece").mkdir()
    for name in ("31-0.jpg", "31-1.jpg"):
        shutil.copy(drawn[0] / name, folder)
    (folder / "desk.png").write_bytes(speckle("desk"))
    return sorted(folder.iterdir())


def test_a_case_keeps_what_was_said_on_the_day(piece, trained, woodcore, tmp_path):
    screen = ["identify", *piece[:2], "--piece", "--claim", "Khaya", "--case", MARKUP_NAME]
    (result,) = woodcore(*screen)
    assert (result["case"], result["verdict"], len(result["files"])) == (1, "inconsistent", 2)
    assert woodcore(*screen)[0]["case"] == 1
    content, (kept,) = piece[0].read_bytes(), woodcore("cases")

    shutil.rmtree(piece[0].parent)
    decide(trained, rename_taxon, "Cedrela odorata", "Khaya anthotheca")
    woodcore("use", woodcore("train")["run"])
    assert "screened 1 case" in woodcore("delete", "1", fails=True)
    assert woodcore("case", 1, "--out", tmp_path / "case.html") == kept
    assert (kept["reference"], kept["claim"], kept["run"]) == (MARKUP_NAME, "Khaya", "run-1")
    assert (trained.images / kept["pictures"][0]["stored"]).read_bytes() == content
    page = (tmp_path / "case.html").read_text()
    assert "is a screening result" in page and "Inconsistent with the claim" in page
    assert '<b>"oak' not in page and page.count("<img") == 5


def test_a_refused_case_goes_to_an_anatomist_and_names_no_wood(piece, trained, woodcore, tmp_path):
    woodcore("identify", piece[2], "--case", "A-1")
    assert (len(list_images(trained)), woodcore("cases", "--referred")) == (42, [])
    woodcore("case", 1, "--refer", "--out", tmp_path / "case.html")
    page = (tmp_path / "case.html").read_text()
    assert "No answer" in page and not any(name in page for name in ("Khaya", "Cedrela", "oak"))
    assert [own["case"] for own in woodcore("cases", "--referred")] == [1]
    assert "empty" in woodcore("case", 1, "--opinion", " ", fails=True)
    examined = woodcore("case", 1, "--opinion", "Not wood.")
    assert (examined["state"], examined["answer"]) == ("examined", None)
    assert woodcore("cases", "--referred") == []


def test_what_makes_no_case(piece, drawn, woodcore):
    assert "--piece" in woodcore("identify", *piece, "--case", "A", fails=True)
    assert "reference" in woodcore("identify", piece[0], "--case", " ", fails=True)
    assert "No image" in woodcore("identify", drawn[1], "--case", "A", fails=True)
    assert "no case 1" in woodcore("case", 1, fails=True)
    assert woodcore("cases") == []
