"""Files as people bring them, each through the page, the command line and the API."""

import subprocess
import sys
import time
import unicodedata
import zipfile
from datetime import date

import numpy as np
import pytest

from tests.pictures import COLOUR, TWINS, tiff
from tests.support import MARKUP_NAME, by_file, speckle, workbook, write_files
from tests.test_pages import labelled, open_page, words
from tests.test_real_images import DATA
from woodcore.api import Lab, WoodcoreError
from woodcore.cli import main
from woodcore.collection.browsing import browse, list_images
from woodcore.collection.previews import stored_preview
from woodcore.collection.reader import read_image

KHAYA, CEDRELA = "Khaya ivorensis", "Cedrela odorata"


def by_page(folder, sheet, capsys):
    app = open_page("Import")
    labelled(app.text_input, "Folder").set_value(str(folder)).run()
    if sheet:
        labelled(app.file_uploader, "A sheet").upload(sheet.name, sheet.read_bytes()).run()
    told = words(app) + "".join(table.value.to_csv() for table in app.dataframe)
    for save in (button for button in app.button if button.label.startswith("Save")):
        words(save.click().run())
    return told


def by_command(folder, sheet, capsys):
    main(["import", str(folder), *(["--sheet", str(sheet)] if sheet else [])])
    return "".join(capsys.readouterr())


def by_api(folder, sheet, capsys):
    try:
        imported = Lab().import_images(folder, sheet)
    except WoodcoreError as error:
        return str(error)
    return f"{imported} {imported.skipped.to_csv()}"


@pytest.fixture(params=[by_page, by_command, by_api])
def bring(request, tmp_path, capsys):
    """Import files, and perhaps a sheet given as its name and content. Returns what was said."""

    def run(files, sheet=None):
        folder = files if hasattr(files, "exists") else write_files(tmp_path / "photos", files)
        place = sheet and write_files(tmp_path, dict([sheet])) / sheet[0]
        return request.param(folder, place, capsys)

    return run


def column(workspace, *names):
    return {
        file: tuple(image[name] for name in names) for file, image in by_file(workspace).items()
    }


def test_every_kind_of_picture_is_stored_upright_and_shown_as_its_twin(bring, workspace):
    bring({f"{KHAYA}/{name}": content for name, (content, _) in TWINS.items()})
    images = list_images(workspace)
    assert len(images) == len({content for content, _ in TWINS.values()})
    for image in images:
        twin = TWINS[image["file"].removeprefix(f"{KHAYA}/")][1]
        shown = read_image(stored_preview(workspace, image["stored"]))
        assert (image["width"], image["height"], image["taxon"]) == (64, 48, KHAYA)
        assert np.abs(np.asarray(shown, int) - twin).mean() < 5, image["file"]


def test_the_pages_of_a_tiff_are_one_specimen(bring, workspace):
    pages = [COLOUR, COLOUR[::-1], COLOUR[:, ::-1]]
    bring(
        {"a.tif": tiff(*pages, COLOUR[::4, ::4]), "b.png": speckle("b")},
        ("s.csv", b"file,species\na.tif,Oak"),
    )
    *stack, other = list_images(workspace)
    assert [(i["file"], i["page"], i["taxon"]) for i in stack] == [
        ("a.tif", n, "Oak") for n in (1, 2, 3)
    ]
    assert len({image["specimen"] for image in stack} - {other["specimen"]}) == 1
    for image, page in zip(stack, pages, strict=True):
        assert (
            np.asarray(read_image((workspace.images / image["stored"]).read_bytes())) == page
        ).all()


def test_bad_files_are_named_and_clutter_is_not(bring, workspace):
    clutter = [
        ".ipynb_checkpoints/a.png",
        "__MACOSX/Oak/a.png",
        "Oak/._x.jpg",
        ".DS_Store",
        "Oak/Thumbs.db",
    ]
    bad = {"Oak/cut.png": speckle("c")[:99], "Oak/none.jpg": b"", "Oak/notes.jpg": b"notes"}
    told = bring({path: speckle(path) for path in ["Oak/good.png", *clutter]} | bad)
    assert column(workspace, "taxon") == {"Oak/good.png": ("Oak",)}
    for name, reason in zip(bad, ("cut short", "is empty", "not an image"), strict=True):
        assert any(name in line and reason in line for line in told.splitlines())
    assert not any(word in told for word in ("ipynb", "MACOSX", "._x", "DS_Store", "Thumbs"))


def test_the_same_bytes_are_one_image_and_two_labels_go_to_the_curator(bring, workspace):
    files = {"Ash/a.png": speckle("a"), "Oak/a.png": speckle("a"), "Oak/b.png": speckle("b")}
    assert "two names" in bring(files)
    before = list_images(workspace)
    assert "0 new images" in bring(files)
    assert list_images(workspace) == before
    assert len(before) == 2
    (dispute,) = browse(workspace, {}).disputes
    assert [filing["taxon"] for filing in dispute["filings"]] == ["Ash", "Oak"]


def test_a_row_that_could_mean_two_files_is_reported(bring, workspace):
    sheet = b"file,specimen\nIMG_0001.jpg,A\nIMG_0002.jpg,B"
    told = bring(["Oak/IMG_0001.jpg", "Ash/IMG_0001.jpg", "Ash/IMG_0002.jpg"], ("s.csv", sheet))
    assert "beyond doubt, and so not used: line 2 (IMG_0001.jpg)" in told
    assert [image["accession"] for image in list_images(workspace)] == [None, "B", None]


@pytest.mark.parametrize(
    ("paths", "layout", "expected"),
    [
        (["train/{0}/a.png", "val/{1}/b.png"], "split / species / image", (None, "train")),
        (["{0}/B7/a.png", "{1}/B8/b.png"], "species / specimen / image", ("B7", None)),
        (
            ["Khaya/ivorensis/a.png", "Cedrela/odorata/b.png"],
            "genus / species / image",
            (None, None),
        ),
        (["{0} 1.png", "{1} 1.png"], "2 new images of 2 woods", (None, None)),
    ],
)
def test_layouts_are_understood_and_said(bring, workspace, paths, layout, expected):
    first, second = (path.format(KHAYA, CEDRELA) for path in paths)
    assert layout in bring([first, second])
    found = column(workspace, "taxon", "accession", "split")
    assert (found[first], found[second][0]) == ((KHAYA, *expected), CEDRELA)


def test_paths_match_across_accents_slashes_and_case(bring, workspace):
    files = [unicodedata.normalize("NFD", "Ipê/ação.png"), "Oak/IMG.PNG"]
    bring(files, ("s.csv", "file,specimen\nIpê\\ação.png,A\n.\\oak\\img.png,B".encode()))
    assert list(column(workspace, "taxon", "specimen").values()) == [("Ipê", "A"), ("Oak", "B")]


CLEAN = "file,species,specimen,um_per_px\na.png,Ipê,0042,3.5\nb.png,Jatobá,42,4\n"
DARWIN = "associatedMedia,dwc:scientificName,catalogNumber,um_per_px"
CELLS = [
    ["FILE", "Species", "Specimen", "µm per pixel"],
    ["a.png", "Ipê", "0042", 3.5],
    [],
    ["b.png", "Jatobá", 42, 4],
]


@pytest.mark.parametrize(
    "sheet",
    [
        ("s.csv", CLEAN.encode("utf-8-sig")),
        ("s.tsv", CLEAN.replace(",", "\t").encode("utf-16")),
        (
            "s.csv",
            f"Xiloteca;;;\r\n\r\n{CLEAN};;;".replace(",", ";")
            .replace("3.5", "3,5")
            .encode("cp1252"),
        ),
        ("s.csv", CLEAN.replace(CLEAN.split()[0], DARWIN).encode()),
        ("s.xlsx", workbook(["Xylarium of the institute"], [], *CELLS)),
    ],
    ids=["bom", "tsv", "windows", "darwin", "xlsx"],
)
def test_a_resaved_sheet_gives_the_clean_result(bring, workspace, sheet):
    bring(["a.png", "b.png"], sheet)
    assert column(workspace, "taxon", "specimen", "um_per_px") == {
        "a.png": ("Ipê", "0042", 3.5),
        "b.png": ("Jatobá", "42", 4),
    }


def test_accession_numbers_stay_text_and_apart(bring, workspace):
    numbers = ["0042", "42", "1E5", "100000", "7301.0", "7301", "03-Apr"]
    rows = "".join(f"\n{index}.png,{number}" for index, number in enumerate(numbers))
    told = bring(
        [f"Oak/{index}.png" for index in range(7)], ("s.csv", f"file,specimen{rows}".encode())
    )
    assert [image["specimen"] for image in list_images(workspace)] == numbers
    assert "may have rewritten, and that are kept as they stand: 03-Apr, 7301.0" in told


def test_a_register_of_specimens_is_never_matched_on_a_guess(bring, workspace):
    sheet = workbook(["Catalog number", "Species"], [42, CEDRELA], [7301.0, KHAYA], ["1E5", KHAYA])
    told = bring(["Oak/0042/a.png", "Oak/7301/b.png", "Ash/100000/c.png"], ("s.xlsx", sheet))
    assert "2 rows matching no readable image: line 2 (42), line 4 (1E5)" in told
    assert dict(column(workspace, "specimen", "taxon").values()) == {
        "0042": "Oak",
        "7301": KHAYA,
        "100000": "Ash",
    }


def test_a_number_that_excel_made_a_date_is_named(bring, workspace):
    told = bring(["a.png"], ("s.xlsx", workbook(["file", "specimen"], ["a.png", date(2020, 4, 3)])))
    assert "Line 2 of s.xlsx holds the date 2020-04-03 as its specimen" in told
    assert list_images(workspace) == []


def test_files_past_the_limits_are_refused_and_the_rest_imported(bring, workspace, tmp_path):
    from tests.test_limits import png_of_size

    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("Oak/a.png", speckle("a"))
        archive.writestr("Oak/vast.png", png_of_size(20_000, 20_000))
        archive.writestr("../escape.png", speckle("b"))
    told = bring(tmp_path / "photos.zip")
    assert "more than 250 megapixels" in told and "leads out of the zip" in told
    assert list(by_file(workspace)) == ["Oak/a.png"]


def test_markup_stays_text(bring, workspace):
    bring(
        ["a.png"],
        ("s.xlsx", workbook(["file", "species", MARKUP_NAME], ["a.png", MARKUP_NAME, MARKUP_NAME])),
    )
    (image,) = Lab().records(fields={MARKUP_NAME: MARKUP_NAME})
    assert (image["written_name"], image["fields"]) == (MARKUP_NAME, {MARKUP_NAME: MARKUP_NAME})


def test_xylotron_names_and_folders(bring, workspace):
    name = "images/2019-03-04/{}/{}_{}__2019-03-04_10-11-{}__21614123__anna.png".format
    bring(
        [
            name("Khaya_ivorensis", "Khaya_ivorensis", "MADw_000012345", 10),
            name("Khaya_ivorensis", "Khaya_ivorensis", "MADw_000012345", 11),
            name("Cedrela_odorata", "Genus_species", "SJRw_000012345", 12),
            name("Genus_species", "Genus_species", "UNK_000000000", 13),
        ]
    )
    assert list(column(workspace, "taxon", "accession", "source").values()) == [
        (CEDRELA, "SJRw 000012345", "XyloTron 21614123"),
        *[(KHAYA, "MADw 000012345", "XyloTron 21614123")] * 2,
        (None, None, "XyloTron 21614123"),
    ]


def test_a_true_scale_is_taken_from_the_file(bring, workspace):
    bring(
        {
            "Oak/a.tif": tiff(COLOUR, resolution=(4000, 4000), resolutionunit="centimeter"),
            "Oak/b.tif": tiff(COLOUR, resolution=(300, 300), resolutionunit="inch"),
        }
    )
    assert column(workspace, "um_per_px") == {"Oak/a.tif": (2.5,), "Oak/b.tif": (None,)}


def test_a_killed_import_can_be_run_again(workspace, tmp_path, woodcore):
    folder = write_files(tmp_path / "photos", [f"Oak/{number}.png" for number in range(1500)])
    with subprocess.Popen([sys.executable, "-m", "woodcore", "import", folder]) as importing:
        while not any(workspace.images.glob("*/*.png")):
            assert importing.poll() is None
            time.sleep(0.01)
        importing.kill()
    assert woodcore("list") == []
    assert woodcore("import", folder)["imported"] == 1500
    assert all((workspace.images / image["stored"]).exists() for image in woodcore("list"))
    assert len(woodcore("imports")) == 1


def test_twins_are_identified_and_explained_alike(trained, tmp_path, woodcore):
    names = [
        "a-png-really.jpg",
        "turned.png",
        "colour-12-big.tif",
        "colour-16.png",
        "turned-16.tif",
        "cmyk.tif",
    ]
    folder = write_files(tmp_path / "twins", {name: TWINS[name][0] for name in names})
    write_files(folder, {"stack.tif": tiff(COLOUR, COLOUR)})
    first, *others = woodcore("identify", folder)
    assert [own["top"][0] for own in others] == [pytest.approx(first["top"][0])] * len(names)
    plain, turned = (Lab().model().explain(folder / name).values for name in names[:2])
    assert plain.shape == (48, 64) and turned == pytest.approx(plain)


@pytest.mark.skipif(not (DATA / "lamia44").is_dir(), reason="WOODCORE_TEST_DATA has no lamia44")
def test_lamia44_and_xiloteca30_from_the_page(workspace):
    for folder in ("lamia44", "xiloteca30"):
        app = open_page("Import")
        labelled(app.text_input, "Folder").set_value(str(DATA / folder)).run()
        for answer in ("Yes, it does", "Yes, correct it"):
            for box in (box for box in app.checkbox if box.label == answer):
                box.check()
            app.run()
        assert "Skipped" not in words(labelled(app.button, "Save").click().run())
    images = by_file(workspace)
    assert len(images) == 74 and all(image["family"] != "unknown" for image in images.values())
    expected = {
        "Swietenia Macrophylla_MOGNO.jpg": "Swietenia macrophylla",
        "Meliaceae Cedrela Odorata_CEDRO.jpg": CEDRELA,
        "Cedrela sp_CEDRO ROSA.jpg": "Cedrela sp.",
        "Guittiferae Caraipa Densifolia_TAMAQUARE.jpg": "Caraipa densifolia",
        "Vochysiaceae Maxima_CAMBARA ROSA.jpg": "Vochysia maxima",
        "Cambará.jpg": "Vochysia sp.",
        "Angelim-Pedra.jpg": "Hymenolobium sp.",
        "Faveira.jpg": "Parkia sp.",
        "Faveira-Dura.jpg": "Enterolobium schomburgkii",
        "Jequitibá-Rosa.jpg": "Cariniana sp.",
    }
    assert {file: images[file]["taxon"] for file in expected} == expected
    assert len(Lab().images(fields={"Tamanho dos Poros": "Médio"})) == 15
