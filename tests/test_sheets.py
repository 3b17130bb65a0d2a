from datetime import date

import pytest

from tests.support import workbook
from woodcore.collection.matching import Subject, match_rows
from woodcore.collection.names import parse_taxon
from woodcore.collection.sheets import read_sheet
from woodcore.errors import WoodcoreError

CLEAN = "file,species,specimen,split\na.jpg,Ipê,0042,train\nb.jpg,Jatobá,1E5,val\n"
EXPECTED = {
    "a.jpg": {"species": "Ipê", "specimen": "0042", "split": "train"},
    "b.jpg": {"species": "Jatobá", "specimen": "1E5", "split": "validation"},
}


def contents(content, name="s.csv"):
    return {row.file: row.said for row in read_sheet(name, content).rows}


def matched(sheet, paths, **options):
    matches = match_rows(read_sheet("s.csv", sheet.encode()), list(map(Subject, paths)), **options)
    return {paths[place]: said for place, said in matches.said.items()}, matches


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Xylarium list\n\n{CLEAN},,,\n".encode(),
        CLEAN.replace("file,species,specimen", "File name,scientificName,catalogNumber").encode(),
    ],
)
def test_a_resaved_sheet_gives_the_clean_result(content):
    assert contents(content) == EXPECTED


def test_workbook_numbers_are_read_as_typed():
    content = workbook(["File", "Specimen"], ["a.jpg", 7301.0], ["b.jpg", "0042"])
    assert contents(content, "s.xlsx") == {
        "a.jpg": {"specimen": "7301"},
        "b.jpg": {"specimen": "0042"},
    }


def test_genus_and_epithet_columns_are_joined():
    content = b"file;genus;species;um_per_px\na;Khaya;ivorensis;3,5\nb;Khaya;Khaya ivorensis;\n"
    assert contents(content) == {
        "a": {"species": "Khaya ivorensis", "um_per_px": "3.5"},
        "b": {"species": "Khaya ivorensis"},
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.csv", b"file,species\n", "no rows below"),
        ("s.csv", b"file,split\na,train\nb,tset\n", "Line 3 of s.csv has 'tset'"),
        ("s.csv", b"file,species,Species\na,b,c\n", "two columns headed"),
        ("s.csv", b"file,species\na,Khaya,12\n", "more cells"),
        ("s.csv", b'file,species\na,"Khaya\nb,Oak\n', "Line 2 .* quot"),
        ("s.csv", b"file,um_per_px\na,-1\n", "above 0"),
        ("s.xlsx", b"PK\x03\x04 not a workbook", "could not be read"),
        ("s.xlsx", workbook(["file", "specimen"], ["a", date(2020, 4, 3)]), "Line 2 .* date"),
    ],
    ids=range(8),
)
def test_bad_sheets_name_the_cause(name, content, cause):
    with pytest.raises(WoodcoreError, match=cause):
        contents(content, name)


def test_rows_find_their_files():
    sheet = "file,specimen\nipê\\A.JPG,1\nb.jpg,2\nC:\\wood\\Oak\\c.jpg,3\nd,4\nx.jpg,5\ngone.jpg,6"
    paths = ["Ipe\u0302/a.jpg", "Oak/b.jpg", "Oak/c.jpg", "Oak/d.png", "Oak/x.jpg", "Ash/x.jpg"]
    said, matches = matched(sheet, paths)
    assert [said[path]["specimen"] for path in paths[:4]] == ["1", "2", "3", "4"]
    assert (matches.ambiguous, matches.unmatched) == (
        [("line 6", "x.jpg")],
        [("line 7", "gone.jpg")],
    )


def test_rows_for_other_folders_do_not_label_a_file_of_the_same_name():
    said, matches = matched(
        "file,species\nOak/1.jpg,Oak\nAsh/1.jpg,Ash\nOak/2.jpg,Oak", ["1.jpg", "2.jpg"]
    )
    assert said == {"2.jpg": {"species": "Oak"}}
    assert [miss.place for miss in matches.ambiguous] == ["line 2", "line 3"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,species\nz.jpg,Oak", "No row"),
        ("file,species\n1.jpg,Oak\n1.jpg,Ash", "earlier line"),
        ("row,species\n1,Oak", "no column headed 'file'"),
    ],
)
def test_a_sheet_that_cannot_be_followed_is_refused(sheet, cause):
    with pytest.raises(WoodcoreError, match=cause):
        matched(sheet, ["1.jpg"])


def test_a_row_does_not_label_two_uploads_of_one_name():
    said, _ = matched("file,species\na.jpg,Oak\nb.jpg,Ash", ["a.jpg", "a.jpg", "b.jpg"])
    assert list(said) == ["b.jpg"]


def test_a_row_may_name_a_folder_or_several_files():
    sheet = "file,species\nB1/b.jpg,Elm\nB1,Oak\nhttps://x.org/c%20d.jpg | e.jpg,Ash"
    said, _ = matched(sheet, ["B1/a.jpg", "B1/b.jpg", "c d.jpg", "e.jpg"])
    assert [said[path]["species"] for path in sorted(said)] == ["Oak", "Elm", "Ash", "Ash"]


def test_the_column_that_names_the_files_is_found_and_a_slip_only_offered():
    sheet = "Nome científico;Nome vulgar\nVochysia;Cambará\nCariniana sp;Jequtibá\n"
    sheet += "Ocotea;Canela\nOcotea;Block 42"
    paths = ["Cambará.jpg", "Jequitibá.jpg", "Canela.jpg", "Block 43.jpg"]
    said, matches = matched(sheet, paths)
    assert list(said) == ["Cambará.jpg", "Canela.jpg"]
    assert matches.slips == {"Jequtibá": "Jequitibá.jpg"}
    assert matched(sheet, paths, accepted=matches.slips)[0]["Jequitibá.jpg"] == {
        "species": "Cariniana sp"
    }


def test_darwin_core_names_are_put_together():
    content = (
        b"associatedMedia,scientificName,genus,specificEpithet,identificationQualifier,country\n"
        b"a,Khaya ivorensis A.Chev.,Khaya,ivorensis,,Ghana\nb,,Khaya,anthotheca,,\n"
        b"c,Khaya,Khaya,,cf. ivorensis,\nd,Khaya ivorensis,Khaya,ivorensis,cf.,\n"
        b"e,Khaya,Khaya,,sp. 2,"
    )
    names = [parse_taxon(said["species"], {"Khaya"}).name for said in contents(content).values()]
    assert names == [
        "Khaya ivorensis",
        "Khaya anthotheca",
        *["Khaya cf. ivorensis"] * 2,
        "Khaya sp. 2",
    ]
    assert read_sheet("s.csv", content).rows[0].fields == {"country": "Ghana"}


def test_a_person_can_say_what_columns_hold():
    sheet = read_sheet("s.csv", b"Bild,Holz,species,source,Preis\na,Oak,x,Ghana,3")
    roles = {"bild": "file", "Holz": "species", "source": "field", "Preis": "ignored"}
    (row,) = sheet.with_roles(roles).rows
    assert (row.file, row.said, row.fields) == (
        "a",
        {"species": "Oak"},
        {"species": "x", "source": "Ghana"},
    )
    with pytest.raises(WoodcoreError, match="are Bild, Holz"):
        sheet.with_roles({"Foto": "file"})


def test_a_workbook_is_read_as_excel_shows_it():
    def adjust(book):
        book.active.merge_cells("B2:B3")
        book.active["C2"].number_format = "0000"
        more = book.create_sheet("More")
        more.append(["file", "species", "specimen", "cut"])
        more.append(["c", "Ash", 7])
        book.create_sheet("Notes").append(["Kept in", "room 4"])

    rows = [
        ["file", "species", "specimen", "cut"],
        ["a", "Oak", 42, date(2020, 4, 3)],
        ["b", None, 42, "two\nlines"],
    ]
    sheet = read_sheet("s.xlsx", workbook(*rows, adjust=adjust))
    assert [
        (row.file, row.said["species"], row.said["specimen"], *row.fields.values())
        for row in sheet.rows
    ] == [
        ("a", "Oak", "0042", "2020-04-03"),
        ("b", "Oak", "42", "two\nlines"),
        ("c", "Ash", "7"),
    ]
    assert sheet.notes == ["Worksheets with other headings, and not read: Notes."]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Kızılçam", "cp1254"), ("紫檀", "gb18030"), ("Дуб", "cp1251"), ("Açaí", "cp1252")],
)
def test_another_code_page_can_be_named(name, encoding):
    content = ("file,species\n" + f"a,{name}\n" * 30).encode(encoding)
    assert read_sheet("s.csv", content, encoding).rows[0].said == {"species": name}


def test_marks_for_a_missing_value_are_empty_cells():
    assert contents(b"file,species,split,um_per_px\na,Oak,NA,n/a") == {"a": {"species": "Oak"}}
