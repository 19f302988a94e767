"""Where each page, section and library member is found, relative to the site's root."""

import re
from collections.abc import Iterator
from functools import cache

from topaz.manual.library import all_members
from topaz.manual.pages import Page, Section, sections
from topaz.runtime.library.declare import Member

HOME = "index.html"
CODE = r"TPZ\d{4}"


def page_path(page: Page) -> str:
    return f"docs/{page.slug}.html"


def way_to_root(path: str) -> str:
    return "../" * path.count("/")


def anchor(section: Section) -> str:
    """A diagnostic's is its code alone, which stays when its title is reworded."""
    code = re.match(CODE, section.heading)
    return code[0] if code else "-".join(re.findall(r"\w+", section.heading.lower()))


def address(section: Section) -> str:
    return page_path(section.page) + (f"#{anchor(section)}" if section.level > 1 else "")


def members_of(section: Section) -> Iterator[Member]:
    """Those that the section lists. The anchor of each is its qualified name."""
    return (member for member in all_members() if member.table.name in section.tables)


@cache
def by_name() -> dict[str, str]:
    """The address of each heading and each diagnostic code."""
    codes = {anchor(section): address(section) for section in sections() if re.match(CODE, section.heading)}
    return codes | {section.heading: address(section) for section in sections()}
