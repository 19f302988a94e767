"""How deep each line is indented.

What a bracket holds is one level deeper than the line that opened it, however many brackets that line opened. A line
that continues a statement or a list element is one level deeper than the line on which that began.
"""

from dataclasses import dataclass

from topaz.compiler.syntax.tokens import ASSIGNMENTS, SELECTORS, words
from topaz.tools.formatter.pieces import CLOSERS, ENDS_OPERAND, OPENERS, Piece

_HEADERS = words("if while for match function concurrent USING ENUM RECORD")
_CLAUSES = words("for if ARM_ARROW")
_HANDS_OVER = ASSIGNMENTS | words("=> ARM_ARROW :")


@dataclass(slots=True)
class _Frame:
    """The file, or an open bracket. All numbers are levels of indentation."""

    outside: int
    item: int
    """Of the line on which the statement or element in hand began."""
    operand: int = 0
    """Of its last line that does not begin with a selector."""
    is_grouping: bool = False
    is_comprehension: bool = False
    is_flush: bool = False
    """The expression in hand began a line of its own, so its operands line up under it."""
    header: int | None = None
    """Of a header whose body is still to come. The body is placed by it, even if the header has several lines."""


class Indenter:
    """Is shown each piece of code in turn."""

    def __init__(self) -> None:
        self._frames = [_Frame(-1, 0)]
        self._previous = "SEP"
        self._line = 0
        self._last_closed = 0

    def level_for(self, piece: Piece) -> int:
        """If this piece, the next, starts a line."""
        frame = self._frames[-1]
        if piece.kind in CLOSERS:
            return frame.outside
        if self._starts_item(piece):
            return frame.outside + 1
        if piece.kind == "else":
            return self._last_closed
        if piece.kind in SELECTORS:
            return frame.operand + 1
        return frame.item if frame.is_flush and self._previous not in _HANDS_OVER else frame.item + 1

    def level_for_comment(self, following: Piece | None) -> int:
        if following is None or following.kind in CLOSERS:
            return self._frames[-1].outside + 1
        return self.level_for(following)

    def begin_line(self, level: int) -> None:
        self._line = level

    def take(self, piece: Piece, starts_line: bool) -> None:
        frame, kind = self._frames[-1], piece.kind
        if kind in CLOSERS:
            self._last_closed = self._frames.pop().outside
            self._line = min(self._line, self._last_closed)
        elif self._starts_item(piece):
            frame.item, frame.is_flush = self._line, frame.is_grouping and starts_line
            frame.operand, frame.header = self._line, None
        elif starts_line and kind not in SELECTORS:
            frame.operand = self._line
            if self._previous in _HANDS_OVER:
                frame.item, frame.is_flush = self._line, True
        if kind in OPENERS:
            self._open(piece, frame)
        elif kind in _HEADERS:
            frame.header = self._line
        elif kind == "COMP_FOR":
            frame.is_comprehension = True
        self._previous = kind

    def _open(self, piece: Piece, frame: _Frame) -> None:
        outside, follows_operand = self._line, self._previous in ENDS_OPERAND
        if piece.kind == "{" and follows_operand and not piece.in_pattern and frame.header is not None:
            outside, frame.header = frame.header, None
        self._frames.append(_Frame(outside, outside, is_grouping=piece.kind == "(" and not follows_operand))

    def _starts_item(self, piece: Piece) -> bool:
        if piece.starts_statement or self._previous in OPENERS:
            return True
        if self._previous == ",":
            return len(self._frames) > 1  # outside all brackets, a comma is in a `derives` list
        follows_clause = self._frames[-1].is_comprehension and self._previous in ENDS_OPERAND
        return follows_clause and piece.kind in _CLAUSES
