from collections import Counter

import pytest

from woodcore.collection.genera import timber_genera
from woodcore.collection.names import Taxon, family_name, parse_taxon
from woodcore.collection.spelling import suggest_spellings

GENERA = timber_genera()


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Diospyros ebenum Koenig", "Diospyros ebenum"),
        ("Khaya senegalensis (Desr.) A.Juss.", "Khaya senegalensis"),
        ("Tectona grandis L. f.", "Tectona grandis"),
        ("  KHAYA_IVORENSIS ", "Khaya ivorensis"),
        ("khaya\u00a0 Ivorensis", "Khaya ivorensis"),
        ("Khaya-ivorensis", "Khaya ivorensis"),
        ("Khaya\u200b ivorensis\x00", "Khaya ivorensis"),
        ("07_Khaya_ivorensis", "Khaya ivorensis"),
        ("Meliaceae Cedrela Odorata_CEDRO", "Cedrela odorata"),
        ("Populus x canadensis", "Populus × canadensis"),
        ("Populus ×canadensis Moench", "Populus × canadensis"),
        ("Eucalyptus grandis X E. urophylla", "Eucalyptus grandis × urophylla"),
        ("Pinus nigra Arnold ssp. laricio", "Pinus nigra subsp. laricio"),
        ("Ephedra californica", "Ephedra californica"),
    ],
)
def test_species_take_one_form(label, name):
    taxon = parse_taxon(label, GENERA)
    assert taxon == Taxon(name, name.split()[0])
    assert parse_taxon(name, GENERA) == taxon


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Intsia.spp", "Intsia sp."),
        ("intsia SP", "Intsia sp."),
        ("Khaya", "Khaya sp."),
        ("Khaya A.Juss.", "Khaya sp."),
        ("Khaya sp. 2", "Khaya sp. 2"),
        ("Khaya sp2", "Khaya sp. 2"),
        ("Khaya cf.ivorensis", "Khaya cf. ivorensis"),
        ("cf. Khaya ivorensis", "Khaya cf. ivorensis"),
        ("Khaya ivorensis?", "Khaya cf. ivorensis"),
        ("Ephedra spp.", "Ephedra sp."),
    ],
)
def test_woods_known_only_to_genus(label, name):
    assert parse_taxon(label, GENERA) == Taxon(name, name.split()[0], genus_only=True)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("RED OAK", "Red oak"),
        ("african_Mahogany", "African mahogany"),
        ("Peroba rosa", "Peroba rosa"),
        ("Ipe\u0302", "Ipê"),
        ("class 12", "Class 12"),
        ("0042", "0042"),
        ("紫檀", "紫檀"),
    ],
)
def test_common_names_have_no_genus(label, name):
    assert parse_taxon(label, GENERA) == Taxon(name)


@pytest.mark.parametrize("label", ["", " ", "Genus_species", "Unknown", "N/A"])
def test_placeholders_are_not_names(label):
    assert parse_taxon(label, GENERA) is None


def test_old_family_names_join_the_present_ones():
    assert family_name("LEGUMINOSAE-Papilionoideae") == family_name("fabaceae ") == "Fabaceae"


def test_spellings_are_offered_for_slips_but_not_for_congeners():
    labels = ["Cinnamomum czmphora", "Swietnia macrophylla", "Khaya grandifoliola", "Khaya sp."]
    labels += ["Acer saccharum", "Acer saccharinum", "Inga edulis", "Inga edulis", "Inga edullis"]
    assert suggest_spellings(Counter(parse_taxon(name, GENERA) for name in labels), GENERA) == {
        "Cinnamomum czmphora": "Cinnamomum camphora",
        "Swietnia macrophylla": "Swietenia macrophylla",
        "Inga edullis": "Inga edulis",
    }
