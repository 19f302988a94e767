"""The web pages, read without a browser."""

import json
import posixpath
import re
from dataclasses import replace
from functools import cache
from html import unescape
from html.parser import HTMLParser

import pytest

from topaz.manual import site_files
from topaz.manual.library import all_members
from topaz.manual.pages import Section, pages, sections
from topaz.manual.web import web_files
from topaz.manual.web.prose import section_html

files = cache(web_files)


class Outline(HTMLParser):
    """A page's anchors and links. Reading fails unless every element is closed, and in order."""

    def __init__(self, text):
        super().__init__()
        self.anchors, self.links, self.open = [], [], []
        self.feed(text)
        assert self.open == []

    def handle_starttag(self, tag, attrs):
        assert tag != "a" or "a" not in self.open, "a link inside a link"
        self.anchors += [value for name, value in attrs if name == "id"]
        self.links += [value for name, value in attrs if name in ("href", "src") and not value.startswith("data:")]
        if tag not in ("meta", "link", "input"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


@cache
def outlines():
    return {path: Outline(text) for path, text in files().items() if path.endswith(".html")}


def is_dead(source, link, paths):
    target, _, anchor = link.partition("#")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), target)) if target else source
    return path not in paths or (anchor != "" and anchor not in outlines()[path].anchors)


def text_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def test_each_page_lies_beside_its_markdown():
    beside = {path.removesuffix("md") + "html" for path in site_files() if path.startswith("docs/")}
    assert outlines().keys() == {"index.html", *beside}


def test_every_link_leads_to_a_file_and_an_anchor_of_the_site():
    paths = {*files(), *site_files()}
    links = [(source, link) for source, outline in outlines().items() for link in outline.links]
    assert len(links) > len(pages()) ** 2
    assert [pair for pair in links if is_dead(*pair, paths)] == []


def test_no_anchor_stands_twice_on_a_page():
    assert [path for path, found in outlines().items() if len(set(found.anchors)) < len(found.anchors)] == []


def test_search_leads_to_every_section_and_library_member():
    index = json.loads(files()["assets/search-index.js"].partition("=")[2].rstrip(";\n"))
    addresses = {entry["address"] for entry in index["sections"] + index["members"]}
    assert len(addresses) == len(sections()) + len(list(all_members()))
    assert [address for address in addresses if is_dead("index.html", address, files())] == []


def test_every_block_of_code_is_shown_letter_for_letter():
    for page in pages():
        shown = re.findall(r"<pre>(.*?)</pre>", files()[f"docs/{page.page.slug}.html"], re.DOTALL)
        written = re.findall(r"^```[^\n]*\n(.*?)\n```$", page.markdown, re.DOTALL | re.MULTILINE)
        assert [text_of(block) for block in shown] == written, page.heading


def drawn(text, heading="Heading"):
    return section_html(Section(replace(pages()[0].page, slug="language/page"), 2, heading, text.splitlines()))


@pytest.mark.parametrize("form", ["{}", "`{}`", "| a |\n|---|\n| {} |", "```topaz\n{}\n```", "```text output\n{}\n```"])
def test_text_stays_text(form):
    markup = '<script>"a" & <T></script>'
    html = drawn(form.format(markup), heading=markup)
    assert "<script" not in html and "<T>" not in html and text_of(html).count(markup) == 2


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("[Closures](x.md)", '<a href="../../docs/language/bindings-scope-closures.html#closures">Closures</a>'),
        ("It is fault TPZ4001.", '<a href="../../docs/diagnostics/faults.html#TPZ4001">TPZ4001</a>'),
        ('See "Ranges".', '<a href="../../docs/language/patterns-control-flow.html#ranges">Ranges</a>'),
    ],
)
def test_a_mention_links_to_the_very_section(text, link):
    assert link in drawn(text)


def test_samples_are_coloured_and_captioned():
    html = drawn("```topaz\nlet a = 1\n```\n```text output\nlet\n```\n```text TPZ5002\nlet b = c\n```")
    assert html.count('<span class="k">let</span>') == 2
    assert [text_of(found) for found in re.findall("<figcaption>.*?</figcaption>", html)] == [
        "Output",
        "Fails with TPZ5002",
    ]
