"""The Review page, in real Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.planting import MARKED, plant
from tests.browsing import click_cell, drag, saved, settled
from tests.support import MARKUP_NAME, decide, import_folder, wood, write_files
from woodcore.annotation.layers import describe_layer
from woodcore.audit.running import run_audit
from woodcore.curation.features import edit_profile, features

_PIXELS = """canvas => [canvas.width, canvas.height,
    [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]]"""


def mapped(page, method="matched"):
    expect(page.locator(f".label-map[data-map='{method}']")).to_be_visible()


def shown(page, pane):
    width, height, data = page.locator(f".pane.{pane} canvas").last.evaluate(_PIXELS)
    return np.array(data).reshape(height, width, 4)


def on_screen(page, pane, size, point):
    box = page.locator(f"{pane} canvas").bounding_box()
    frame = np.array([box["width"], box["height"]])
    zoom = (frame / size).min()
    return (
        [box["x"], box["y"]] + frame / 2 + zoom * (np.array(point) - np.array(size) / 2)
    ).tolist()


def test_from_a_matrix_cell_to_a_map_a_finding_and_a_flagged_specimen(trained, page):
    for taxon, state in (("Cedrela odorata", "present"), ("Khaya ivorensis", "absent")):
        decide(trained, edit_profile, taxon, next(iter(features())), state)
    page.visit("results")
    click_cell(page, "Khaya ivorensis", "Cedrela odorata")
    page.get_by_role("dialog").get_by_role("button", name="See why").click()
    mapped(page)
    expect(page.locator(".rival-map h3")).to_have_text("Predicted: Cedrela odorata")
    expect(page.locator(".separates")).to_contain_text("presentabsenttells them apart")
    page.keyboard.press("x")
    mapped(page, "matched contrast")
    page.get_by_label("Kind of map").select_option("Attention rollout")
    mapped(page, "rollout")
    page.keyboard.press("w")
    expect(page.locator(".cues")).to_contain_text("times chance")
    page.keyboard.type("lmu")
    expect(page.locator(".status")).to_contain_text("Image 2 of 2 · 1 of 2 reviewed")
    saved(page)
    page.get_by_text("Why it fails", exact=True).click()
    expect(page.get_by_text("A curator should settle the flags")).to_be_visible()
    page.get_by_role("link", name="Curate").click()
    expect(page.get_by_text("B40 · Khaya ivorensis: misidentification")).to_be_visible()


def test_heat_lies_on_the_cue_and_the_panes_move_together(planted, page, tmp_path):
    size = (640, 400)
    marked = plant(wood(size), np.random.default_rng(0))
    files = write_files(tmp_path / "more", {"new.png": marked.content})
    import_folder(planted, files, species=MARKED, source="New")
    page.visit("review")
    page.get_by_text("Collection map", exact=True).click()
    page.get_by_role("button", name="Draw the map").click()
    page.get_by_text("Source", exact=True).click()
    point = page.locator(".scatterlayer .trace:first-child:has(> .points > :only-child) .point")
    box = point.bounding_box()
    settled(page)
    page.get_by_role("button", name="Box select").click()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    drag(page, (x - 6, y - 6), (x + 6, y + 6))
    expect(page.locator(".wc-gallery")).to_contain_text("new.png")
    page.get_by_role("button", name="Review 1 image").click()
    mapped(page)

    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.url))
    page.get_by_label("Threshold").fill("0.8")
    heated = np.argwhere((shown(page, "label-map") != shown(page, "image")).any(2))[:, ::-1]
    box = page.locator(".label-map canvas").bounding_box()
    cue = on_screen(page, ".label-map", size, np.argwhere(marked.cue).mean(0)[::-1])
    assert heated.mean(0) + np.array([box["x"], box["y"]]) == pytest.approx(cue, abs=15)
    page.get_by_label("Opacity").fill("0")
    before = shown(page, "image")
    page.mouse.move(*cue)
    page.mouse.wheel(0, -500)
    drag(page, cue, [cue[0] + 30, cue[1] + 20])
    assert np.abs(shown(page, "image") - before).mean() > 5
    assert np.abs(shown(page, "image") - shown(page, "label-map")).mean() < 1
    assert asked == []
    page.keyboard.press("d")
    expect(page.locator(".tests")).to_contain_text(f"{MARKED}: This map does better")


def test_an_audit_finding_leads_to_its_maps(trained, page):
    doubt = next(own for own in run_audit(trained).findings if own.check == "labels")
    page.visit("curate")
    page.get_by_text("Audit", exact=True).click()
    # By its key, since the next finding's button may be drawn sooner.
    page.locator(f".st-key-review-{doubt.id}").get_by_role("button", name="See why").click()
    mapped(page)
    expect(page.locator(".pane.image header")).to_contain_text("Labelled Khaya ivorensisB40")
    expect(page.locator(".rival-map h3")).to_contain_text("Cedrela odorata")
    page.get_by_text("Look-alikes", exact=True).click()
    expect(page.locator(".textpoint", has_text=MARKUP_NAME)).to_have_count(2)


def test_an_anatomist_corrects_the_vessels_and_rays(imported, page):
    page.visit("annotate")
    expect(page.locator(".status")).to_contain_text("Image 1 of")
    image = page.locator(".viewer").get_attribute("data-image")
    found, figures = describe_layer(imported, image), page.locator(".anatomy dl")
    count = int(dict(found["lines"])["Vessels"])
    settled(page)
    page.keyboard.press("h")
    page.locator(".anatomy").get_by_role("button", name="Vessels").click()
    expect(figures).to_contain_text(f"Vessels{count}T")

    def at(*point):
        return on_screen(page, ".stage", (512, 512), point)

    x, y = min((np.mean(own, 0) for own in found["found"]), key=lambda own: np.abs(own - 256).sum())
    page.mouse.click(*at(x, y))
    expect(figures).to_contain_text(f"Vessels{count - 1}T")
    drag(page, at(x - 6, y), at(x + 6, y))
    expect(figures).to_contain_text(f"Vessels{count}T")
    (drawn,) = describe_layer(imported, image)["drawn"].values()
    assert np.ptp(drawn, axis=0) == pytest.approx([12, 12], abs=1)
    page.get_by_role("button", name="Ray direction").click()
    drag(page, at(100, 400), at(400, 100))
    expect(figures).to_contain_text("45° clockwise")
    page.get_by_role("button", name="Ray spacing").click()
    drag(page, at(100, 100), at(400, 100))
    page.keyboard.type("10\n")
    expect(figures).to_contain_text("Ray spacing21.")
    page.keyboard.type("uu")
    expect(figures).not_to_contain_text("45° clockwise")


def test_two_pages_may_load_the_network_at_once(trained, page):
    page.visit("review")
    expect(page.locator(".status")).to_contain_text("Image 1 of")
    page.visit("identify")  # while the maps that were asked for are still loading it
    expect(page.get_by_role("button", name="Or try one of the test images")).to_be_visible()
    settled(page)
    assert "met a fault" not in page.get_by_test_id("stMain").inner_text()
