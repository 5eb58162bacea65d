"""One server for all the browser tests, a browser for each file, and a profile for each test."""

import os
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from web.servers import browser, browser_path, served

PATIENCE_MS = int(os.environ.get("PLYWISE_PATIENCE_MS", "90000"))
"""A first compile may come in the middle of any step."""
NIM = f"{Path(__file__).parent.parent / 'sample_games.py'}:Nim"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with served(tmp_path_factory.mktemp("home"), NIM) as (address, _):
        # Or the coach would review every finished game in the background.
        httpx.post(f"{address}api/coach/pause", json={"paused": True}, trust_env=False, timeout=120)
        yield address


@pytest.fixture(scope="module")
def running_browser():
    if not browser_path() and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH or in PLYWISE_BROWSER")
    with browser() as running:
        yield running


@contextmanager
def watched_page(running, address, **settings):
    """A console error or a request to another host fails the test. The server's refusals do not."""
    faults = []

    def on_console(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((address, "data:", "blob:")):
            faults.append(request.url)

    def on_response(response):
        if response.status >= 400 and "/api/" not in response.url:
            faults.append(response.url)

    if running.browser_type.name == "chromium":  # Firefox takes it as a preference, at its launch.
        settings["reduced_motion"] = "reduce"
    with running.new_context(base_url=address, **settings) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("response", on_response)
        yield context.new_page()
        assert faults == []


@pytest.fixture
def page(running_browser, address):
    with watched_page(running_browser, address, viewport={"width": 1280, "height": 800}) as page:
        yield page


@pytest.fixture
def phone(running_browser, address):
    """A page 360 px wide, on which `tap` sends real touch events."""
    if running_browser.browser_type.name == "firefox":
        pytest.skip("Playwright sends no touch events to Mozilla's build of Firefox")
    size = {"width": 360, "height": 740}
    with watched_page(running_browser, address, viewport=size, has_touch=True) as page:
        yield page
