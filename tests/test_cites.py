import csv
import io
from datetime import date

import pytest

from woodcore.errors import WoodcoreError
from woodcore.screening.cites import Listing, bundled_table
from woodcore.screening.cites_exports import read_export

DAY = date(2026, 1, 2)
SPECIES_PLUS = [
    "Kingdom|Family|Genus|Species|Scientific Name|Rank|Listing|Party|Listed under|Full note|# Full note",
    "Animalia|Felidae|Panthera|leo|Panthera leo|SPECIES|I/II||Panthera leo||",
    "Plantae|Leguminosae|Dalbergia|nigra|Dalbergia nigra|SPECIES|I||Dalbergia nigra||",
    "Plantae|Leguminosae|Dalbergia|retusa|Dalbergia retusa|SPECIES|II||Dalbergia spp.||**II** #15 All, or as # 4",
    "Plantae|Meliaceae|Khaya|anthotheca|Khaya anthotheca|SPECIES|II||Khaya spp.|**II** [GENUS listing Khaya spp.]\nAfrican populations|**II** #17 Logs",
    "Plantae|Fagaceae|Quercus|mongolica|Quercus mongolica|SPECIES|III|RU|Quercus mongolica||**III** #5 Logs",
]  # fmt: skip
CHECKLIST = [
    "Kingdom|Genus|Species|FullName|RankName|CurrentListing|FullAnnotationEnglish|#AnnotationSymbol|#Annotation",
    "Plantae|Dalbergia||Dalbergia|GENUS|I/II|Appendix II:|#15|Appendix II: All",
    "Plantae|Dalbergia|nigra|Dalbergia nigra|SPECIES|I|Appendix I:||Appendix I:",
    "Plantae|Dalbergia|retusa|Dalbergia retusa|SPECIES|II|Appendix II:|#15|Appendix II: All",
    "Plantae|Khaya||Khaya|GENUS|II/NC|Appendix II: <i>African</i> populations|#17|Appendix II: Logs",
    "Plantae|Quercus||Quercus|GENUS|III/NC|||Appendix III:",
    "Plantae|Quercus|robur|Quercus robur|SPECIES|NC|||",
    "Plantae|Quercus|mongolica|Quercus mongolica|SPECIES|III/NC|Appendix III: Listed by RU|#5|Appendix III: Logs",
]  # fmt: skip


def saved(lines, delimiter=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(
        own.split("|") for own in lines
    )
    return text.getvalue().encode(encoding)


def said(name, table=None):
    return " ".join((table or bundled_table()).sentences([("", *name.split())]))


def test_a_listing_shows_its_appendix_scope_annotation_and_date():
    khaya = said("Khaya ivorensis")
    for part in ("Appendix II", "African populations only", "#17: Only logs", "22 Oct 2026"):
        assert part in khaya
    assert "Appendix I," in said("Dalbergia nigra") and "II" not in said("Dalbergia nigra")
    assert "Appendix II" in said("Dalbergia") and "Dalbergia nigra" in said("Dalbergia")
    assert said("Tectona grandis") == "Tectona grandis: no listing in the table of 22 Oct 2026."
    assert "Others of its genus are listed" in said("Quercus robur")
    assert {own.annotation for own in bundled_table().listings} == {"", *bundled_table().covers}


@pytest.mark.parametrize("lines", [SPECIES_PLUS, CHECKLIST], ids=["Species+", "Checklist"])
@pytest.mark.parametrize("way", [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")])
def test_both_exports_give_the_same_listings(lines, way):
    table = read_export("export.csv", saved(lines, *way), DAY)
    assert table.listings == [
        Listing("Dalbergia", "II", "", "#15"),
        Listing("Dalbergia nigra", "I", "", ""),
        Listing("Khaya", "II", "African populations", "#17"),
        Listing("Quercus mongolica", "III", "Listed by RU", "#5"),
    ]
    assert table.covers["#17"] == "Logs"


@pytest.mark.parametrize(
    ("lines", "day", "cause"),
    [
        (SPECIES_PLUS, None, "has no date"),
        (SPECIES_PLUS, date(2999, 1, 1), "still to come"),
        (SPECIES_PLUS[:2], DAY, "lists no trees"),
        ([SPECIES_PLUS[0], SPECIES_PLUS[2].replace("|I|", "|A|")], DAY, "EU Annexes"),
        (["file|species", "a.jpg|Oak"], DAY, "no export from"),
    ],
)
def test_a_wrong_export_is_refused(lines, day, cause):
    with pytest.raises(WoodcoreError, match=cause):
        read_export("export.csv", saved(lines), day)


def test_an_export_replaces_the_table_and_can_be_taken_back(trained, drawn, woodcore, tmp_path):
    def cites():
        return woodcore("identify", drawn[0] / "31-0.jpg")[0]["cites"][0]

    (file := tmp_path / "cites_listings_2026-12-01 10_02.csv").write_bytes(saved(SPECIES_PLUS))
    assert len(woodcore("cites", "--replace", file)["listings"]) == 4
    assert cites() == "Cedrela odorata: no listing in the table of 1 Dec 2026."
    woodcore("cites", "--bundled")
    assert "Neotropical populations only" in cites()
