import io
from datetime import date

import openpyxl
import pytest

from woodcore.collection.matching import match_rows
from woodcore.collection.sheets import read_sheet
from woodcore.errors import WoodcoreError

CLEAN = "file,species,specimen,split\na.jpg,Ipê,0042,train\nb.jpg,Jatobá,1E5,val\n"
EXPECTED = {
    "a.jpg": {"species": "Ipê", "specimen": "0042", "split": "train"},
    "b.jpg": {"species": "Jatobá", "specimen": "1E5", "split": "validation"},
}


def contents(content, name="s.csv"):
    return {row.file: row.fields for row in read_sheet(name, content).rows}


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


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
        ("s.csv", b"picture,wood\na,b\n", "no column headed 'file'"),
        ("s.csv", b"file,split\na,train\nb,tset\n", "Line 3 of s.csv has 'tset'"),
        ("s.csv", b"file,species,Species\na,b,c\n", "two columns headed"),
        ("s.csv", b"file,species\na,Khaya,12\n", "more cells"),
        ("s.csv", b'file,species\na,"Khaya\nb,Oak\n', "Line 2 .* quot"),
        ("s.csv", b"file,um_per_px\na,-1\n", "above 0"),
        ("s.xlsx", b"not a workbook", "could not be read"),
        ("s.xlsx", workbook(["file", "specimen"], ["a", date(2020, 4, 3)]), "Line 2 .* date"),
    ],
    ids=range(8),
)
def test_bad_sheets_name_the_cause(name, content, cause):
    with pytest.raises(WoodcoreError, match=cause):
        read_sheet(name, content)


def test_rows_find_their_files():
    sheet = "file,specimen\nipê\\A.JPG,1\nb.jpg,2\nC:\\wood\\Oak\\c.jpg,3\nd,4\nx.jpg,5\ngone.jpg,6"
    paths = ["Ipe\u0302/a.jpg", "Oak/b.jpg", "Oak/c.jpg", "Oak/d.png", "Oak/x.jpg", "Ash/x.jpg"]
    matches = match_rows(read_sheet("s.csv", sheet.encode()), paths)
    assert [matches.fields[path]["specimen"] for path in paths[:4]] == ["1", "2", "3", "4"]
    assert [row.file for row in matches.ambiguous] == ["x.jpg"]
    assert [row.file for row in matches.unmatched] == ["gone.jpg"]


def test_rows_for_other_folders_do_not_label_a_file_of_the_same_name():
    sheet = b"file,species\nOak/1.jpg,Oak\nAsh/1.jpg,Ash\nOak/2.jpg,Oak"
    matches = match_rows(read_sheet("s.csv", sheet), ["1.jpg", "2.jpg"])
    assert matches.fields == {"2.jpg": {"species": "Oak"}}
    assert [row.line for row in matches.ambiguous] == [2, 3]


@pytest.mark.parametrize(
    ("rows", "cause"), [("z.jpg,Oak", "No row"), ("a.jpg,Oak\na.jpg,Ash", "earlier line")]
)
def test_a_sheet_that_cannot_be_followed_is_refused(rows, cause):
    with pytest.raises(WoodcoreError, match=cause):
        match_rows(read_sheet("s.csv", f"file,species\n{rows}".encode()), ["a.jpg"])


def test_a_row_does_not_label_two_uploads_of_one_name():
    sheet = read_sheet("s.csv", b"file,species\na.jpg,Oak\nb.jpg,Ash")
    assert list(match_rows(sheet, ["a.jpg", "a.jpg", "b.jpg"]).fields) == ["b.jpg"]


def test_marks_for_a_missing_value_are_empty_cells():
    assert contents(b"file,species,split,um_per_px\na,Oak,NA,n/a") == {"a": {"species": "Oak"}}
