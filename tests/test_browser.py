"""The built wheel, away from the checkout, in real Chromium."""

import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browsing import click_cell, serving, status_of
from tests.support import MARKUP_NAME, write_files
from woodcore.collection.browsing import list_images
from woodcore.jobs.runs import list_runs


def test_import_train_click_a_cell_and_identify(installed, browser, drawn, workspace, tmp_path):
    folder, sheet = drawn
    requested = []
    browser.on("request", lambda request: requested.append(urlsplit(request.url)))
    with serving(installed, tmp_path) as url:
        page = browser.new_page()
        page.goto(url)
        page.get_by_role("button", name="Import images").click()
        page.get_by_label("Folder or zip", exact=True).fill(str(folder))
        page.keyboard.press("Enter")
        expect(page.get_by_text("42 new images of 0 woods")).to_be_visible()
        page.locator("input[type=file]").set_input_files(sheet)
        expect(page.get_by_text("42 new images of 4 woods")).to_be_visible()
        page.get_by_role("button", name="Save to the collection").click()
        page.get_by_role("button", name="Train a model").click()
        page.get_by_role("button", name="Start training").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.close()

    # The tab and the server are both gone, and training goes on.
    deadline = time.monotonic() + 180
    while list_runs(workspace)[0].active and time.monotonic() < deadline:
        time.sleep(0.2)
    assert list_runs(workspace)[0].finished

    with serving(installed, tmp_path) as url:
        page = browser.new_page()
        page.goto(f"{url}/results")  # a deep link on a cold server
        expect(page.locator(".ytick").last).to_have_text(MARKUP_NAME)
        dialog = page.get_by_role("dialog")
        for _ in range(2):
            click_cell(page, "Khaya ivorensis", "Cedrela odorata")
            expect(dialog).to_contain_text("2 images of Khaya ivorensis taken for Cedrela odorata")
            expect(dialog.locator("figure img")).to_have_count(2)
            expect(dialog).to_contain_text("40-0.jpg")
            chart = page.locator(".js-plotly-plot").element_handle()
            page.keyboard.press("Escape")
            chart.wait_for_element_state("hidden")

        page.get_by_role("link", name="Identify").click()
        page.locator("input[type=file]").set_input_files(folder / "41-0.jpg")
        expect(page.get_by_text(f"Looks like {MARKUP_NAME}")).to_be_visible()
        expect(page.locator(".wc-name")).to_have_count(3)
        expect(page.locator("figure img")).to_have_count(10)
    assert {address.hostname for address in requested} - {None} == {"127.0.0.1"}
    assert "/x" not in {address.path for address in requested}


def test_an_uploaded_folder_keeps_its_names(installed, browser, workspace, tmp_path):
    folder = write_files(tmp_path / "photos", ["Oak/B1/a.png", "Ash/B2/a.png"])
    with serving(installed, tmp_path) as url:
        page = browser.new_page()
        page.goto(f"{url}/import")
        page.get_by_text("Upload a folder").click()
        page.locator("input[webkitdirectory]").set_input_files(folder)
        expect(page.get_by_text("2 new images of 2 woods")).to_be_visible()
        page.get_by_role("button", name="Save to the collection").click()
        expect(page.get_by_text("Imported 2 images.")).to_be_visible()
    assert [(i["taxon"], i["specimen"]) for i in list_images(workspace)] == [
        ("Ash", "B2"),
        ("Oak", "B1"),
    ]


def test_the_wheel_has_one_name_and_serves_only_this_computer(installed, tmp_path):
    assert {p.name for p in installed.iterdir() if "dist-info" not in p.name} == {"bin", "woodcore"}
    with serving(installed, tmp_path) as url:
        assert urlsplit(url).hostname == "127.0.0.1"
        assert (status_of(url), status_of(url, host="elsewhere.test")) == (200, 400)
