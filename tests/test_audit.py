import io
import shutil

import pytest
import torch
from PIL import Image, ImageEnhance, ImageFilter

from tests.support import by_file, decide, encoded, import_folder, speckle, write_files
from woodcore.annotation.items import describe_images, similar_images
from woodcore.annotation.queues import QueueChoice, open_queue
from woodcore.audit.findings import Opinion, last_audit
from woodcore.audit.labels import doubtful_labels
from woodcore.audit.opinions import Neighbourhood
from woodcore.audit.running import run_audit
from woodcore.curation.determinations import redetermine
from woodcore.curation.taxa import rename_taxon
from woodcore.demo.collection import Shot, all_shots, draw
from woodcore.progress import silent

CEDRELA = "Cedrela odorata"


def picture(block, wood=CEDRELA):
    return Image.open(io.BytesIO(draw(Shot(wood, block, 2))[0]))


@pytest.fixture
def planted(trained, drawn, tmp_path):
    copy = Image.open(drawn[0] / "32-0.jpg").transpose(Image.Transpose.ROTATE_90).resize((300, 300))
    pictures = {
        "blurred.png": encoded(picture(5).filter(ImageFilter.GaussianBlur(3))),
        "burnt.png": encoded(ImageEnhance.Brightness(picture(6)).enhance(3)),
        "copy.jpg": encoded(copy, "JPEG", quality=60),
        "noise.png": speckle("noise"),
        "cropped.png": encoded(
            Image.open(drawn[0] / "33-0.jpg").rotate(8).crop((50, 40, 480, 460))
        ),
        "nameless.png": encoded(picture(7)),
    }
    sheet = "file,species,split\n" + "".join(
        f"{name},{CEDRELA},test\n" for name in list(pictures)[:-1]
    )
    import_folder(trained, write_files(tmp_path / "more", pictures), sheet, source="pictures")
    return trained


def test_each_check_finds_what_was_planted(planted, woodcore):
    found = woodcore("audit")
    wrong = next(own for own in found["labels"] if own["specimen"] == "B40")
    assert (sorted(wrong["files"]), wrong["suggested"]) == (["40-0.jpg", "40-1.jpg"], CEDRELA)
    assert {by_file(planted)[file]["taxon"] for file in wrong["neighbours"]} == {CEDRELA}
    assert sorted(own["files"] for own in found["duplicates"]) == [
        ["32-0.jpg", "copy.jpg"],
        ["33-0.jpg", "cropped.png"],
    ]
    assert "in test and train" in found["duplicates"][0]["why"]
    assert "blurred.png" in [own["file"] for own in found["blur"]]
    assert found["exposure"][0]["file"] == "burnt.png"
    assert found["outliers"][0]["file"] == "noise.png"
    typical = [own["specimen"] for own in found["archetypes"] if own["taxon"] == "Khaya ivorensis"]
    assert len(set(typical) - {"B40"}) == 3
    for check in ("labels", "archetypes"):
        scores = [own["score"] for own in found[check]]
        assert scores == sorted(scores, reverse=True)

    audit, images = last_audit(planted), by_file(planted)
    (item,) = describe_images(planted, [images["nameless.png"]["hash"]], audit)["items"]
    assert item["suggestion"]["taxon"] == CEDRELA
    similar = similar_images(planted, images["31-0.jpg"]["hash"], audit)[:3]
    drawn_as = [CEDRELA if own["file"] in wrong["files"] else own["taxon"] for own in similar]
    assert drawn_as == [CEDRELA] * 3
    assert "31-0.jpg" not in [own["file"] for own in similar]
    assert (
        images["40-0.jpg"]["hash"] in open_queue(planted, QueueChoice("doubtful"), audit).images[:5]
    )

    woodcore(
        "audit",
        "--accept",
        *(found[check][0]["id"] for check in ("duplicates", "exposure", "archetypes")),
    )
    marks = {file: image["mark"] for file, image in by_file(planted).items() if image["mark"]}
    assert marks == {
        found["duplicates"][0]["files"][1]: "exclude",
        "burnt.png": "exclude",
        found["archetypes"][0]["file"]: "archetype",
    }


def test_a_doubt_about_a_poor_image_says_so():
    images = [
        {"hash": name, "taxon": taxon, "specimen": name}
        for name, taxon in {"sharp": "Oak", "blurred": "Oak", "other": "Ash"}.items()
    ]
    opinions = [Opinion("Ash", 0.9, doubt, []) for doubt in (2, 2, -2)]
    near = Neighbourhood.of(torch.eye(3), silent)
    sharp, blurred = doubtful_labels(images, opinions, near, {"blurred"})
    assert sharp.why == "This Oak looks more like Ash (90%)."
    assert blurred.why.startswith(f"{sharp.why} Blur or poor exposure may be the cause")


def test_the_saved_audit_is_the_one_that_was_made(trained):
    made, saved = run_audit(trained), last_audit(trained)
    assert (saved.findings, dict(saved.opinions)) == (made.findings, made.opinions)
    assert len(saved.opinions) == 42 and "no such image" not in saved.opinions


def doubted(found):
    return [own["specimen"] for own in found["labels"]]


def test_a_dismissed_finding_stays_dismissed(trained, woodcore):
    first = woodcore("audit")["labels"][0]
    assert "B40" not in doubted(woodcore("audit", "--dismiss", first["id"]))
    decide(trained, rename_taxon, "Khaya ivorensis", "Khaya anthotheca")
    shutil.rmtree(trained.cache)
    assert first["specimen"] == "B40"
    assert "B40" not in doubted(woodcore("audit"))
    assert "No finding" in woodcore("audit", "--accept", first["id"], fails=True)


def test_a_correction_that_a_model_prompted_is_declared(trained, woodcore):
    before = woodcore("evaluate")
    decide(trained, redetermine, "B40", CEDRELA, "the curator", "voucher")
    after = woodcore("train")
    assert after["species"]["accuracy"] > before["species"]["accuracy"]
    assert "disagreed with them: 1 test specimen" in after["caveats"][0]
    assert woodcore("evaluate", "1") == before


def test_the_demo_s_wrong_labels_come_first(demo, woodcore):
    wrong = {shot.specimen: shot.wood for shot in all_shots() if shot.wood != shot.label}
    found = woodcore("audit", "--workspace", demo.root)["labels"][:3]
    assert {own["specimen"]: own["suggested"].split()[0] for own in found} == {
        s: wood.split()[0] for s, wood in wrong.items()
    }


def test_woods_of_one_specimen_are_said_to_be_unchecked(workspace, tmp_path, woodcore):
    import_folder(
        workspace, write_files(tmp_path / "few", ["Ash/B1/a.png", "Ash/B1/b.png", "Oak/B2/a.png"])
    )
    found = woodcore("audit")
    assert found["labels"] == []
    assert found["notes"] == [
        "Labels not checked, for want of a second specimen or wood: Ash, Oak."
    ]


def test_two_findings_that_begin_with_one_image_have_their_own_ids(
    workspace, drawn, tmp_path, woodcore
):
    original = drawn[0] / "32-0.jpg"
    files = {f"Ash/B1/{name}.jpg": original.read_bytes() for name in "ab"}
    files["Ash/B1/small.png"] = encoded(Image.open(original).resize((300, 300)))
    import_folder(workspace, write_files(tmp_path / "copies", files))
    near, exact = woodcore("audit")["duplicates"]
    assert near["file"] == exact["file"]
    assert near["id"] != exact["id"]
    woodcore("audit", "--accept", near["id"])
    assert by_file(workspace)["Ash/B1/small.png"]["mark"] == "exclude"
