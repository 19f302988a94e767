"""Puts a page's text into `page.html`, with the ways to the other pages around it."""

from html import escape
from pathlib import Path
from string import Template

from topaz.installation import LANGUAGE_LINE, VERSION
from topaz.manual.pages import Section, pages
from topaz.manual.samples import runnable_samples
from topaz.manual.site import groups, markdown_path
from topaz.manual.web.addresses import HOME, anchor, page_path, way_to_root
from topaz.manual.web.prose import heading_html, root_page_html, section_html

_FRAME = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
_TOUR_SLUG = "language-tour"
_WELCOME = """# The Topaz manual

Topaz is a small, statically checked language by STUDIO HAZE. This is the manual of an independent implementation of
its {line} line. Begin with [First Program](docs/getting-started.md), or see most of the language in
[Syntax at a Glance](docs/language-tour.md).

```topaz
{source}
```
```text output
{output}
```
"""
_FOR_ASSISTANTS = """## For assistants

[agents.md](agents.md) is the page to read before writing Topaz. [llms.txt](llms.txt) lists every page as Markdown, and
[llms-full.txt](llms-full.txt) holds them all.
"""


def home_page() -> str:
    sample = next(sample for sample in runnable_samples() if sample.section.page.slug == _TOUR_SLUG)
    parts = [root_page_html(_WELCOME.format(line=LANGUAGE_LINE, source=sample.source, output="\n".join(sample.stdout)))]
    for group, members in groups().items():
        parts += [f'<h2>{escape(group)}</h2>\n<ul class="cards">', *map(_card, members), "</ul>"]
    parts.append(root_page_html(_FOR_ASSISTANTS))
    return _framed(None, "\n".join(parts))


def manual_page(page: Section) -> str:
    return _framed(page, section_html(page) + _neighbours(page))


def _framed(page: Section | None, body: str) -> str:
    root = way_to_root(page_path(page.page) if page else HOME)
    return _FRAME.substitute(
        root=root,
        title=escape(f"{page.heading} · Topaz manual" if page else "The Topaz manual"),
        description=escape(page.page.summary if page else "the language, its library and its tools"),
        markdown=markdown_path(page) if page else "llms.txt",
        contents=_contents(page, root),
        body=body,
        line=LANGUAGE_LINE,
        version=VERSION,
    )


def _card(page: Section) -> str:
    return f'<li><a href="{page_path(page.page)}"><b>{heading_html(page)}</b> {escape(page.page.summary)}</a></li>'


def _contents(current: Section | None, root: str) -> str:
    """Every page, and the sections of the current one."""
    lines = []
    for group, members in groups().items():
        lines.append(f"<p>{escape(group)}</p>\n<ul>")
        for page in members:
            mark, inside = (' aria-current="page"', _outline(page)) if page is current else ("", "")
            lines.append(f'<li><a href="{root}{page_path(page.page)}"{mark}>{heading_html(page)}</a>{inside}</li>')
        lines.append("</ul>")
    return "\n".join(lines)


def _outline(section: Section) -> str:
    rows = [f'<li><a href="#{anchor(part)}">{heading_html(part)}</a>{_outline(part)}</li>' for part in section.children]
    return f"<ul>{''.join(rows)}</ul>" if rows else ""


def _neighbours(page: Section) -> str:
    position, root = pages().index(page), way_to_root(page_path(page.page))
    links = [
        f'<a rel="{relation}" href="{root}{page_path(pages()[at].page)}">{word} <b>{heading_html(pages()[at])}</b></a>'
        for relation, word, at in (("prev", "Previous", position - 1), ("next", "Next", position + 1))
        if 0 <= at < len(pages())
    ]
    return f'<nav class="neighbours" aria-label="Neighbouring pages">{"".join(links)}</nav>'
