"""A real Chromium for the tests marked `browser`. It is the one on the PATH, or the one that TOPAZ_CHROMIUM names."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

_COMMANDS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def launch(playwright):
    program = os.environ.get("TOPAZ_CHROMIUM") or next(filter(None, map(shutil.which, _COMMANDS)), None)
    if program is None:
        raise RuntimeError("Chromium is not on the PATH: install it, or name it with TOPAZ_CHROMIUM")
    return playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@pytest.fixture(scope="module")
def chromium():
    """By module, since Playwright's event loop would stand in the way of other modules' own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens a path or an address, with Playwright's options for a context, such as `viewport` and `color_scheme`.

    The test fails if a page reports an error, or asks another machine for anything. Such a request is not sent.
    """
    contexts, complaints = [], []

    def stop(route):
        complaints.append(f"asked for {route.request.url}")
        route.abort()

    def open_one(place, **options):
        contexts.append(context := chromium.new_context(**options))
        context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1", "localhost"), stop)
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda message: complaints.append(message.text) if message.type == "error" else None)
        page.goto(place.as_uri() if isinstance(place, Path) else place)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert complaints == []
