"""A lab's server: signing in, what each role can do, and what is served to nobody else."""

import re
import shutil
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browsing import saved, serving, settled, status_of
from tests.provider import providing
from tests.support import PASSWORD, add_staff, by_file, decide, write_files
from woodcore.api import Lab
from woodcore.curation.flags import MISIDENTIFICATION, list_flags, raise_flag
from woodcore.files import BUNDLE
from woodcore.upkeep import accounts

ONLY_CURATORS = "Only a curator may"


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def heading(page, title):
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settled(page)


def sign_out(page):
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_title("Sign in · Woodcore")


def press(page, name):
    settled(page)
    page.get_by_role("button", name=name, exact=True).first.click()


def refused(page, path, words):
    page.visit(path)
    expect(page.get_by_role("alert")).to_contain_text(words)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def nothing_is_served(url, *paths):
    for path in ("/_stcore/health", "/viewer/code/annotate.js", "/_stcore/metrics", *paths):
        assert httpx.get(url + path, trust_env=False).status_code == 401, path
    assert httpx.put(f"{url}/_stcore/upload_file/a/b", trust_env=False).status_code == 401


@pytest.fixture
def lab(trained):
    add_staff(trained)
    decide(trained, raise_flag, "B31", MISIDENTIFICATION, "Bands")
    return trained


def test_an_anatomist_annotates_and_screens_but_does_not_curate(lab, page, drawn):
    page.visit("")
    sign_in(page, "anatomist", "not the password")
    expect(page.get_by_role("alert")).to_contain_text("is wrong")
    with page.expect_request(re.compile("/viewer/.*jpg")) as picture:
        sign_in(page, "anatomist")
    heading(page, "Annotate")
    expect(page.locator(".status")).to_contain_text("Image 1 of")
    page.keyboard.press("a")
    expect(page.locator(".status")).to_contain_text("Image 2 of")
    saved(page)
    assert Lab().table("history")["person"].iloc[-1] == "anatomist"
    assert httpx.get(picture.value.url, trust_env=False).status_code == 401
    page.reload()
    heading(page, "Annotate")
    page.visit("identify")
    page.locator("input[type=file]").set_input_files(drawn[0] / "31-0.jpg")
    expect(page.get_by_text("Looks like Cedrela odorata")).to_be_visible()
    page.visit("train")
    expect(page.get_by_role("button", name="Start training")).to_be_enabled()

    page.visit("curate")
    press(page, "Open")
    press(page, "Exclude")
    expect(page.get_by_role("alert")).to_contain_text(ONLY_CURATORS)
    assert list_flags(lab)[0].state == "open"
    refused(page, "import", ONLY_CURATORS)
    refused(page, "administration", "Only an administrator")

    page.visit("annotate")
    expect(page.locator(".status")).to_contain_text("Image 1 of")
    page.on("dialog", lambda own: own.accept())  # it warns of the mark that was not saved
    accounts.remove_account(lab, "anatomist")
    page.keyboard.press("g")
    expect(page).to_have_title("Sign in · Woodcore")
    assert len(Lab().records(mark="good")) == 0


def test_a_curator_imports_and_resolves_but_names_no_path(lab, page, tmp_path):
    inbox = write_files(tmp_path / "inbox", ["Oak/a.png"])
    accounts.allow_folder(lab, inbox)
    page.visit("")
    sign_in(page, "curator")
    heading(page, "Curate")
    press(page, "Open")
    press(page, "Exclude")
    expect(page.get_by_text("It is excluded")).to_be_visible()
    for folder, answer in ((tmp_path, "Only an administrator may name"), (inbox, "1 new image")):
        page.visit("import")
        heading(page, "Import")
        page.get_by_label("Folder or zip", exact=True).fill(str(folder))
        page.get_by_role("option").first.wait_for()
        page.get_by_role("option", name=re.compile(f"{folder.name}$")).click()
        expect(page.get_by_text(answer)).to_be_visible()
    press(page, "Save to the collection")
    expect(page.get_by_text("Imported 1 image.")).to_be_visible()
    page.visit("history")
    expect(page.locator(".wc-signed").first).to_contain_text("Imported inbox: 1 new image.curator")
    refused(page, "administration", "Only an administrator")


def test_a_manager_reads_and_nothing_is_served_without_sign_in(lab, page):
    page.visit("results")  # a deep link on a cold server
    url = page.url.partition("/sign-in")[0]
    assert "Khaya" not in page.content()
    sign_in(page, "manager")
    heading(page, "Results")
    sign_out(page)
    sign_in(page, "manager")
    heading(page, "Reports")
    with page.expect_download() as download:
        page.get_by_role("button", name="Tables as xlsx").click()
    nothing_is_served(url, urlsplit(download.value.url).path, "/results")
    with pytest.raises(InvalidStatus):
        connect(f"{url.replace('http', 'ws')}/_stcore/stream", proxy=None)
    assert status_of(url, host="elsewhere.test") == 400

    links = page.get_by_test_id("stSidebarNav").get_by_role("link").all_inner_texts()
    assert not {link.split()[-1] for link in links} & {"Import", "Annotate", "Train", "Identify"}
    for path in ("annotate", "train", "identify"):
        refused(page, path, "Only an anatomist or a curator")
    page.visit("curate")
    press(page, "Open")
    page.get_by_label("Comment").fill("A remark")
    press(page, "Add the comment")
    expect(page.get_by_role("alert")).to_contain_text("Only an anatomist or a curator")

    cookies = {own["name"]: own["value"] for own in page.context.cookies()}
    with httpx.Client(base_url=url, cookies=cookies, trust_env=False) as client:
        assert client.post("/sign-out", headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
        assert client.get("/signed-in").status_code == 204
        sign_out(page)
        assert client.get("/signed-in").status_code == 401
    (lab.root / "accounts.json").unlink()
    nothing_is_served(url)


def test_an_administrator_manages_people_but_does_not_curate(lab, page):
    page.visit("")
    sign_in(page, "administrator")
    heading(page, "Administration")
    page.get_by_label("Name", exact=True).fill("second curator")
    for role in ("curator", "manager"):
        page.get_by_test_id("stForm").get_by_text(role, exact=True).click()
    page.get_by_label("Password, 10").fill(PASSWORD)
    press(page, "Add")
    # The filled form stays beside the fresh one until the page is drawn.
    expect(page.locator("input[aria-label=Name][value='second curator']")).to_have_count(0)
    settled(page)
    expect(page.get_by_label("Name", exact=True)).to_have_value("")
    refused(page, "import", ONLY_CURATORS)
    sign_out(page)
    sign_in(page, "second curator")
    heading(page, "Curate")
    expect(page.locator(".wc-account")).to_contain_text("curator, manager")


def test_the_institution_s_provider(lab, installed, browser, tmp_path):
    accounts.add_account(lab, "reader@lab.test", ["manager"], None)
    port, page = free_port(), browser.new_page()
    with providing() as provider:
        (lab.root / "provider.toml").write_text(
            f'redirect_uri = "http://127.0.0.1:{port}/oauth2callback"\nclient_id = "woodcore"\n'
            f'client_secret = "secret"\nserver_metadata_url = "{provider.url}/metadata"\n'
        )
        with serving(installed, tmp_path, "--port", str(port)) as url:
            for person, answer in (
                ({"email": "administrator"}, "no confirmed email"),
                ({"email": "stranger@lab.test"}, "has no account here"),
                ({"email": "reader@lab.test", "email_verified": False}, "no confirmed email"),
                ({"email": "Reader@lab.test", "email_verified": True}, None),
            ):
                provider.person = person
                page.goto(f"{url}/collection")
                page.get_by_role("link", name="your institution").click()
                if answer:
                    expect(page.get_by_role("alert")).to_contain_text(answer)
            heading(page, "Reports")
            page.reload()
            expect(page.locator(".wc-account")).to_contain_text("reader@lab.test")
            for path in ("/media/x.jpg", "/viewer/code/annotate.js", "/static/%2e%2e/media/x.jpg"):
                assert httpx.get(url + path, trust_env=False).status_code == 401
            accounts.remove_account(lab, "reader@lab.test")
            expect(page).to_have_title("Sign in · Woodcore")


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_the_manual_s_nginx_recipe(lab, installed, browser, drawn, tmp_path):
    manual, port = (BUNDLE / "docs/lab.md").read_text("utf-8"), free_port()
    recipe = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=wood -keyout wood.key -out wood.pem"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with serving(installed, tmp_path, "--name", "wood.localhost") as url:
        for old, new in {
            "443": f"127.0.0.1:{port}",
            "http://127.0.0.1:8501": url,
            "/etc/ssl": str(tmp_path),
            "wood.example.org": "wood.localhost",
        }.items():
            recipe = recipe.replace(old, new)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{recipe}}}"
        )
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
            try:
                while not (tmp_path / "pid").exists() and nginx.poll() is None:
                    time.sleep(0.05)
                page = browser.browser.new_page(ignore_https_errors=True)
                page.goto(f"https://wood.localhost:{port}/identify")
                sign_in(page, "anatomist")
                page.locator("input[type=file]").set_input_files(drawn[0] / "31-0.jpg")
                expect(page.get_by_text("Looks like Cedrela odorata")).to_be_visible()
                page.get_by_role("link", name="Annotate").click()
                expect(page.locator(".status")).to_contain_text("Image 1 of")
                page.keyboard.press("a")
                expect(page.locator(".status")).to_contain_text("Image 2 of")
                saved(page)
                (cookie,) = (own for own in page.context.cookies() if "woodcore" in own["name"])
            finally:
                nginx.terminate()
    assert cookie["secure"] and cookie["httpOnly"]
    assert sum(image["mark"] == "archetype" for image in by_file(lab).values()) == 1


def test_without_sign_in_there_is_no_way_to_another_address(installed, tmp_path):
    # 127.1 stands in for a network's address: Woodcore does not know that it is loopback.
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        BUNDLE / "app.py",
        "--server.address=127.1",
        f"--server.port={free_port()}",
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1 and "woodcore users add" in done.stderr
    with serving(installed, tmp_path) as url:
        relayed = httpx.get(url, headers={"X-Forwarded-Host": "wood.test"}, trust_env=False)
    assert relayed.status_code == 400 and "woodcore users add" in relayed.text
