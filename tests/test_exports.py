import csv
import io
import json
import zipfile
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pycocotools.coco import COCO
from torchvision.datasets import ImageFolder

from tests.pictures import COLOUR, TWINS, tiff
from tests.support import MARKUP_NAME, by_file, decide, import_folder, speckle, write_files
from tests.test_pages import labelled, open_page, words
from woodcore.api import Lab, WoodcoreError
from woodcore.catalog import decisions
from woodcore.catalog.connection import connect
from woodcore.curation.determinations import exclude, redetermine
from woodcore.curation.flags import MISIDENTIFICATION, raise_flag
from woodcore.curation.marking import draw_region, mark_images, write_note
from woodcore.curation.reviews import record_finding
from woodcore.curation.taxa import TRADE_NAME, add_alias

KHAYA = "Khaya ivorensis"
ODD = ["turned.jpeg", "colour-12.png", "plain.HEIC", "alpha.png", "planar-16.tif"]
BOX = {"label": "crack", "shape": "box", "points": [[30, 20], [10, 5]]}
TRIANGLE = {"label": "vessels", "shape": "polygon", "points": [[0, 0], [40, 0], [0, 40]]}


@pytest.fixture
def lab(workspace, tmp_path):
    """A collection with something of everything."""
    plain = [
        "Oak/1/a.png",
        "Ash/1/a.png",
        "Khaya sp/b.png",
        "Populus x canadensis/c.png",
        "d.png",
        "e.png",
        "f.png",
    ]
    files = {path: speckle(path) for path in plain} | {
        f"{KHAYA}/0042/{own}": TWINS[own][0] for own in ODD
    }
    files |= {
        "Teak/stack.tif": tiff(COLOUR[::-1], COLOUR[:, ::-1]),
        "Elm/twice.png": speckle("Oak/1/a.png"),
    }
    quoted = MARKUP_NAME.replace('"', '""')
    sheet = (
        "file,species,collection,specimen,split,um_per_px,country,note,=field,decimalLatitude\n"
        f'e.png,"{quoted}",MADw,=7,test,3.5,Ghana,"two\nlines",{{=1+1}},-3.5\nf.png,CON,,,,,Peru,,,'
    )
    import_folder(workspace, write_files(tmp_path / "photos", files), sheet)
    turned = by_file(workspace)[f"{KHAYA}/0042/turned.jpeg"]
    decide(workspace, draw_region, turned, "r1", BOX)
    decide(workspace, draw_region, turned, "r2", TRIANGLE)
    decide(workspace, mark_images, [turned], "archetype")
    decide(workspace, write_note, turned, "=1+1")
    decide(workspace, raise_flag, "0042", MISIDENTIFICATION, "Bands")
    decide(workspace, redetermine, "1 (Ash)", "Cedrela cf. odorata", "the curator", "sections")
    decide(workspace, exclude, "1 (Ash)", "Rotten")
    decide(workspace, add_alias, "Acajou", TRADE_NAME, "Khaya")
    return Lab()


def everything(lab):
    with connect(lab.workspace) as catalog:
        facts = [decisions.present(catalog, kind) for kind in ("note", "region", "flag", "alias")]
    return lab.records(), facts


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_an_export_imports_as_the_same_collection(lab, tmp_path, woodcore, name):
    assert woodcore("export", "images", "--out", tmp_path / name)["exported"] == 14
    other = Lab(tmp_path / "other")
    assert other.import_images(tmp_path / name).skipped.empty
    assert everything(other) == everything(lab)
    assert lab.import_images(tmp_path / name).count == 0
    assert everything(other) == everything(lab)


def test_its_sheet_may_be_given_and_edited(lab, tmp_path):
    lab.export("images", out := tmp_path / "out", genus="Khaya")
    sheet = out / "labels.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Khaya sp.,Khaya", b"Khaya anthotheca,Khaya"))
    other = Lab(tmp_path / "other")
    other.import_images(out, sheet)
    assert other.images()["taxon"].tolist() == ["Khaya anthotheca", *[KHAYA] * 5]


def test_torchvision_and_pycocotools_read_it(lab, tmp_path):
    lab.export("images", out := tmp_path / "out")
    folder = ImageFolder(out / "images")
    assert (len(folder), len(folder.classes)) == (12, 7)
    for picture, _ in (own for own in folder if folder.classes[own[1]] == KHAYA):
        assert np.abs(np.asarray(picture, int) - COLOUR)[:, :30].mean() < 4

    lab.export("regions", tmp_path / "regions.json")
    assert (tmp_path / "regions.json").read_bytes() == (out / "regions.json").read_bytes()
    coco = COCO(out / "regions.json")
    (image,), (box, triangle) = (
        coco.imgs.values(),
        sorted(coco.anns.values(), key=lambda own: own["area"]),
    )
    assert (
        folder.loader(out / image["file_name"]).size
        == (image["width"], image["height"])
        == (64, 48)
    )
    assert (box["bbox"], box["area"], coco.cats[box["category_id"]]["name"]) == (
        [10, 5, 20, 15],
        300,
        "crack",
    )
    assert coco.annToMask(box)[5:20, 10:30].sum() == coco.annToMask(box).sum() == 300
    assert coco.annToMask(triangle).sum() == pytest.approx(triangle["area"], rel=0.05)


def test_specimens_are_darwin_core(lab, tmp_path):
    rows = {
        row["occurrenceID"]: row.dropna().to_dict() for _, row in lab.table("specimens").iterrows()
    }
    assert (
        rows["0042"].items()
        >= {
            "catalogNumber": "0042",
            "scientificName": KHAYA,
            "family": "Meliaceae",
            "specificEpithet": "ivorensis",
            "basisOfRecord": "PreservedSpecimen",
        }.items()
    )
    assert (rows["1 (Ash)"]["scientificName"], rows["1 (Ash)"]["identificationQualifier"]) == (
        "Cedrela",
        "cf. odorata",
    )
    odd = rows["MADw =7"]
    assert (odd["collectionCode"], odd["country"], odd["vernacularName"]) == (
        "MADw",
        "Ghana",
        MARKUP_NAME,
    )
    assert json.loads(odd["dynamicProperties"]) == {"note": "two\nlines", "=field": "{=1+1}"}


def test_a_formula_stays_text_in_every_format(lab, tmp_path):
    for suffix in ("csv", "xlsx", "parquet"):
        lab.export("labels", tmp_path / f"t.{suffix}")
    cells = {
        cell
        for row in csv.reader(io.StringIO((tmp_path / "t.csv").read_text("utf-8-sig")))
        for cell in row
    }
    assert cells >= {"'=1+1", "'=field", "'=7", "-3.5"} and not any(
        own.startswith("=") for own in cells
    )
    cells = {
        cell.value: cell.data_type
        for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active
        for cell in row
    }
    assert [cells[own] for own in ("=1+1", "=field", "{=1+1}", "0042")] == ["s"] * 4
    assert "f" not in cells.values()
    assert {"=7", "0042"} <= set(pd.read_parquet(tmp_path / "t.parquet")["specimen"])


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        ("csv", pd.read_csv),
        ("xlsx", partial(pd.read_excel, engine="openpyxl")),
        ("parquet", pd.read_parquet),
    ],
)
def test_predictions_reviews_and_history(trained, tmp_path, woodcore, suffix, read):
    def exported(what, *filters):
        woodcore("export", what, "--out", tmp_path / f"t.{suffix}", *filters)
        return read(tmp_path / f"t.{suffix}")

    assert exported("reviews").empty
    predictions = exported("predictions")
    assert (len(predictions), predictions["right"].mean()) == (
        10,
        woodcore("evaluate")["species"]["accuracy"],
    )
    assert set(exported("predictions", "--genus", "Cedrela")["label"]) == {"Cedrela odorata"}
    image = by_file(trained)["31-0.jpg"]
    decide(trained, record_finding, image, "run-1", "poor", image["taxon"])
    assert exported("reviews")[["file", "run", "finding"]].to_numpy().tolist() == [
        ["31-0.jpg", "run-1", "The image is poor"]
    ]
    assert [own.split()[0] for own in exported("history")["summary"]] == ["Imported", "Reviewed"]
    assert exported("history", "--genus", "Khaya").empty


def test_an_export_overwrites_no_folder_and_leaves_no_half(lab, tmp_path):
    with pytest.raises(WoodcoreError, match="not empty"):
        lab.export("images", tmp_path / "photos")
    with pytest.raises(WoodcoreError, match="inside the workspace"):
        lab.export("labels", lab.workspace.root / "labels.csv")
    with pytest.raises(WoodcoreError, match="No image passes"):
        lab.export("images", tmp_path / "out", genus="Quercus")
    before = set(tmp_path.iterdir())
    (lab.workspace.images / by_file(lab.workspace)["d.png"]["stored"]).unlink()
    with pytest.raises(WoodcoreError, match="missing or damaged"):
        lab.export("images", tmp_path / "out")
    assert set(tmp_path.iterdir()) == before


def test_the_demo_cannot_be_carried_into_a_real_collection(demo, lab, tmp_path):
    Lab(demo).export("images", tmp_path / "out", taxon=KHAYA)
    with pytest.raises(WoodcoreError, match="never mixed"):
        lab.import_images(tmp_path / "out")
    Lab(tmp_path / "new").import_images(tmp_path / "out")
    assert Lab(tmp_path / "new").workspace.synthetic


def test_the_page_exports_what_its_filters_show(lab, tmp_path):
    app = open_page("Collection")
    labelled(app.selectbox, "Genus").select("Khaya").run()
    labelled(app.text_input, "A new folder").set_value(str(tmp_path / "out.zip"))
    assert "Exported 6 images" in words(labelled(app.button, "Export").click().run())
    assert (
        sum(name.startswith("images/") for name in zipfile.ZipFile(tmp_path / "out.zip").namelist())
        == 6
    )
    labelled(app.selectbox, "What").select("specimens").run()
    assert "Exported 2 specimens" in words(labelled(app.button, "Export").click().run())
