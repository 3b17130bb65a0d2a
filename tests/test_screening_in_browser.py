import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browsing import settled
from tests.support import MARKUP_NAME
from woodcore.screening.cases import LONGEST_NOTE, LONGEST_REFERENCE, list_cases

PHONE = {"width": 380, "height": 800}


def printed_pages(page, file, paper):
    page.goto(file.as_uri())
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def downloaded(page, label, file):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(file)
    return file


def overflows(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth")


def test_from_an_upload_on_a_phone_to_one_printed_page(trained, page, drawn, tmp_path):
    requested = []
    page.on("request", lambda request: requested.append(urlsplit(request.url)))
    page.set_viewport_size(PHONE)
    page.visit("identify")
    page.get_by_label("Name on the manifest").fill("Mahogany")
    page.get_by_text("The pictures show one piece").click()
    settled(page)
    pictures = [drawn[0] / f"3{block}-{view}.jpg" for block in range(1, 5) for view in (0, 1)]
    page.locator("input[type=file]").set_input_files(pictures)
    expect(page.locator("figure", has_text=".jpg")).to_have_count(8)
    answers = page.locator(".wc-answer b")
    expect(answers).to_have_text(["Inconsistent with the claim", "Looks like Cedrela odorata"])
    settled(page)
    assert not overflows(page)

    page.get_by_label("Shipment or case reference").fill(MARKUP_NAME.ljust(LONGEST_REFERENCE, "W"))
    page.get_by_role("button", name="Keep as a case").click()
    longest = (f"{MARKUP_NAME} Check the rays. " * 20)[:LONGEST_NOTE]
    page.get_by_label("Question, if any").fill(longest)
    page.get_by_role("button", name="Refer to an anatomist").click()
    expect(page.get_by_label("The anatomist's opinion")).to_be_visible()
    page.visit("cases")
    page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_label("The anatomist's opinion").fill(longest)
    page.get_by_role("button", name="Record the opinion").click()
    sheet = page.frame_locator("iframe")
    expect(sheet.get_by_role("row", name="Anatomist")).to_contain_text(MARKUP_NAME)
    sheet.locator("body").evaluate(
        "() => addEventListener('beforeprint', () => document.body.id = 'printed')"
    )
    sheet.get_by_role("button", name="Print").click()
    expect(sheet.locator("#printed")).to_be_attached()
    assert not overflows(page)
    assert [case.state for case in list_cases(trained)] == ["examined"]

    file = downloaded(page, "Download its page", tmp_path / "case.html")
    assert [printed_pages(page, file, paper) for paper in ("A4", "Letter")] == [1, 1]
    assert {address.hostname for address in requested} - {None} == {"127.0.0.1"}
    assert "/x" not in {address.path for address in requested}


def test_the_camera_s_pictures_add_up_to_one_piece(trained, page):
    page.visit("identify")
    page.get_by_text("The pictures show one piece").click()
    page.get_by_text("Camera", exact=True).click()
    for count in (1, 2):
        settled(page)
        expect(page.locator("video")).to_have_js_property("readyState", 4)  # it has a frame
        page.get_by_role("button", name="Take Photo").click()
        expect(page.locator("figure", has_text="camera-")).to_have_count(count)
        page.get_by_role("button", name="Clear photo").click()
    expect(page.locator(".wc-answer b")).to_have_text(["No answer"])
    page.get_by_role("button", name="Start a new screening").click()
    expect(page.locator(".wc-answer")).to_have_count(0)


def test_the_page_and_the_file_are_one_report(trained, page, tmp_path):
    page.visit("reports")
    expect(page.locator(".tiles")).to_contain_text("Right species")
    shown = page.locator(".summary").text_content()
    page.get_by_role("tab", name="Coverage").click()
    expect(page.get_by_role("img", name="Calibration")).to_be_visible()
    file = downloaded(page, "Report to print", tmp_path / "report.html")
    page.context.set_offline(True)
    assert 2 <= printed_pages(page, file, "A4") <= 5
    assert page.locator(".summary").text_content().split() == shown.split()
    assert page.evaluate("[...document.images].map(own => own.naturalWidth > 0)") == [True] * 2
