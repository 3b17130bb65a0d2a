"""A person's words stay text on every page, and no page asks another host for anything."""

from dataclasses import replace
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browsing import serving, settled
from tests.support import PASSWORD, by_file, decide, workbook
from tests.test_lab_in_browser import sign_in
from woodcore.api import Lab
from woodcore.collection.sheets import read_sheet
from woodcore.collection.sources import files_at
from woodcore.curation import flags, marking, taxa
from woodcore.jobs.runs import name_run
from woodcore.screening.cases import open_case, refer
from woodcore.screening.screener import Screener
from woodcore.ui.navigation import PAGES
from woodcore.upkeep.accounts import add_account

# If any of it were run, it would show as an element that holds only 'bait', or as a request.
BAIT = '=1+1 <b>bait</b> **bait** "it\'s" ![](x) <img src=x> [bait](x)'
_RENDERED = """() => {
  const found = [];
  const search = (root) => root.querySelectorAll("*").forEach((own) => {
    const run = own.textContent.trim() === "bait" || own.getAttribute("src") === "x";
    if (run) found.push(own.outerHTML);
    if (own.shadowRoot) search(own.shadowRoot);
  });
  search(document);
  return found;
}"""
# Under each page, what to click to see the rest of it.
VIEWS = {
    "Import": ["Past imports"],
    "Collection": ["Counts per wood", "Export"],
    "Annotate": ["Wood profiles"],
    "Curate": ["Open", "Audit", "Names", "CITES"],
    "Results": ["Each wood", "Mistakes", "By mark", "Training"],
    "Review": ["Why it fails", "Cues", "Look-alikes", "Collection map"],
    "Compare": ["Studies", "All runs"],
    "Identify": ["Or try one of the test images"],
    "Cases": ["Open"],
}


def fill_with_bait(workspace, drawn):
    add_account(workspace, BAIT, ["curator", "administrator"], PASSWORD)
    own = replace(workspace, user=BAIT)
    lab, rows = Lab(own), [["file", "specimen", "source", BAIT]]
    rows += [[image["file"], f"{BAIT} {image['specimen']}", BAIT, BAIT] for image in lab.records()]
    lab.update(read_sheet(BAIT, workbook(*rows)))
    decide(own, taxa.rename_taxon, "Cedrela odorata", BAIT)
    image = by_file(own)["31-0.jpg"]
    decide(own, marking.mark_images, [image], "archetype")
    decide(own, marking.write_note, image, BAIT)
    decide(own, flags.raise_flag, image["specimen"], "other", BAIT)
    decide(own, flags.comment_on, image["specimen"], flags.list_flags(own)[0].id, BAIT)
    decide(own, taxa.add_alias, BAIT, taxa.TRADE_NAME, "Khaya")
    model = lab.train()
    name_run(own, lab.train(seed=1).run.name, f"{BAIT} again")
    name_run(own, model.run.name, BAIT)
    screener, files = Screener(own, model.run), files_at(own, [str(drawn[0] / "31-0.jpg")])
    (found,) = model.recognise([replace(files[0], path=BAIT)])
    refer(own, open_case(screener, screener.screen(found, screener.claim(BAIT)), BAIT).number, BAIT)


def test_every_page_shows_markup_as_text(imported, drawn, installed, browser, tmp_path):
    fill_with_bait(imported, drawn)
    # Without the safety net of the content policy, which would hide a fault here.
    page = browser.browser.new_page(bypass_csp=True, viewport={"width": 1400, "height": 1400})
    page.set_default_timeout(90_000)
    requested, showing = [], set()
    page.on("request", lambda request: requested.append(urlsplit(request.url)))

    def look(title):
        page.wait_for_timeout(700)
        settled(page)
        for frame in page.frames:
            assert frame.evaluate(_RENDERED) == [], title
        main = page.get_by_test_id("stMain")
        expect(main).not_to_contain_text("met a fault")
        if main.get_by_text("<b>bait</b>").count():
            showing.add(title)

    with serving(installed, tmp_path) as url:
        page.goto(url)
        sign_in(page, BAIT)
        for title in PAGES:
            page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
            expect(page).to_have_title(f"{title} · Woodcore")
            if title in ("Annotate", "Review"):
                expect(page.locator(".status")).to_contain_text("Image 1 of")
                expect(page.locator(".viewer")).to_contain_text("<b>bait</b>")
            look(title)
            for view in VIEWS.get(title, []):
                page.get_by_test_id("stMain").get_by_text(view, exact=True).first.click()
                look(title)
    assert showing >= PAGES.keys() - {"Train", "Import"}
    assert {address.hostname for address in requested} - {None} == {"127.0.0.1"}
    assert not any(address.path.endswith("/x") for address in requested)
