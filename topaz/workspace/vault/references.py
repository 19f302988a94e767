"""All that breaks when a note is moved: Markdown's links, the notes tools' `parents`, and the cards of a canvas."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.links import Link, links_in, links_in_scalar
from topaz.workspace.formats.yaml_reading import Node
from topaz.workspace.notes.metadata import text_of

_CARD = re.compile(r'"(file|text)"\s*:\s*("(?:[^"\\]++|\\.)*+")')


def is_canvas(path: str) -> bool:
    return path.lower().endswith(".canvas")


def references_in(path: str, text: str) -> list[Link]:
    """In order."""
    return list(_in_canvas(text)) if is_canvas(path) else references_of(frontmatter.read(text))


def references_of(note: NoteText, body: Body | None = None) -> list[Link]:
    return sorted([*_bare_parents(note), *links_in(note, body)], key=lambda link: link.start)


def _bare_parents(note: NoteText) -> Iterator[Link]:
    for key in ("parents", "parents_meta"):
        for node in _names_in(pair[1]) if note.root and (pair := note.root.pair(key)) else ():
            quote, start = node.style or "", len(note.bom + note.opening) + node.start
            if quote in ("", "'", '"') and (name := text_of(node.text)) and "[" not in name:
                yield Link(name, start + len(quote), start + node.end - node.start - len(quote), "wikilink", quote)


def _names_in(node: Node) -> Iterator[Node]:
    for item in node.children if isinstance(node.value, list) else [node]:
        entity = item.pair("entity") if isinstance(item.value, dict) else None
        if (name := entity[1] if entity else item).style is not None:
            yield name


def _in_canvas(text: str) -> Iterator[Link]:
    for card in _CARD.finditer(text):
        if card[1] == "text":
            yield from links_in_scalar(card[2], '"', card.start(2))
        else:
            with suppress(ValueError):
                yield Link(json.loads(card[2]), card.start(2) + 1, card.end(2) - 1, "path", '"')
