"""Where a text's blocks begin, by markdown-it. It tells code from prose, which depends on the lists around them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LINE_END = re.compile(r"\r\n|\r|\n")

# The fences in which Excalidraw, tldraw and Ink keep their shapes.
_DRAWING = re.compile(r'compressed-json|handdrawn-ink|.*TLDRAW_DATA|json\s*\{\s*"type":\s*"excalidraw"')
_DRAWING_SIGN_CHARS = 200
_LEAVES = ("paragraph_open", "html_block", "tr_open", "hr")


class Block(NamedTuple):
    """Whole lines, with the marks of the lists and quotations around them."""

    start: int
    end: int
    kind: Literal["prose", "heading", "definition", "code", "drawing"] = "prose"
    level: int = 0
    text: str = ""
    """A heading's, as it is written."""


def line_starts(text: str) -> list[int]:
    """With the text's length last."""
    return [0, *(found.end() for found in LINE_END.finditer(text)), len(text)]


def blocks_of(text: str) -> Iterator[Block]:
    """In order, and with no gap: what the parser passes over counts as prose, so that no link is missed."""
    starts = line_starts(text)
    tokens, done = _parser().parse(text), 0
    for number, token in enumerate(tokens):
        if not token.map:
            continue
        block = Block(starts[token.map[0]], starts[token.map[1]])
        if token.type in ("fence", "code_block"):
            is_drawing = _DRAWING.match(f"{token.info.strip()}\n{token.content[:_DRAWING_SIGN_CHARS]}")
            block = block._replace(kind="drawing" if is_drawing else "code")
        elif token.type == "heading_open":
            block = block._replace(kind="heading", level=int(token.tag[1]), text=tokens[number + 1].content)
        elif token.type == "definition":
            # A footnote, `[^1]: word`, looks like the definition of a link.
            block = block if token.meta["label"].startswith("^") else block._replace(kind="definition")
        elif token.type not in _LEAVES:
            continue
        if done < block.start:
            yield Block(done, block.start)
        yield block
        done = block.end
    if done < len(text):
        yield Block(done, len(text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"inline_definitions": True, "maxNesting": 100}
    return MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join"])
