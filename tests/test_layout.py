import pytest

from woodcore.collection.genera import timber_genera
from woodcore.collection.layout import read_layout
from woodcore.collection.names import parse_taxon

KHAYA = "Khaya ivorensis"


def understood(source, paths, roles=()):
    fields = read_layout(source, paths, timber_genera(), roles)[0].fields
    taxon = parse_taxon(fields.get("species", ""), timber_genera())
    return taxon and taxon.name, fields.get("specimen"), fields.get("split")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Khaya ivorensis/a.jpg", (KHAYA, None, None)),
        ("Khaya ivorensis/0042/a.jpg", (KHAYA, "0042", None)),
        ("Khaya ivorensis/0042/cross-section/a.jpg", (KHAYA, "0042", None)),
        ("val/Khaya_ivorensis/a.jpg", (KHAYA, None, "val")),
        ("Khaya ivorensis/test/a.jpg", (KHAYA, None, "test")),
        ("Khaya/Khaya ivorensis/a.jpg", (KHAYA, None, None)),
        ("Khaya/ivorensis/B7/a.jpg", (KHAYA, "B7", None)),
        ("Meliaceae/Khaya/K. ivorensis/a.jpg", (KHAYA, None, None)),
        ("Khaya/MADw 12/a.jpg", ("Khaya sp.", "MADw 12", None)),
        ("Khaya/block 1/a.jpg", ("Khaya sp.", "block 1", None)),
        ("images/monday/Khaya_ivorensis/a.png", (KHAYA, None, None)),
        ("images/monday/Genus_species/a.png", (None, None, None)),
        ("Teak/block 1/a.jpg", ("Teak", "block 1", None)),
        ("Teak/alpha/a.jpg", ("Teak", "alpha", None)),
        ("Khaya_ivorensis_001.jpg", (KHAYA, None, None)),
        ("IMG_0001.jpg", (None, None, None)),
    ],
)
def test_layouts(path, expected):
    assert understood("photos", [path, "Other/b.jpg"]) == expected


def test_a_folder_that_holds_everything_is_packaging():
    assert understood("x", ["export/Teak/a.jpg", "export/Oak/b.jpg"]) == ("Teak", None, None)


def test_the_imported_folder_can_be_the_name():
    assert understood(KHAYA, ["B1/a.jpg", "B2/b.jpg"]) == (KHAYA, "B1", None)
    assert understood("Khaya", ["ivorensis/a.jpg", "anthotheca/b.jpg"]) == (KHAYA, None, None)
    assert understood("Khaya photos", ["Acajou/a.jpg", "Oak/b.jpg"]) == ("Acajou", None, None)
    assert understood("Khaya", ["Khaya_ivorensis_1.jpg"]) == (KHAYA, None, None)


def test_the_guess_can_be_overruled():
    roles = ["specimen", "species"]
    assert understood("x", ["B1/Teak/a.jpg", "B2/Oak/b.jpg"], roles) == ("Teak", "B1", None)
