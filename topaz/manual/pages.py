"""Reads the pages that `spec/contents.toml` lists and cuts them into sections.

A comment on a line of its own is a directive, and is never served:

    <!-- also: dictionary, hash map -->   other words that should find the heading above
    <!-- members: Map Set -->             the listing of these library tables
    <!-- modules -->                      the exports of every `std` module
    <!-- codes: types -->                 the entries of `spec/diagnostics/types.toml`
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from topaz.compiler import helpers
from topaz.installation import bundled
from topaz.manual import explanations, library

AUTHORITY = "topaz://manual/docs/"

_HELPERS = "// helpers: "
_DIRECTIVE = re.compile(r"<!-- (\w+):? ?(.*?) ?-->")
_HEADING = re.compile(r"(#{1,3}) (.+)")


@dataclass(frozen=True, slots=True)
class Page:
    slug: str
    group: str
    covers: str
    summary: str
    weight: float
    """Below 1 for a page that repeats what others say more fully, so that they rank first."""

    @property
    def route(self) -> str:
        return AUTHORITY + self.slug


@dataclass(eq=False, slots=True)
class Section:
    """A heading of level 1 (the whole page) to 3, with everything up to the next heading of that level or above."""

    page: Page
    level: int
    heading: str
    lines: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def own_text(self) -> str:
        """Without the heading and the subsections."""
        return "\n".join(self.lines).strip()

    @property
    def markdown(self) -> str:
        parts = [f"{'#' * self.level} {self.heading}", self.own_text, *(child.markdown for child in self.children)]
        return "\n\n".join(part for part in parts if part)

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


@cache
def contents() -> dict[str, Any]:
    return tomllib.loads((bundled("spec") / "contents.toml").read_text(encoding="utf-8"))


@cache
def pages() -> tuple[Section, ...]:
    """Each page as its level-1 section, in the manual's order."""
    read = []
    for group, entries in contents()["pages"].items():
        for entry in entries:
            covers = ", ".join(f"§{number}" for number in entry["covers"].split())
            page = Page(entry["slug"], group, covers, entry["summary"], entry.get("weight", 1.0))
            read.append(_parse(page, (bundled("spec") / f"{page.slug}.md").read_text(encoding="utf-8")))
    return tuple(read)


@cache
def sections() -> tuple[Section, ...]:
    return tuple(section for page in pages() for section in page.walk())


def _parse(page: Page, text: str) -> Section:
    title, *pending = text.splitlines()
    pending.reverse()
    path = [Section(page, 1, title.removeprefix("# "))]
    in_code = False
    while pending:
        line = pending.pop()
        in_code ^= line.startswith("```")
        if not in_code and (heading := _HEADING.fullmatch(line)):
            section = Section(page, len(heading[1]), heading[2].strip())
            while path[-1].level >= section.level:
                path.pop()
            path[-1].children.append(section)
            path.append(section)
        elif not in_code and (directive := _DIRECTIVE.fullmatch(line)):
            pending += reversed(_apply(directive[1], directive[2], path[-1]).splitlines())
        elif in_code and line.startswith(_HELPERS):
            path[-1].lines += helpers.as_one_text(line.removeprefix(_HELPERS)).split("\n")
        else:
            path[-1].lines.append(line)
    return path[0]


def _apply(directive: str, argument: str, section: Section) -> str:
    """The text that takes the directive's place."""
    match directive:
        case "also":
            section.aliases += argument.split(", ")
            return ""
        case "members":
            names = ["" if name == "prelude" else name for name in argument.split()]
            section.tables += names
            return "\n\n".join(filter(None, map(library.listing, names)))
        case "modules":
            return library.module_listing()
        case "codes":
            return "\n\n".join(entry.markdown for entry in explanations.family(argument))
    raise ValueError(f"unknown directive `{directive}` in the manual page {section.page.slug}")
