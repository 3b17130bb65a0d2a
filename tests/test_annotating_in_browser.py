"""The viewer and the curator's round, in real Chromium."""

import time

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.browsing import drag, saved, settled
from tests.support import (
    MARKUP_NAME,
    by_file,
    decide,
    encoded,
    import_folder,
    wait_for,
    write_files,
)
from woodcore.annotation.items import describe_images
from woodcore.catalog.connection import connect
from woodcore.collection.browsing import list_images
from woodcore.curation.marking import mark_images
from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import finished_run, list_runs

KEYS = {
    "a": "archetype",
    "g": "good",
    "t": "atypical",
    "f": "artifact",
    "m": "suspect",
    "x": "exclude",
}


def annotate(page, place):
    page.visit("annotate")
    expect(page.locator(".status")).to_contain_text(place)
    settled(page)


def red_patch(page):
    """Where the picture's red patch is on the screen: left, top, right, bottom."""
    return page.locator(".stage canvas").evaluate(
        """canvas => {
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const { left, top } = canvas.getBoundingClientRect();
            let box = [1e9, 1e9, 0, 0];
            for (let at = 0; at < data.length; at += 4) {
                if (data[at] < 200 || data[at + 1] > 90) continue;
                const [x, y] = [left + (at / 4) % width, top + Math.floor(at / 4 / width)];
                box = [x, y, x, y].map((n, side) => (side < 2 ? Math.min : Math.max)(box[side], n));
            }
            return box;
        }"""
    )


def outline(page):
    # Found and measured in one step, since each redraw replaces the shape.
    return page.locator(".stage").evaluate(
        """stage => {
            const box = stage.querySelector(".region.artifact polygon").getBoundingClientRect();
            return [box.left, box.top, box.right, box.bottom];
        }"""
    )


def test_regions_are_drawn_edited_and_stay_in_place(workspace, tmp_path, page):
    upright = Image.new("RGB", (2000, 3000), "tan")
    upright.paste("red", (800, 1200, 1200, 1500))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    turned = encoded(upright.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif, quality=95)
    import_folder(workspace, write_files(tmp_path / "photos", {"Oak/a.jpg": turned}))

    def regions():
        saved(page)
        (item,) = describe_images(workspace, [by_file(workspace)["Oak/a.jpg"]["hash"]], None)[
            "items"
        ]
        return {
            own["label"]: [n for point in own["points"] for n in point]
            for own in item["regions"].values()
        }

    annotate(page, "Image 1 of 1")
    left, top, right, bottom = red_patch(page)
    page.keyboard.press("b")
    page.get_by_label("The region shows").select_option("ink")
    drag(page, (left - 50, top), (right - 80, bottom - 30))
    page.keyboard.press("v")
    drag(page, (left - 30, top + 20), (left + 20, top + 20))
    drag(page, (right - 30, bottom - 30), (right, bottom))
    assert regions() == {"ink": pytest.approx([800, 1200, 1200, 1500], abs=8)}

    page.keyboard.press("p")
    page.get_by_label("The region shows").select_option("rays")
    for x, y in ((0, -100), (90, -100), (40, -200)):
        page.mouse.click(left + x, top + y)
    page.keyboard.press("Enter")
    drawn = regions()
    assert len(drawn["rays"]) == 6
    page.keyboard.press("Delete")
    assert list(regions()) == ["ink"]
    page.keyboard.press("u")
    assert regions() == drawn

    annotate(page, "Image 1 of 1")
    expect(page.locator(".region")).to_have_count(2)
    assert outline(page) == pytest.approx(red_patch(page), abs=4)
    with page.expect_response(lambda response: response.url.count(",") == 3 and response.ok):
        page.keyboard.press("1")
    drag(page, (left - 200, bottom + 250), (left - 150, bottom + 200))
    assert red_patch(page)[2] - red_patch(page)[0] == pytest.approx(400, abs=3)
    assert outline(page) == pytest.approx(red_patch(page), abs=10)

    page.keyboard.press("r")
    drag(page, (left, top), (left + 200, top))
    expect(page.locator(".ruler")).to_have_text("200 pixels")
    page.get_by_label("Its length in mm").fill("1")
    page.get_by_role("button", name="Set the scale").click()
    expect(page.locator(".scale-bar")).to_have_text("500 µm")
    saved(page)
    assert list_images(workspace)[0]["um_per_px"] == pytest.approx(5)


def test_of_200_quick_keys_each_lands_once_on_the_image_that_was_showing(workspace, tmp_path, page):
    import_folder(
        workspace, write_files(tmp_path / "photos", [f"Oak/{n:03}.png" for n in range(210)])
    )
    annotate(page, "Image 1 of 210")
    page.locator(".viewer").evaluate(
        """viewer => {
            window.shown = [];
            const note = (changes) => shown.push(...changes.map((change) => change.oldValue));
            const watched = { attributeFilter: ["data-image"], attributeOldValue: true };
            new MutationObserver(note).observe(viewer, watched);
        }"""
    )
    keys, started = [list(KEYS)[n * n % 7 % 6] for n in range(200)], time.monotonic()
    for number, key in enumerate(keys):
        time.sleep(max(0, started + 0.03 * number - time.monotonic()))
        page.keyboard.press(key)
    expect(page.locator(".status")).to_contain_text("Image 201 of 210 · 200 of 210 marked")
    saved(page)
    shown = list(dict.fromkeys(page.evaluate("shown")))[:200]
    marks = {image["hash"]: image["mark"] for image in list_images(workspace) if image["mark"]}
    assert marks == {image: KEYS[key] for image, key in zip(shown, keys, strict=True)}
    with connect(workspace) as catalog:
        marked = "SELECT count(*) FROM decisions WHERE needs = 'annotate'"
        assert catalog.execute(marked).fetchall() == [(200,)]
    annotate(page, "Image 1 of 10 · 200 of 210 marked")


def test_unsaved_work_shows_and_survives_a_reload(imported, page):
    annotate(page, "Image 1 of 42")
    page.route("**/save", lambda route: route.abort())
    page.keyboard.press("n")
    page.keyboard.type(MARKUP_NAME)
    page.keyboard.press("Enter")
    page.get_by_text("hand-lens features", exact=False).last.click()
    page.get_by_text("Vessel contents").click()
    page.get_by_label("Vessel contents: Tyloses").select_option("present")
    page.get_by_role("button", name="Archetype").click()
    expect(page.locator(".status")).to_contain_text("3 not yet saved, and kept in this browser")
    expect(page.locator(".archetypes figure")).to_have_count(1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.visit("")
    page.unroute("**/save")
    annotate(page, "1 of 42 marked")
    (item,) = describe_images(imported, [list_images(imported)[0]["hash"]], None)["items"]
    assert (item["mark"], item["note"], item["features"]) == (
        "archetype",
        MARKUP_NAME,
        {"tyloses": "present"},
    )


def test_the_grid_marks_many_and_a_clash_is_told(imported, page):
    annotate(page, "Image 1 of 42")
    decide(imported, mark_images, list_images(imported)[:1], "exclude")
    page.keyboard.press("o")
    tiles = page.locator(".grid .figures button")
    tiles.first.click()
    tiles.nth(4).click(modifiers=["Shift"])
    page.keyboard.press("g")
    expect(page.get_by_role("alert")).to_contain_text("Yours is kept")
    assert [image["mark"] for image in list_images(imported)[:2]] == ["exclude", None]
    page.get_by_role("button", name="Use mine").click()
    saved(page)
    assert [image["mark"] for image in list_images(imported)[:6]] == ["good"] * 5 + [None]
    page.keyboard.press("?")
    expect(page.locator("dialog")).to_contain_text("Accept the suggested name")


def test_an_unnamed_image_comes_with_a_name_and_its_neighbours(trained, drawn, tmp_path, page):
    again = encoded(Image.open(drawn[0] / "31-0.jpg"))
    import_folder(trained, write_files(tmp_path / "more", {"nameless.png": again}))
    annotate(page, "Image 1 of 43")
    page.get_by_text("Without a name").click()
    expect(page.locator(".status")).to_contain_text("Image 1 of 1")
    page.get_by_role("button", name="Look over the collection").first.click()
    expect(page.get_by_label("Name of the wood")).to_have_value("Cedrela odorata")
    page.keyboard.press("s")
    expect(page.locator(".similar figure").first).to_contain_text("B31")
    page.keyboard.press("y")
    saved(page)
    assert by_file(trained)["nameless.png"]["taxon"] == "Cedrela odorata"


def test_from_a_flag_through_a_new_determination_to_a_new_run(trained, page):
    before = evaluate(finished_run(trained)).as_json()
    page.visit("curate")
    page.get_by_text("Specimens", exact=True).click()
    page.get_by_label("Search", exact=True).fill("B40")
    page.keyboard.press("Enter")
    expect(page.get_by_text("B40 · 2 images · test")).to_be_visible()
    page.get_by_text("Flag it").click()
    page.get_by_label("What makes you doubt it").fill("Marginal bands, as in Cedrela.")
    page.get_by_role("button", name="Raise the flag").click()
    expect(page.get_by_text("It stays out of new runs")).to_be_visible()
    settled(page)
    page.get_by_role("combobox", name="New name").click()
    page.get_by_role("option", name="Cedrela odorata").click()
    page.get_by_label("Determined by").fill("the curator")
    page.get_by_label("Basis").fill("thin sections")
    page.get_by_role("button", name="Re-determine").click()
    expect(page.get_by_role("heading", name="Cedrela odorata")).to_be_visible()

    page.get_by_role("link", name="Results").click()
    expect(page.get_by_text("Since this run: 2 images renamed.")).to_be_visible()
    page.get_by_role("button", name="Retrain").first.click()
    expect(page.get_by_role("button", name="See the results")).to_be_visible()
    old, new = list_runs(trained)
    assert {
        row.label for row in wait_for(new, "finished").folder.manifest if row.specimen == "B40"
    } == {"Cedrela odorata"}
    assert evaluate(old).as_json() == before
