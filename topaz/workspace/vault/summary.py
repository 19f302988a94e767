"""What the index keeps of one note."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from topaz.text import Json, well_formed
from topaz.workspace.formats import frontmatter, properties
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.markdown.blocks import line_starts
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.resolving import folded, name_key
from topaz.workspace.notes.note import name_of
from topaz.workspace.vault.references import references_of
from topaz.workspace.vault.terms import terms_of

EXCERPT_CHARS = 200

_WIKILINK = re.compile(r"\[\[([^#|]*)[^|]*\|?(.*)\]\]")


class Facts(NamedTuple):
    """What filters and lists need, which is held in memory."""

    sha256: str
    aliases: list[str]
    tags: list[str]
    """In lower case, without `#`."""
    values: Json
    """The properties, by their names in lower case."""
    matched_by: dict[str, list[str]]
    """For each of them, the texts that a filter may give."""
    problem: str | None


class Mention(NamedTuple):
    """A link, with the line in which it stands."""

    target: str
    is_wikilink: bool
    line: int
    text: str


class Words(NamedTuple):
    """Terms joined by spaces, for each column of the FTS5 table."""

    name: str
    aliases: str
    headings: str
    properties: str
    body: str


class Summary(NamedTuple):
    facts: Facts
    mentions: list[Mention]
    words: Words


def summarise(path: str, sha256: str, text: str) -> Summary:
    note = frontmatter.read(text)
    body, spellings = Body(note.below_head), note.spellings
    title = spellings.get("title")
    aliases = properties.aliases_of(spellings) + ([title] if isinstance(title, str) else [])
    tags = [tag for written in properties.tags_of(spellings) for tag in written.split()] + body.tags
    facts = Facts(
        sha256,
        aliases,
        list(dict.fromkeys(filter(None, map(tag_key, tags)))),
        {folded(key): value for key, value in note.values.items()},
        {folded(key): [it for text in properties.texts_of(note, key) for it in _forms(text)] for key in note.values},
        properties.problem_with(note),
    )
    values = [note.head] if note.error else _texts_in(spellings)
    headings = [heading.text for heading in body.headings]
    columns = [[name_of(path)], aliases, headings, [*values, path.rpartition("/")[0]], [body.searchable()]]
    words = Words._make(" ".join(terms_of("\n".join(texts))) for texts in columns)
    return Summary(facts, list(mentions_of(note, body)), words)


def mentions_of(note: NoteText, body: Body | None = None) -> Iterator[Mention]:
    links, text = references_of(note, body), note.text
    starts = line_starts(text) if links else []
    for link in links:
        line = bisect_right(starts, link.start)
        shown = excerpt(text, link.start, starts[line - 1], starts[line])
        yield Mention(well_formed(link.target), link.is_wikilink, line, shown)


def excerpt(text: str, around: int, start: int, end: int) -> str:
    """The stretch on one line, or as much of it as fits around a place."""
    first = max(start, min(around - EXCERPT_CHARS // 3, end - EXCERPT_CHARS))
    last = min(end, first + EXCERPT_CHARS)
    words = text[first:last].removeprefix("\ufeff").split()
    if len(words) > 4:  # a word at a cut is likely torn
        words = words[first > start : len(words) - (last < end)]
    return "…" * (first > start) + " ".join(words) + "…" * (last < end)


def tag_key(tag: str) -> str:
    return folded(tag.strip().lstrip("#"))


def value_key(text: str) -> str:
    """`Books`, `[[Books]]` and `[[Categories/books|All]]` are one value."""
    link = _WIKILINK.fullmatch(text.strip())
    return name_key(link[1].strip()) if link else folded(text.strip())


def _forms(text: str) -> list[str]:
    link = _WIKILINK.fullmatch(text.strip())
    forms = [value_key(text), *(folded(part.strip()) for part in (link.groups() if link else ()))]
    return list(dict.fromkeys(filter(None, forms)))


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts_in(item)]
    return [] if value is None else [str(value)]
