"""A note's headings as names for its sections. A section runs up to the next heading of its level or a higher one."""

import re
from collections import Counter
from typing import NamedTuple

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.fitting import first_that_fit
from topaz.workspace.formats.markdown.body import Body, Heading
from topaz.workspace.formats.markdown.resolving import folded
from topaz.workspace.vault.paging import clipped

_LEVEL = re.compile(r"#{1,6}\s+")
_LONGEST_HEADING = 200
_LISTING_CHARS = 1500


class Section(NamedTuple):
    heading: Heading
    end: int


def outline_of(body: Body) -> list[str]:
    """Each names one section: `## Tips`, or `## Tips [2]` for the second of several."""
    labels = [f"{'#' * it.level} {clipped(it.text, _LONGEST_HEADING)}" for it in body.headings]
    counts, seen = Counter(labels), Counter[str]()
    outline = []
    for label in labels:
        seen[label] += 1
        outline.append(label if counts[label] == 1 else f"{label} [{seen[label]}]")
    return outline


def find_section(body: Body, name: str) -> Section:
    """By its entry in the outline, or else by its heading's text, as it is written or as it reads, in any case."""
    name, outline, headings = " ".join(name.split()), outline_of(body), body.headings
    text = folded(name[level.end() :] if (level := _LEVEL.match(name)) else name)
    found = [number for number, label in enumerate(outline) if label == name] or [
        number
        for number, it in enumerate(headings)
        if text in (folded(it.text), folded(body.readable(it.start, it.end)), folded(outline[number][it.level + 1 :]))
    ]
    if len(found) == 1:
        heading = headings[found[0]]
        later = (it.start for it in headings[found[0] + 1 :] if it.level <= heading.level)
        return Section(heading, next(later, len(body.text)))
    name = clipped(name, _LONGEST_HEADING)
    if found:
        choices = first_that_fit((repr(outline[it]) + _under(headings, it) for it in found), _LISTING_CHARS)
        raise WorkspaceError("invalid_argument", f"{name!r} names {len(found)} headings; give {' or '.join(choices)}")
    listed = ", ".join(first_that_fit(map(repr, outline), _LISTING_CHARS)) or "none"
    raise WorkspaceError("not_found", f"the note has no heading {name!r}; it has {listed}")


def _under(headings: list[Heading], number: int) -> str:
    parents = (it for it in reversed(headings[:number]) if it.level < headings[number].level)
    return f" (under {clipped(parent.text, _LONGEST_HEADING)!r})" if (parent := next(parents, None)) else ""
