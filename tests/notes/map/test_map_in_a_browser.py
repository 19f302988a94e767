"""The map in Chromium, used as a person uses it: with a mouse, with fingers and with keys."""

import math
import random
from urllib.parse import unquote

import pytest
from linked_vault import linked_vault
from loopback_endpoint import Endpoint
from mapping import HOSTILE, map_of
from notes_client import note
from support import Shell

pytestmark = pytest.mark.browser

LAPTOP = {"viewport": {"width": 1024, "height": 640}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
ZETTEL = "Method/Zettelkasten 101.md"
ODD_NAME = "Method/50% #1 & Заметка.md"
FOLDERS_AND_LINKS = linked_vault(147) | {
    ZETTEL: "A **slip** box. %% private %%\n\n## Fleeting thoughts\n\nSee [[Café]] and [[Unwritten]].",
    "Method/Café.md": "Coffee, and a method.",
    "Travel/My method.md": "Back to [[Zettelkasten 101]].",
    ODD_NAME: f"```\n{HOSTILE}\n```",
}


@pytest.fixture(scope="module")
def by_links(tmp_path_factory):
    return map_of(Shell(tmp_path_factory.mktemp("links")), FOLDERS_AND_LINKS).path


@pytest.fixture(scope="module")
def by_meaning(tmp_path_factory):
    dice, endpoint = random.Random(3), Endpoint()
    files = {f"n{n}.md": f"v{(9, *(round(dice.gauss(0, 1), 2) for _ in range(7)))}" for n in range(40)}
    try:
        return map_of(Shell(tmp_path_factory.mktemp("meaning")), files | {"blank.md": ""}, endpoint)
    finally:
        endpoint.close()


def settle(page):
    page.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done))))")


def dots(page):
    """Where each note's dot is in the window, by path."""
    settle(page)
    box = page.locator("#cloud").bounding_box()
    found = page.evaluate("cloud.camera.dots.map(({ note, x, y }) => [note.path, x, y])")
    return {path: (box["x"] + x, box["y"] + y) for path, x, y in found}


def movement(before, after):
    """Which one thing was done to the cloud: a zoom keeps its shape, a move its size too, and a turn neither."""
    first, *others = before
    growths = [math.dist(after[first], after[it]) / math.dist(before[first], before[it]) for it in others]
    if max(growths) - min(growths) > 0.01:
        return "turned"
    if abs(growths[0] - 1) > 0.01:
        return "zoomed in" if growths[0] > 1 else "zoomed out"
    return "moved" if math.dist(before[first], after[first]) > 1 else "nothing"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()


def swipe(page, *fingers):
    """Each finger is where it starts and where it ends, from the middle of the cloud."""
    session, (x, y) = page.context.new_cdp_session(page), middle(page.locator("#cloud"))
    for kind, done in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [{"x": x + a + (c - a) * done, "y": y + b + (d - b) * done} for (a, b), (c, d) in fingers]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def opened(page):
    settle(page)
    return page.locator("#note bdi").first.inner_text() if page.is_visible("#note") else None


def search(page, query):
    page.fill("#query", query)
    return [row.get_attribute("title") for row in page.locator("#matches a").all()]


def is_in_window(page, selector):
    box, window = page.locator(selector).first.bounding_box(), page.viewport_size
    return box["y"] >= -1 and box["y"] + box["height"] <= window["height"] + 1


def test_the_mouse_turns_moves_and_zooms_and_a_drag_opens_nothing(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    start = dots(page)
    assert min(math.dist(start[ZETTEL], place) for path, place in start.items() if path != ZETTEL) > 8

    drag(page, start[ZETTEL], (60, 20))
    assert movement(start, turned := dots(page)) == "turned"
    page.keyboard.down("Shift")
    drag(page, middle(page.locator("#labels a:visible").first), (-30, 20))
    page.keyboard.up("Shift")
    assert movement(turned, moved := dots(page)) == "moved"
    page.click("text='Move'")
    drag(page, middle(page.locator("#cloud")), (30, 0))
    assert movement(moved, moved := dots(page)) == "moved"
    page.mouse.wheel(0, -300)
    page.wait_for_function("() => cloud.camera.transform.k > 1")
    assert movement(moved, dots(page)) == "zoomed in"
    page.click("text='Reset'")
    assert movement(start, dots(page)) == "nothing"
    assert opened(page) is None


def test_fingers_turn_move_and_zoom_and_a_tap_opens(open_page, by_links):
    page = open_page(by_links, **PHONE)
    start = dots(page)
    swipe(page, ((0, 0), (60, 40)))
    assert movement(start, turned := dots(page)) == "turned"
    swipe(page, ((-20, 0), (-60, 0)), ((20, 0), (60, 0)))
    assert movement(turned, zoomed := dots(page)) == "zoomed in"
    swipe(page, ((-30, 0), (-30, 50)), ((30, 0), (30, 50)))
    assert movement(zoomed, moved := dots(page)) == "moved"
    swipe(page, ((0, 0), (-40, 0)))
    assert movement(moved, dots(page)) == "turned"
    assert (opened(page), page.evaluate("scrollY")) == (None, 0)

    label = page.locator("#labels a:visible").first
    wanted = label.get_attribute("title")
    page.touchscreen.tap(*middle(label))
    page.wait_for_selector("#note")
    assert opened(page) == wanted and is_in_window(page, "#note h2") and is_in_window(page, "#cloud")


def test_keys_turn_move_and_zoom(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    page.focus("#cloud")
    for key, wanted in {"+": "zoomed in", "-": "zoomed out", "Shift+ArrowUp": "moved", "ArrowLeft": "turned"}.items():
        before = dots(page)
        page.keyboard.press(key)
        assert movement(before, dots(page)) == wanted


def test_every_label_opens_its_own_note_and_so_does_a_dot(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    places = dots(page)
    labels = {it.get_attribute("title"): middle(it) for it in page.locator("#labels a:visible").all()}
    is_bare = "([x, y]) => document.elementFromPoint(x, y).id === 'dots'"
    bare = next(path for path, place in places.items() if path not in labels and page.evaluate(is_bare, place))
    assert len(labels) > 10
    for path, place in [*labels.items(), (bare, places[bare])]:
        page.mouse.click(*place)
        assert opened(page) == path
        page.go_back()
        settle(page)


def test_a_note_is_readable_and_leads_to_its_links_its_backlinks_and_its_file(open_page, by_links):
    page = open_page(f"{by_links.as_uri()}#{ZETTEL}", **LAPTOP)
    assert page.locator(".preview :is(p, h4)").all_inner_texts() == [
        "A slip box.",
        "Fleeting thoughts",
        "See Café and Unwritten.",
    ]
    assert "not written: Unwritten" in page.inner_text("#note")
    page.click("h3:text('Backlinks') + div a")
    assert opened(page) == "Travel/My method.md"
    assert page.inner_text("#tree [aria-selected=true]") == "My method"
    assert is_in_window(page, "#tree [aria-selected=true]")
    page.click("h3:text-matches('^Links') + div a")
    assert opened(page) == ZETTEL
    address = page.locator("text='Open the file'").evaluate("(link) => link.href")
    assert address == (by_links.parents[1] / "my vault" / ZETTEL).as_uri()


def test_a_notes_text_is_only_text(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    assert search(page, "onerror") == [ODD_NAME]
    page.keyboard.press("Enter")
    assert opened(page) == ODD_NAME
    assert page.text_content(".preview") == HOSTILE and page.locator("img").count() == 0


def test_search_takes_words_in_any_order_puts_titles_first_and_marks_the_map(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    assert search(page, "zettel 101")[0] == search(page, "101 ZETTEL")[0] == ZETTEL
    assert search(page, "thoughts fleeting") == [ZETTEL]
    assert page.locator("#matches mark").all_inner_texts() == ["Fleeting", "thoughts"]
    assert search(page, "cafe") == ["Method/Café.md", ZETTEL]
    assert search(page, "method") == ["Travel/My method.md", "Method/Café.md", ZETTEL, ODD_NAME]
    settle(page)
    assert "My method" in page.locator("#labels a:visible").all_inner_texts()
    assert page.evaluate("cloud.scene.marked.length") == 4 >= page.locator("#labels a:visible").count()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert opened(page) == "Method/Café.md"

    assert search(page, "qwxz (*") == search(page, "private") == []
    assert page.inner_text("#search-status").startswith("No note matches.")
    page.keyboard.press("Escape")
    assert page.is_visible("#tree") and page.evaluate("cloud.scene.marked.length") == 0


def test_each_note_has_an_address(open_page, by_links):
    page = open_page(by_links, **LAPTOP)
    for query in ("zettel", "заметка"):
        search(page, query)
        page.keyboard.press("Enter")
        settle(page)
    assert unquote(page.url).endswith(f"#{ODD_NAME}")
    page.reload()
    assert opened(page) == ODD_NAME
    page.go_back()
    assert opened(page) == ZETTEL and page.title() == "Zettelkasten 101 · Map of my vault"
    page.go_back()
    assert opened(page) is None and page.is_visible("#overview")
    page.goto(f"{by_links.as_uri()}#100%.md")
    assert "no note “100%.md”" in page.inner_text("#bad-address:visible")


def test_the_tree_has_parents_where_there_are_some_and_folders_elsewhere(open_page, shell):
    files = {"a/Top.md": "", "b/Child.md": note("", parents=["Top"]), "b/Loose.md": ""}
    files |= {"Hen.md": note("", parents=["Egg"]), "Egg.md": note("", parents=["Hen"])}
    page = open_page(map_of(shell, files).path, **LAPTOP)
    page.focus("#tree")
    for key in ["ArrowRight"] * 4 + ["Enter", "ArrowDown", "Enter", "End", "ArrowRight"]:
        page.keyboard.press(key)
        settle(page)
    rows = [(it.get_attribute("aria-level"), it.locator(".clipped").inner_text()) for it in page.locator(".row").all()]
    assert [f"{level} {name}" for level, name in rows] == [
        "1 a",
        "2 Top",
        "3 Child",
        "1 b",
        "2 Loose",
        "1 Egg",
        "2 Hen",
    ]
    assert opened(page) == "b/Child.md"


def test_a_neighbour_is_a_few_keys_away(open_page, by_meaning):
    page = open_page(by_meaning.path, **LAPTOP)
    page.keyboard.type("/n17\n")
    assert opened(page) == "n17.md"
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert [opened(page)] == by_meaning.paths([by_meaning.notes["n17.md"]["raw"][0][0]])


def test_the_sentences_are_about_these_notes(open_page, by_meaning):
    page, meaning = open_page(by_meaning.path, **LAPTOP), by_meaning.data["meaning"]
    raw, overview = meaning["spectrum"]["raw"], page.inner_text("#overview")
    assert f"the strongest holds {raw[0] ** 2 / sum(value**2 for value in raw):.0%} of the whole" in overview
    assert f"score {meaning['meanCosine']['raw']:.2f} on average before centring" in overview
    assert "Singular value" in overview and "Direction, strongest first (8 of 8)" in overview
    page.locator("figure svg").press("ArrowRight")
    assert page.inner_text("figcaption").startswith(f"Direction 2 has {raw[1]:.2f} ")

    page.click("p:has-text('at its strongest') a")
    before, after = ({other for other, _ in by_meaning.notes[opened(page)][view]} for view in ("raw", "centred"))
    assert f"It replaces {len(before - after)} of this note's 6 nearest" in page.inner_text("#note")
    bold = [link.get_attribute("title") for link in page.locator("#centred-neighbours .alone a").all()]
    assert bold and sorted(bold) == sorted(by_meaning.paths(after - before))


def test_a_note_without_a_vector_is_found_by_links(open_page, by_meaning):
    page = open_page(f"{by_meaning.path.as_uri()}#blank.md", **LAPTOP)
    assert "no vector" in page.inner_text("#cloud-status") and "blank.md" not in dots(page)
    page.click("text='By links'")
    assert "blank.md" in dots(page) and page.inner_text("#cloud-status") == ""


@pytest.mark.parametrize(("device", "least_height"), [(LAPTOP, 480), (PHONE, 300)], ids=["laptop", "phone"])
def test_small_windows_show_the_map_with_the_search_and_with_the_note(open_page, by_links, device, least_height):
    page = open_page(by_links, **device)
    assert page.locator("#cloud").bounding_box()["height"] >= least_height
    search(page, "zettel")
    assert is_in_window(page, "#query") and is_in_window(page, "#matches a") and is_in_window(page, "#cloud")
    page.click("#matches a")
    assert opened(page) == ZETTEL and is_in_window(page, "#note h2") and is_in_window(page, "#cloud")
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_the_cloud_follows_the_colour_scheme(open_page, by_links):
    page = open_page(by_links, color_scheme="light", **LAPTOP)
    settle(page)
    picture = "() => document.getElementById('dots').toDataURL()"
    light = page.evaluate(picture)
    page.emulate_media(color_scheme="dark")
    settle(page)
    assert page.evaluate(picture) != light


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_the_smallest_vaults_make_sense(open_page, shell, endpoint, count):
    page = open_page(map_of(shell, {f"{n}.md": "The same." for n in range(count)}, endpoint).path, **LAPTOP)
    assert len(set(dots(page).values())) == count
    overview = page.inner_text("body")
    search(page, "same")
    page.keyboard.press("Enter")
    assert opened(page) == ("0.md" if count else None)
    assert not any(word in overview + page.inner_text("body") for word in ("NaN", "undefined", "false"))
