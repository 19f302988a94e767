"""The built site in a real browser, opened from the disk."""

import subprocess
import threading
import tomllib
from pathlib import Path

import pytest
from support import ENVIRONMENT, TOPAZ

from topaz.manual.serving import SiteServer

pytestmark = pytest.mark.browser

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "my sïte #1"
    subprocess.run([*TOPAZ, "docs", "build", "--out-dir", folder], env=ENVIRONMENT, check=True)
    return folder


def results(page, query):
    page.get_by_role("combobox").fill(query)
    page.wait_for_function("index !== null")
    return page.locator("[role=option] b").all_inner_texts()


def test_search_by_keyboard_lands_on_the_member_below_the_bar(site, open_page):
    page = open_page(site / "docs/language/types.html", **LAPTOP)
    page.keyboard.press("/")
    page.keyboard.type("getOr")
    page.wait_for_selector("[role=option]")
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/docs/stdlib/collections.html#Map.getOr")
    bar = page.locator("header").bounding_box()["height"]
    assert bar <= page.locator(":target").bounding_box()["y"] < 300


def test_search_knows_names_codes_operators_and_unfinished_words(site, open_page):
    page = open_page(site / "index.html", **LAPTOP)
    expected = {
        "tpz5003": "TPZ5003: change through an immutable name",
        "5003": "TPZ5003: change through an immutable name",
        ".push()": "Array.push",
        "Set.contains": "Set.contains",
        "|>": "The pipe operator",
        "xs.sort_by(f)": "Array.sortBy",
        "clousre": "Closures",
        "comprehen": "Comprehensions",
        "convert float to int": "Float to int",
        "convert int to float": "Converting between types",
        "constructor": "Records",
    }
    assert {query: results(page, query)[0] for query in expected} == expected
    assert results(page, "<qzxv>") == []
    assert page.get_by_role("status").inner_text() == "The manual has nothing on “<qzxv>”."


def test_search_shows_the_right_section_for_nearly_every_known_query(site, open_page):
    queries = tomllib.loads(Path(__file__).with_name("queries.toml").read_text(encoding="utf-8"))["spec"]
    wanted = [(query, heading) for heading, asked in queries.items() for query in asked]
    page = open_page(site / "index.html", **LAPTOP)
    results(page, "a")
    script = "wanted => wanted.filter(([query, heading]) => !search(query).slice(0, 3).some(r => r.title === heading))"
    missed = page.evaluate(script, wanted)
    assert len(missed) < len(wanted) / 10, missed


def test_no_page_is_wider_than_a_phone(site, open_page):
    page = open_page(site / "index.html", **PHONE)
    widths = {}
    for path in site.rglob("*.html"):
        page.goto(path.as_uri())
        widths[path.name] = page.evaluate("document.documentElement.scrollWidth")
    assert {name: width for name, width in widths.items() if width != 320} == {}


def test_a_phone_has_a_menu_and_results_to_tap(site, open_page):
    page = open_page(site / "docs/getting-started.html", **PHONE)
    contents = page.get_by_role("navigation", name="Contents")
    assert not contents.is_visible()
    page.get_by_role("button", name="Contents").tap()
    contents.get_by_text("FizzBuzz").tap()
    assert page.url.endswith("#fizzbuzz") and not contents.is_visible()
    results(page, "closures")
    page.get_by_role("option").first.tap()
    page.wait_for_url("**/bindings-scope-closures.html#closures")


def test_the_menu_works_without_scripts(site, open_page):
    page = open_page(site / "index.html", java_script_enabled=False, **PHONE)
    assert not page.get_by_role("combobox").is_visible()
    page.get_by_role("button", name="Contents").tap()
    page.get_by_role("navigation", name="Contents").get_by_text("Recipes").tap()
    page.wait_for_url("**/docs/recipes.html")


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_style_follows_the_system_until_it_is_switched(site, open_page, system):
    page = open_page(site / "index.html", color_scheme=system, **LAPTOP)

    def style():
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return "light" if paper == "rgb(255, 255, 255)" else "dark"

    assert style() == system
    page.locator("#site-theme").click()
    page.goto((site / "docs/recipes.html").as_uri())
    assert style() != system


def test_the_served_site_can_be_searched_and_its_samples_copied(open_page):
    with SiteServer(0) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            page = open_page(server.url, permissions=["clipboard-read", "clipboard-write"], **LAPTOP)
            assert results(page, "Regex")[0] == "Regex"
            page.keyboard.press("Escape")
            page.get_by_role("button", name="Copy").click()
            page.get_by_role("button", name="Copied").wait_for()
            assert page.evaluate("navigator.clipboard.readText()") == page.locator("pre").first.inner_text() + "\n"
        finally:
            server.shutdown()
