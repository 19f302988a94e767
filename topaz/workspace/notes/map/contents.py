"""What the page knows of each note: the start of its readable text, its properties, and the notes it links to."""

import re

from topaz.text import Json
from topaz.workspace.formats import frontmatter, properties
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.links import links_in
from topaz.workspace.formats.markdown.resolving import Resolver
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import EMBEDDED_CHARS
from topaz.workspace.notes.vault import Vault

# As much as a note's vector is made from, so that a reader can see why two notes are near.
PREVIEW_CHARS = EMBEDDED_CHARS

_MOST_PROPERTIES = 20
_MOST_VALUES = 20
_MOST_HEADINGS = 200
_LINE_CHARS = 200
_SHOWN_ELSEWHERE = (*properties.TAG_KEYS, "parents", "parents_meta", "sign")
_LAST_WORD = re.compile(r"\s+\S{0,30}\Z")
_ATTACHMENT = re.compile(r"\.(?!md\Z)[a-z]\w{1,9}\Z", re.IGNORECASE)


def contents(vault: Vault, graph: Graph) -> list[Json]:
    """In the order of `graph.paths`. One note names another by its place in that order."""
    numbers = {path: number for number, path in enumerate(graph.paths)}
    resolver = Resolver(vault.workspace.scan().files)
    signs = vault.signs(graph)
    found = []
    for path in graph.paths:
        note, sign = graph.notes[path], signs[path].sign
        text = vault.text_of(note) or frontmatter.read("")
        body = Body(text.below_head)
        links = {link.target: resolver.resolve(link.target, path, link.is_wikilink) for link in links_in(text, body)}
        facts = {
            "path": path,
            "aliases": note.aliases,
            "tags": list(dict.fromkeys([*(tag.lstrip("#") for tag in properties.tags_of(text.spellings)), *body.tags])),
            "properties": _properties(text) + ([("sign", sign)] if sign else []),
            "core": next(iter(vault.config.cores_in(sign)), ""),
            "parents": [numbers[parent] for parent in graph.hierarchy_parents(path)],
            "links": [numbers[to] for to in dict.fromkeys(links.values()) if to in numbers and to != path],
            "broken": [target for target, to in links.items() if to is None and not _ATTACHMENT.search(target)],
        }
        found.append(facts | _preview(body))
    return found


def _preview(body: Body) -> Json:
    """Each section is a heading and its text. Of those past the preview's end, search still needs the headings."""
    headings = ["", *(_cut(body.readable(it.start, it.end), _LINE_CHARS) for it in body.headings[:_MOST_HEADINGS])]
    starts = [0, *(heading.end for heading in body.headings)]
    ends = [*(heading.start for heading in body.headings), len(body.text)]
    sections, length = [], 0
    for heading, start, end in zip(headings, starts, ends, strict=False):
        if length >= PREVIEW_CHARS:
            break
        text = body.readable(start, end)
        length += len(heading)
        sections.append((heading, _cut(text, max(PREVIEW_CHARS - length, 0))))
        length += len(text)
    return {
        "sections": [section for section in sections if any(section)],
        "laterHeadings": headings[len(sections) :],
        "goesOn": length > PREVIEW_CHARS or len(sections) < len(starts),
        "length": min(length, PREVIEW_CHARS),
    }


def _properties(text: NoteText) -> list[tuple[str, str]]:
    rows = []
    for key in [key for key in text.spellings if key not in _SHOWN_ELSEWHERE][:_MOST_PROPERTIES]:
        values = [value for value in properties.scalars_in(text.spellings[key]) if isinstance(value, str)]
        if shown := ", ".join(filter(None, (Body(value).readable() for value in values[:_MOST_VALUES]))):
            rows.append((_cut(key, _LINE_CHARS), _cut(shown, _LINE_CHARS)))
    return rows


def _cut(text: str, most: int) -> str:
    """Between two words, in a script that has spaces."""
    return text if len(text) <= most else _LAST_WORD.sub("", text[: most + 1])[:most] + "…"
