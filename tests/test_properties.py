"""Seeded property tests: names, accession numbers, folders and sheets."""

import csv
import io
import unicodedata

from hypothesis import assume, given
from hypothesis import strategies as some

from tests.support import workbook
from woodcore.collection.file_names import NamePattern
from woodcore.collection.genera import timber_genera
from woodcore.collection.layout import read_layout
from woodcore.collection.matching import Subject, match_rows
from woodcore.collection.names import parse_taxon, tidy
from woodcore.collection.sheets import read_sheet
from woodcore.collection.specimens import accession_number
from woodcore.files import escaped_cell, unescaped_cell

GENERA = timber_genera()
species = some.sampled_from([(genus, own) for genus in GENERA for own in GENERA[genus]])
numbers = some.from_regex(r"([A-Z]{1,3}w?[ -]?)?0{0,3}[1-9]\d{0,4}(E\d|\.0|[a-c])?", fullmatch=True)
numbers = numbers.filter(str.isascii)
authors = some.sampled_from(["", " L.", " (Desr.) A.Juss.", " Koenig", " L. f.", " Aubl"])
cases = some.sampled_from([str, str.lower, str.upper, str.title])
spaces = some.sampled_from([" ", "_", "  ", "\u00a0"])


@given(species, cases, spaces, authors, some.sampled_from(["", " ", "07_", "Fabaceae "]))
def test_a_species_is_one_name_however_it_is_written(pair, case, space, author, prefix):
    taxon = parse_taxon(prefix + case(space.join(pair)) + author, GENERA)
    assert (taxon.name, taxon.genus, taxon.genus_only) == (" ".join(pair), pair[0], False)


@given(
    some.text(max_size=30)
    | some.tuples(species, some.text(max_size=12)).map(lambda own: f"{own[0][0]} {own[1]}")
)
def test_any_text_is_a_tidy_name_or_none(label):
    taxon = parse_taxon(label, GENERA)
    assert parse_taxon(unicodedata.normalize("NFD", label), GENERA) == taxon
    assert taxon is None or (taxon.name and taxon.name == tidy(taxon.name))


@given(some.lists(numbers, min_size=2, max_size=6, unique=True), some.booleans())
def test_accession_numbers_match_only_themselves(own, as_workbook):
    assert list(map(accession_number, own)) == own
    rows = [["specimen", "drawer"], *([number, f"d{i}"] for i, number in enumerate(own[1:], 1))]
    content = workbook(*rows) if as_workbook else "\n".join(map(",".join, rows)).encode()
    subjects = [Subject(f"p{i}.png", None, number) for i, number in enumerate(own)]
    matches = match_rows(read_sheet("s", content), subjects)
    assert matches.fields == {i: {"drawer": f"d{i}"} for i in range(1, len(own))}


@given(
    some.lists(some.tuples(species, numbers), min_size=2, max_size=5, unique_by=lambda own: own[0]),
    some.sampled_from(["", "export/", "data/2021/"]),
    some.sampled_from([None, "train", "val", "test"]),
    some.sampled_from(["{0} {1}", "{0}_{1}", "{0}/{1}", "{0}/{0} {1}", "Fabaceae/{0}/{1}"]),
    some.booleans(),
)
def test_folder_layouts(blocks, wrapper, split, form, numbered):
    paths = [
        wrapper + "/".join(filter(None, (split, form.format(*pair), number * numbered, "a.jpg")))
        for pair, number in blocks
    ]
    for (pair, number), reading in zip(blocks, read_layout("photos", paths, GENERA), strict=True):
        assert parse_taxon(reading.fields["species"], GENERA).name == " ".join(pair)
        assert reading.fields.get("specimen") == (number if numbered else None)
        assert reading.fields.get("split") == split


@given(
    species,
    numbers,
    some.sampled_from(["{0}_{1}_{2}_03", "{2}_{0}_{1}", "IMG_{0} {1}_{2}", "2021_{2}_{0}_{1}_x10"]),
)
def test_one_marked_example_reads_the_other_names(pair, number, form):
    example = form.format("Khaya", "ivorensis", "B12") + ".jpg"
    pattern = NamePattern.quoted(example, {"species": "Khaya ivorensis", "specimen": "B12"})
    said = pattern.read(f"folder/{form.format(*pair, number)}.JPG")
    assert said["specimen"] == number
    assert parse_taxon(said["species"], GENERA).name == " ".join(pair)


notes = some.text(some.sampled_from("abcçéã ,;\t\"'|=<\n"), min_size=1, max_size=12).map(str.strip)


@given(
    some.lists(some.tuples(numbers, notes), min_size=1, max_size=5),
    some.sampled_from(",;\t"),
    some.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    some.sampled_from(["\n", "\r\n"]),
    some.sampled_from([[], [["Xylarium list"]], [["Species"], []]]),
    cases,
)
def test_a_sheet_reads_the_same_however_it_is_saved(rows, separator, encoding, ending, title, case):
    assume(all(note for _, note in rows))
    text = io.StringIO()
    cells = [[f"{i}.png", number, escaped_cell(note)] for i, (number, note) in enumerate(rows)]
    writer = csv.writer(text, delimiter=separator, lineterminator=ending)
    writer.writerows([*title, [case("file"), case("specimen"), "note"], *cells, []])
    sheet = read_sheet("s.csv", text.getvalue().encode(encoding))
    assert [(row.said["specimen"], row.fields["note"]) for row in sheet.rows] == rows


@given(some.text(some.sampled_from("'=-+@1a "), max_size=5))
def test_escaping_a_cell_loses_nothing(text):
    assert unescaped_cell(escaped_cell(text)) == text
    assert not escaped_cell(text).startswith(("=", "+", "@"))
