from types import SimpleNamespace

import pytest

from tests.support import MARKUP_NAME, decide, manifest_row
from woodcore.collection.genera import timber_genera
from woodcore.curation.taxa import TRADE_NAME, add_alias, rename_taxon
from woodcore.screening.answers import Answer
from woodcore.screening.claims import Judge
from woodcore.screening.meanings import bundled_trade_names
from woodcore.vocabulary import RANKS

KHAYA, SENEGAL, TEAK = "Khaya ivorensis", "Khaya senegalensis", "Tectona grandis"
FAMILIES = {"Khaya": "Meliaceae", "Swietenia": "Meliaceae", "Cedrela": "Meliaceae"}
FAMILIES |= {"Tectona": "Lamiaceae", "Intsia": "Fabaceae", "Handroanthus": "Bignoniaceae"}
TAXA = [KHAYA, SENEGAL, TEAK, "Intsia sp.", "Handroanthus serratifolius", "Mogno", "Oak"]
OTHER_NAMES = {"Khaya klainei": [KHAYA], "Acajou": [KHAYA, "Cedrela odorata", "Intsia bijuga"]}


def judge(taxa=TAXA, rank="species", groups=()):
    def row(taxon):
        genus = taxon.split()[0]
        names = {"species": taxon, "genus": genus, "family": FAMILIES.get(genus, genus)}
        names |= dict(groups).get(taxon, {})
        return manifest_row(taxon=taxon, label=names[rank], **names)

    rows = list(map(row, taxa))
    ranks, labels = RANKS[RANKS.index(rank) :], [own.label for own in rows]
    settings = SimpleNamespace(rank=rank, ranks=ranks, labels=labels)
    return Judge(SimpleNamespace(manifest=rows, settings=settings), FAMILIES, OTHER_NAMES)


def verdict(judge, claim, taxon, rank="species"):
    return judge.verdict(judge.claim(claim), Answer(taxon, taxon and rank))


@pytest.mark.parametrize(
    "claim",
    [
        *(
            KHAYA,
            " khaya  IVORENSIS ",
            "Khaya_ivorensis",
            "Khaya ivorensis A.Chev.",
            "K. ivorensis",
        ),
        *(
            "Khaya",
            "Khaya spp.",
            "Meliaceae",
            "Khaya klainei Pierre",
            "ACAJOU",
            "“Khaya ivorensis”",
        ),
        *("African mahogany", "african-mahogany", "Mahogany (Khaya ivorensis)", "Khaya ivorensis."),
        *("Khaya senegalensis, Khaya ivorensis", "Khaya senegalensis / K. ivorensis"),
        *("Khaya senegalensis/ivorensis", "KHAYA SENEGALENSIS KHAYA IVORENSIS"),
        *("Khaya ivorensis - African mahogany", "Mahogany, African", "cf. Khaya senegalensis"),
    ],
)
def test_another_name_of_the_same_wood_is_consistent(claim):
    assert verdict(judge(), claim, KHAYA).name == "consistent"


@pytest.mark.parametrize(
    ("claim", "taxon", "rank", "expected"),
    [
        (SENEGAL, KHAYA, "species", "inconsistent"),
        ("Teak", KHAYA, "species", "inconsistent"),
        ("Mahogany (Khaya senegalensis)", KHAYA, "species", "inconsistent"),
        ("Khaya (Khaya senegalensis)", KHAYA, "species", "inconsistent"),
        ("IPE", "Handroanthus serratifolius", "species", "consistent"),
        (KHAYA, "Khaya", "genus", "inconclusive"),
        (TEAK, "Tectona", "genus", "inconclusive"),
        ("Khaya", "Khaya", "genus", "consistent"),
        (TEAK, "Khaya", "genus", "inconsistent"),
        (TEAK, None, None, "inconclusive"),
        ("Intsia bijuga", "Intsia sp.", "species", "inconclusive"),
        ("Merbau", "Intsia sp.", "species", "consistent"),
        ("Intsia bijuga", TEAK, "species", "inconsistent"),
        ("Acajou", SENEGAL, "species", "inconsistent"),
        ("Khaya anthotheca", KHAYA, "species", "not-covered"),
        ("Swietenia macrophylla", None, None, "not-covered"),
        ("Snakewood", KHAYA, "species", "not-covered"),
        ("unknown", KHAYA, "species", "not-covered"),
        ("mogno", "Mogno", "species", "consistent"),
        ("Mogno", TEAK, "species", "inconsistent"),
        ("Quercus", "Oak", "species", "consistent"),
        ("Quercus robur", "Oak", "species", "inconclusive"),
        (f"{KHAYA} or Khaya anthotheca", SENEGAL, "species", "inconclusive"),
    ],
)
def test_verdicts(claim, taxon, rank, expected):
    assert verdict(judge(), claim, taxon, rank).name == expected


def test_a_slip_is_offered_but_never_taken():
    slipped = verdict(judge(), "Tectona grandus", KHAYA)
    assert (slipped.name, f"Did you mean {TEAK}?" in slipped.why) == ("not-covered", True)


@pytest.mark.parametrize(("rank", "name"), [("genus", "Khaya"), ("family", "Meliaceae")])
def test_a_coarser_model_confirms_no_species(rank, name):
    coarse = judge(rank=rank)
    found = [verdict(coarse, claim, name, rank).name for claim in ("Khaya anthotheca", name, TEAK)]
    assert found == ["inconclusive", "consistent", "inconsistent"]


def test_a_group_confirms_only_a_claim_that_holds_all_of_it():
    group = {"species": "Khaya + Swietenia", "genus": "Khaya + Swietenia"}
    members = {KHAYA: group, "Swietenia macrophylla": group}
    grouped = judge([*members, TEAK], groups=members)
    found = [verdict(grouped, own, group["species"]).name for own in (KHAYA, "Mahogany", TEAK)]
    assert found == ["inconclusive", "consistent", "inconsistent"]


def test_the_bundled_trade_names_are_of_known_genera():
    genera = {taxon.split()[0] for taxa in bundled_trade_names().values() for taxon in taxa}
    assert genera and genera <= timber_genera().keys()


def test_claims_follow_the_curators_names(trained, drawn, woodcore):
    def verdicts(claim):
        pictures = [drawn[0] / "31-0.jpg", drawn[0] / "41-0.jpg", drawn[1]]
        return [own["verdict"] for own in woodcore("identify", *pictures, "--claim", claim)]

    assert verdicts(MARKUP_NAME) == ["inconsistent", "consistent", "inconclusive"]
    decide(trained, rename_taxon, "Cedrela odorata", "Cedrela mexicana")
    decide(trained, add_alias, "Cedro", TRADE_NAME, "Cedrela")
    for claim in ("Cedrela mexicana", "Cedrela odorata", "cedro"):
        assert verdicts(claim) == ["consistent", "inconsistent", "inconclusive"]
    assert verdicts(" ") == [None] * 3


def test_false_alarms_are_counted_on_the_test_specimens(trained, woodcore):
    claims = woodcore("evaluate")["claims"]
    # One test block of Cedrela is labelled Khaya, so its label is refuted and 'Cedrela' passes.
    for name in ("false_alarms", "missed_substitutions"):
        assert (claims[name]["n"], claims[name]["specimens"], claims[name]["count"]) == (10, 5, 2)
