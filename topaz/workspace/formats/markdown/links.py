"""All the links of a note: those in its properties, and those in its body."""

from collections.abc import Iterator
from contextlib import suppress

from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.inline import Inline
from topaz.workspace.formats.markdown.inline import Link as Link
from topaz.workspace.formats.yaml_reading import BrokenYaml, Node, parse

_ONE_LINE = str.maketrans("\r\n", "  ")


def links_in(note: NoteText, body: Body | None = None) -> list[Link]:
    """In order, with offsets into `note.text`. Pass `Body(note.below_head)` if it is at hand."""
    in_body = (body or Body(note.below_head)).links
    return [*_in_properties(note), *(_shifted(link, len(note.bom + note.head)) for link in in_body)]


def _in_properties(note: NoteText) -> Iterator[Link]:
    if note.error:  # often a template, or `see: [[a]], [[b]]` without quotes
        yield from (_shifted(link, len(note.bom)) for link in _in_text(note.head))
    for node in _texts_in(note.root) if note.root and "[" in note.source else ():
        quote = node.style if node.style in ("'", '"') else ""
        yield from links_in_scalar(note.source[node.start : node.end], quote, len(note.bom + note.opening) + node.start)


def links_in_scalar(written: str, quote: str, start: int) -> Iterator[Link]:
    """In a YAML or JSON text that stands at `start`. It may be folded anywhere, and has escapes of its own."""
    for link in _in_text(written.translate(_ONE_LINE)) if "[" in written else ():
        target = _unquoted(link, written[link.start : link.end], quote)
        yield _shifted(link._replace(target=target, quote=quote), start)


def _texts_in(node: Node) -> Iterator[Node]:
    """The scalars, and each `[[Name]]` without quotes, which YAML takes for a list in a list."""
    inner = node.children[0] if node.is_flow and len(node.children) == 1 else None
    if not node.children or (inner and inner.children and all(it.style == "" for it in inner.children)):
        yield node
    else:
        for child in node.children:
            yield from _texts_in(child)


def _in_text(text: str) -> list[Link]:
    inline = Inline(text)
    inline.read(0, len(text))
    return inline.links


def _unquoted(link: Link, written: str, quote: str) -> str:
    if link.is_wikilink and ("\n" in written or "\\" in written):
        with suppress(BrokenYaml):
            if (node := parse(quote + written + quote)) and isinstance(node.text, str):
                return node.text
    return link.target.replace("''", "'") if quote == "'" else link.target


def _shifted(link: Link, by: int) -> Link:
    return link._replace(start=link.start + by, end=link.end + by)
