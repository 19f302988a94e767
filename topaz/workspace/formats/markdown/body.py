"""The text below a note's frontmatter: its headings, links and tags, and what a reader sees of it."""

import re
from bisect import bisect_right
from typing import NamedTuple

from topaz.workspace.formats.markdown.blocks import LINE_END, Block, blocks_of
from topaz.workspace.formats.markdown.inline import Inline, Piece

# What is left of markup once the pieces are known. None of it can hide a link, so it is only removed.
_DECORATION = re.compile(
    r"""(?=[-=*_|:>~+\#\ \t])(?:                                    # how the forms begin, for speed
    (?<![^\r\n])(?:
        [-=*_|:>\ \t]++(?![^\r\n])                                  # a rule, or the line under a table's head
        |==⚠\ +Switch\ to\ EXCALIDRAW[^\r\n]*+
        |(?:[\ \t]*+(?:>|[-*+][\ \t]|\#{1,6}[\ \t]))++[\ \t]*+       # quotations, bullets and headings,
            (?:\[.\][\ \t]|\[![\w-]++\][+-]?[\ \t]*+)?              # with a task's box or a callout's kind
    )
    |(?<![\w*~=])(?:\*++|_++|~~|==)(?!\s)|(?<![\s*_~=])(?:\*++|_++|~~|==)(?![\w=])|\*\*++
    |[\ \t](?:\^[A-Za-z0-9-]++|\#++)(?![^\r\n])                     # a block's id, or the end of a heading
    |\|)""",
    re.VERBOSE,
)
_FENCE_LINE = re.compile(r"(?<![^\r\n])[ \t>*+-]*+(?:```|~~~)[^\r\n]*+")
_LONG_DATA = re.compile(r"data:\w+/[^\s\"')]++|[A-Za-z0-9+/=]{200,}+")
_SPACES = re.compile(r"[ \t]{2,}")


class Heading(NamedTuple):
    level: int
    text: str
    """As it is written, without the `#` signs."""
    start: int
    """Of its line. `end` is where the next line starts."""
    end: int


class Body:
    """Offsets count characters of `text`, whatever its line ends."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.headings: list[Heading] = []
        inline = Inline(text)
        blocks: list[Block] = []
        for block in blocks_of(text):
            is_commented_out = inline.position > block.start
            if block.kind in ("code", "drawing"):
                blocks += [block] if block.kind == "drawing" or not is_commented_out else []
            elif block.kind == "definition":
                inline.read_definition(block.start, block.end)
            else:
                inline.read(block.start, block.end)
            if block.kind == "heading" and not is_commented_out:
                self.headings.append(Heading(block.level, " ".join(block.text.split()), block.start, block.end))
        self.links = sorted(inline.links, key=lambda link: link.start)
        self.tag_places = inline.tags
        self.tags = list(dict.fromkeys(tag.name for tag in inline.tags))
        self._drawings = [(it.start, it.end) for it in blocks if it.kind == "drawing"]
        self._drawings += [(it.start, it.end) for it in inline.pieces if it.kind == "drawing"]
        self._pieces = _outermost([*inline.pieces, *(piece for block in blocks for piece in self._pieces_of(block))])

    def readable(self, start: int = 0, end: int | None = None) -> str:
        """What a reader sees of a stretch: no comment, markup, address or drawing's data. Lines end with `\\n`."""
        end = len(self.text) if end is None else end
        parts = []
        for number in range(bisect_right(self._pieces, start, key=lambda piece: piece.end), len(self._pieces)):
            piece = self._pieces[number]
            if piece.start >= end:
                break
            parts.append(self._prose(start, piece.start))
            is_code = piece.kind == "code"
            parts.append(self.text[max(start, piece.start) : min(end, piece.end)] if is_code else piece.shown)
            start = piece.end
        text = _SPACES.sub(" ", _LONG_DATA.sub("", "".join([*parts, self._prose(start, end)])))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in LINE_END.split(text))).strip()

    def searchable(self) -> str:
        """The text as it is written, at the same offsets, with spaces in place of drawings and encoded data."""
        parts, done = [], 0
        for start, end in sorted([*self._drawings, *(found.span() for found in _LONG_DATA.finditer(self.text))]):
            if end > done:
                parts += [self.text[done:start], " " * (end - max(start, done))]
                done = end
        return "".join([*parts, self.text[done:]])

    def _prose(self, start: int, end: int) -> str:
        parts = []
        # One character more, so that `**` before a link does not seem to stand at the end of its line.
        for found in _DECORATION.finditer(self.text, start, end + 1):
            parts += [self.text[start : min(found.start(), end)], " " if found[0] == "|" else ""]
            start = found.end()
        return "".join([*parts, self.text[start:end]])

    def _pieces_of(self, block: Block) -> list[Piece]:
        if block.kind == "drawing":
            return [Piece(block.start, block.end, "drawing")]
        pieces, start = [], block.start
        for fence in _FENCE_LINE.finditer(self.text, block.start, block.end):
            pieces += [Piece(start, fence.start(), "code"), Piece(*fence.span(), "markup")]
            start = fence.end()
        return [*pieces, Piece(start, block.end, "code")]


def _outermost(pieces: list[Piece]) -> list[Piece]:
    """In order. Of two that overlap, the later keeps only what lies beyond the earlier."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        done = kept[-1].end if kept else 0
        if piece.end > max(done, piece.start):
            kept.append(piece if piece.start >= done else piece._replace(start=done))
    return kept
