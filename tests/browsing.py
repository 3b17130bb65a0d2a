"""The built wheel, served away from the checkout, and Chromium."""

import http.client
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from woodcore.files import BUNDLE

expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    place = tmp_path_factory.mktemp("installed")
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", place, BUNDLE]
    subprocess.run(install, check=True)
    return place


def status_of(url, host=None):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=10)
    try:
        connection.request("GET", "/", headers={"Host": host} if host else {})
        return connection.getresponse().status
    finally:
        connection.close()


@contextmanager
def serving(installed, cwd, *options):
    command = [sys.executable, "-m", "woodcore", "serve", "--port", "0", "--no-browser", "--json"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    with subprocess.Popen(
        [*command, *options], cwd=cwd, env=environment, stdout=subprocess.PIPE
    ) as server:
        try:
            url = json.loads(b"".join(iter(server.stdout.readline, b"}\n")) + b"}")["url"]
            for _ in range(600):
                with suppress(OSError):
                    status_of(url)
                    break
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


@pytest.fixture
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet + camera
        )
        context = chromium.new_context(viewport={"width": 1400, "height": 1400})
        context.set_default_timeout(90_000)
        yield context
        chromium.close()


def settled(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_visible()


@pytest.fixture
def page(installed, browser, tmp_path):
    faults = []
    with serving(installed, tmp_path) as url:
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.visit = lambda path: page.goto(f"{url}/{path}")
        yield page
    assert faults == []


def saved(page):
    expect(page.locator(".status [role=status]")).to_have_text("All saved")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def click_cell(page, truth, predicted):
    settled(page)
    row = column = None
    while not (row and column):  # Plotly draws its ticks again once it knows its size
        row = page.locator(".ytick", has_text=truth).bounding_box()
        column = page.locator(".xtick", has_text=predicted).bounding_box()
    # Off centre: the whole cell must answer.
    x, y = column["x"] + column["width"] / 2 + 12, row["y"] + row["height"] / 2 + 12
    page.mouse.move(x, y, steps=3)
    expect(page.locator(".hovertext")).to_contain_text(truth)
    page.mouse.click(x, y)
