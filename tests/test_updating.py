"""After an import: later sheets, undoing it, and grouping bursts."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import Image

from tests.support import by_file, decide, encoded, import_folder, speckle, wood, write_files
from tests.test_pages import labelled, open_page, words
from woodcore.api import Lab, NamePattern, WoodcoreError
from woodcore.audit.groups import probable_specimens
from woodcore.collection.browsing import is_empty, list_images
from woodcore.curation.deciding import undo
from woodcore.curation.determinations import redetermine
from woodcore.curation.flags import MISIDENTIFICATION, raise_flag
from woodcore.curation.marking import mark_images
from woodcore.curation.records import read_history

KHAYA, CEDRELA = "Khaya ivorensis", "Cedrela odorata"


@pytest.fixture
def lab(workspace, tmp_path):
    files = [
        f"{KHAYA}/K1/a.png",
        f"{KHAYA}/K1/b.png",
        f"{KHAYA}/c.png",
        f"{KHAYA}/d.png",
        "Oak/O1/e.png",
    ]
    Lab().import_images(write_files(tmp_path / "photos", files))
    return Lab()


@pytest.fixture
def sheet(tmp_path):
    return lambda text: write_files(tmp_path, {"later.csv": text.encode()}) / "later.csv"


def column(lab, name):
    return {image["file"][-5]: image[name] for image in lab.records()}


def test_a_later_sheet_shows_its_changes_makes_them_and_can_be_undone(lab, sheet, woodcore):
    before = lab.records()
    later = sheet(
        f"catalogNumber,scientificName,country,um_per_px\nK1,{CEDRELA},Peru,\nO1,,,2\nX9,Ash,,"
    )
    shown = woodcore("update", later, "--dry-run")
    assert sorted(
        (own["of"][-5:], own["what"], own["before"], own["after"]) for own in shown["changes"]
    ) == [
        ("K1", "species", KHAYA, CEDRELA),
        ("a.png", "country", None, "Peru"),
        ("b.png", "country", None, "Peru"),
        ("e.png", "um_per_px", None, "2.0"),
    ]
    assert "line 4 (X9)" in shown["notes"][1]
    assert lab.records() == before
    assert woodcore("update", later)["changes"] == shown["changes"]
    assert column(lab, "taxon") == {"a": CEDRELA, "b": CEDRELA, "c": KHAYA, "d": KHAYA, "e": "Oak"}
    assert column(lab, "um_per_px")["e"] == 2
    assert len(woodcore("list", "--field", "country", "Peru")) == 2
    assert woodcore("update", later)["changes"] == []
    undo(lab.workspace, read_history(lab.workspace)[0]["decision"])
    assert lab.records() == before


def test_numbers_join_images_and_doubts_and_splits_follow(lab, sheet):
    lab.update(sheet("file,split\nc.png,test\nd.png,train"))
    decide(lab.workspace, raise_flag, column(lab, "specimen")["c"], MISIDENTIFICATION)
    changes = lab.update(sheet("file,specimen\nc.png,K2\nd.png,K2\nb.png,O1")).changes
    assert ["K2", "split", "test and train", "train"] in changes.to_numpy().tolist()
    assert column(lab, "specimen") == {
        "a": "K1",
        "b": f"O1 ({KHAYA})",
        "c": "K2",
        "d": "K2",
        "e": "O1",
    }
    assert column(lab, "flagged") == {"a": False, "b": False, "c": True, "d": True, "e": False}
    assert set(column(lab, "taxon").values()) == {KHAYA, "Oak"}


def test_an_old_register_does_not_take_back_a_correction(lab, sheet):
    decide(lab.workspace, redetermine, "K1", CEDRELA, "the curator", "sections")
    updated = lab.update(sheet(f"specimen,species,family\nK1,{KHAYA},Meliaceae"))
    assert updated.changes.empty and f"(now {CEDRELA})" in updated.notes[-1]


@pytest.mark.parametrize(
    "rows", ["species\na.png,Ash\nb.png,Elm", "split\na.png,test\nb.png,train"]
)
def test_rows_of_one_specimen_must_agree(lab, sheet, rows):
    with pytest.raises(WoodcoreError, match="gives K1 several"):
        lab.update(sheet(f"file,{rows}"))


def test_a_field_holds_for_the_specimen_unless_its_images_differ(lab, sheet):
    lab.update(sheet("file,country,lens\na.png,Ghana,10x\nb.png,,20x"))
    fields = column(lab, "fields")
    assert (fields["a"], fields["b"], fields["c"]) == (
        {"country": "Ghana", "lens": "10x"},
        {"country": "Ghana", "lens": "20x"},
        {},
    )


def test_the_exported_sheet_can_be_edited_and_brought_back(lab, tmp_path):
    lab.export("labels", out := tmp_path / "labels.csv")
    assert lab.update(out).changes.empty
    out.write_bytes(out.read_bytes().replace(b",Oak,", b",Quercus robur,"))
    assert lab.update(out).changes.to_numpy().tolist() == [
        ["O1", "species", "Oak", "Quercus robur"]
    ]


def test_the_page_shows_an_update_before_it_is_made_and_filters_by_its_fields(lab):
    app = open_page("Import")
    app.segmented_control[0].set_value("Update records").run()
    labelled(app.file_uploader, "The sheet").upload("s.csv", b"Nr,Land\nK1,Ghana").run()
    labelled(app.selectbox, "Specimen number").select("Nr").run()
    assert app.dataframe[-1].value["From the sheet"].tolist() == ["Ghana"] * 2
    assert lab.records(fields={"Land": "Ghana"}) == []
    assert "already agrees" in words(labelled(app.button, "Make 2 changes").click().run())
    app = open_page("Collection")
    labelled(app.selectbox, "Field").select("Land").run()
    assert "2 images of 1 wood" in words(labelled(app.selectbox, "Its value").select("Ghana").run())


def test_an_import_is_undone_whole_and_can_be_put_back(lab, tmp_path, woodcore):
    before = lab.records()
    more = {
        f"{KHAYA}/K1/f.png": speckle("f"),
        "Ash/copy.png": speckle("Oak/O1/e.png"),
        "Elm/g.png": speckle("g"),
    }
    sheet = "file,split,family,country\nf.png,test,Rutaceae,Ghana"
    import_folder(lab.workspace, write_files(tmp_path / "more", more), sheet)
    after = lab.records()
    assert [own["undone"] for own in woodcore("imports", "--undo", 2)] == [True, False]
    assert lab.records() == before
    woodcore("imports", "--put-back", 2)
    assert lab.records() == after


def test_undoing_leaves_what_a_later_import_brought_too(lab, tmp_path):
    again = [f"{KHAYA}/K1/a.png", f"{KHAYA}/K1/f.png"]
    lab.import_images(write_files(tmp_path / "more", again))
    assert lab.undo_import(1) == 4
    assert column(lab, "taxon") == {"a": KHAYA, "f": KHAYA}


def test_after_an_undo_the_files_can_come_in_another_way(lab, tmp_path):
    decide(lab.workspace, mark_images, lab.records(specimen="O1"), "archetype")
    decide(lab.workspace, redetermine, "K1", CEDRELA, "the curator", "sections")
    lab.import_images(tmp_path / "photos")  # a mere repeat is no import
    app = open_page("Import")
    app.segmented_control[0].set_value("Past imports").run()
    words(labelled(app.button, "Undo").click().run())
    assert is_empty(lab.workspace)
    assert lab.import_images(tmp_path / "photos", species="Teak", source="lens").count == 5
    assert {(i["taxon"], i["source"], i["disputed"]) for i in lab.records()} == {
        ("Teak", "lens", False)
    }
    assert column(lab, "mark")["e"] == "archetype"


def test_a_run_outlives_the_undoing_of_its_import(trained, woodcore):
    before = woodcore("evaluate")
    woodcore("imports", "--undo", 1)
    assert woodcore("evaluate") == before
    for title in ("Home", "Results", "Review", "Reports", "Identify", "Train"):
        assert title in words(open_page(title)) or title == "Home"
    app = open_page("Review")
    assert "still in the collection" in words(app)
    for view in ("Why it fails", "Cues", "Look-alikes", "Collection map"):
        assert "Review" in words(app.segmented_control[0].set_value(view).run())


NAMES = ["KHIV_Khaya_ivorensis_B12_03.png", "x_Pinus_nigra_subsp_laricio_7-a_1.png", "other.png"]


def test_the_parts_of_one_name_are_marked_on_the_page(workspace, tmp_path):
    app = open_page("Import")
    labelled(app.text_input, "Folder").set_value(str(write_files(tmp_path / "p", NAMES))).run()
    labelled(app.toggle, "Take the wood").set_value(True).run()
    labelled(app.pills, "Species").set_value([1, 2])
    labelled(app.pills, "Specimen").set_value([3, 4]).run()
    assert app.dataframe[0].value["Specimen"].dropna().tolist() == ["B12", "7-a"]
    assert "Not named as the example is: 1 file (other.png)" in words(app)
    labelled(app.button, "Save").click().run()
    found = {image["accession"]: image["taxon"] for image in list_images(workspace)}
    assert found == {"B12": KHAYA, "7-a": "Pinus nigra subsp. laricio", None: None}


def test_the_parts_are_quoted_on_the_command_line(woodcore, tmp_path):
    folder = write_files(tmp_path / "p", ["IPE0042a.png", "JATOBA7b.png"])
    parts = ["--part", "species", "IPE", "--part", "specimen", "0042"]
    woodcore("import", folder, "--example", "IPE0042a.png", *parts)
    assert [(i["taxon"], i["specimen"]) for i in woodcore("list")] == [
        ("Ipe", "0042"),
        ("Jatoba", "7"),
    ]
    pattern = NamePattern.quoted("Khaya_ivorensis_ACAJOU.png", {"species": "Khaya_ivorensis"})
    assert pattern.read("Cedrela_odorata_CEDRO.png") == {"species": "Cedrela_odorata"}
    with pytest.raises(WoodcoreError, match="stands 2 times"):
        NamePattern.quoted("Oak_1_1.png", {"specimen": "1"})


def shot(seconds, number):
    exif, taken = Image.Exif(), datetime(2020, 1, 8, 11) + timedelta(seconds=seconds)
    exif.get_ifd(0x8769)[0x9003] = f"{taken:%Y:%m:%d %H:%M:%S}"
    return encoded(Image.effect_noise((64, 64), 20 + number), "JPEG", exif=exif)


def test_bursts_are_found_by_exif_and_by_name(workspace, tmp_path):
    files = {
        f"Oak/{name}.jpg": shot(seconds, 0)
        for name, seconds in {"a": 0, "b": 90, "c": 200, "d": 400}.items()
    }
    files |= {"Ash/e.jpg": shot(10, 1), "Oak/B1/f.jpg": shot(20, 2)}
    named = [
        "Elm/20180108110612.png",
        "Elm/WIN_20180108_11_07_00_Pro.png",
        "Elm/IMG_20180108_150000.png",
    ]
    import_folder(
        workspace, write_files(tmp_path / "p", files | {path: speckle(path) for path in named})
    )
    images = list_images(workspace)
    files = {image["hash"]: image["file"] for image in images}
    groups = probable_specimens(images, np.zeros((0, 2), int))
    assert [[files[image] for image in own.images] for own in groups] == [
        named[:2],
        ["Oak/a.jpg", "Oak/b.jpg", "Oak/c.jpg"],
    ]


def test_confirmed_groups_keep_to_one_side_of_the_split(workspace, tmp_path, woodcore):
    files = {
        f"{name}/IMG_2018010{block}_11060{view}.png": wood(view=3 * block + view, name=name)
        for name in (KHAYA, CEDRELA)
        for block in (1, 2, 3)
        for view in range(3)
    }
    copied = Image.open(write_files(tmp_path / "p", files) / next(iter(files)))
    write_files(tmp_path / "p", {f"{KHAYA}/copy.jpg": encoded(copied.resize((400, 400)), "JPEG")})
    woodcore("import", tmp_path / "p")
    offered = woodcore("audit")["groups"]
    assert sorted(len(group["files"]) for group in offered) == [3] * 5 + [4]
    assert len({image["specimen"] for image in list_images(workspace)}) == 19
    app = open_page("Curate")
    app.segmented_control[0].set_value("Audit").run()
    app.segmented_control[1].set_value("groups").run()
    assert "Made 1 specimen" in words(
        next(own for own in app.button if own.label == "Accept").click().run()
    )
    assert woodcore("audit", "--accept", "groups")["groups"] == []
    figures, images = woodcore("train"), by_file(workspace)
    assert figures["species"]["specimens"] == 2
    assert all(len({images[file]["split"] for file in group["files"]}) == 1 for group in offered)
    assert sorted(woodcore("deal", "--seed", 1).values()) == ["test"] * 2 + ["train"] * 4
