"""Positions as an editor counts them."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from topaz.diagnostics import Edit, SourceFile
from topaz.diagnostics.wire import lsp_range
from topaz.text import Json, byte_order_mark_of, line_end_of, utf16_length, with_line_end

LINE_END = re.compile("\r\n|\r|\n")
"""For the protocol a lone CR ends a line, though for the language it is a blank."""


class EditorSource(SourceFile):
    """An editor drops the byte-order mark when it opens a file, so the mark counts only in a text that it has sent."""

    def __init__(self, source: SourceFile, is_open: bool) -> None:
        super().__init__(source.name, source.text)
        self._first = 0 if is_open else len(byte_order_mark_of(source.text))

    @cached_property
    def _starts(self) -> list[int]:
        return [self._first, *(found.end() for found in LINE_END.finditer(self.text))]

    def line_at(self, offset: int) -> tuple[int, int]:
        """The 0-based line that holds the offset, and where that line starts."""
        line = max(bisect_right(self._starts, offset) - 1, 0)
        return line, self._starts[line]

    def lsp_position(self, offset: int) -> dict[str, int]:
        line, start = self.line_at(offset)
        return {"line": line, "character": utf16_length(self.text[start:offset])}

    def offset(self, position: Json) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position["line"] >= len(self._starts):
            return len(self.text)
        start = self._starts[position["line"]]
        line_end = LINE_END.search(self.text, start)
        line = self.text[start : line_end.start()] if line_end else self.text[start:]
        units = line.encode("utf-16-le", "surrogatepass")[: 2 * position["character"]]
        return start + len(units.decode("utf-16-le", "surrogatepass"))

    def range(self, lo: int, hi: int) -> Json:
        return lsp_range(self, lo, hi)

    def text_edits(self, edits: Iterable[Edit]) -> list[Json]:
        line_end = line_end_of(self.text)
        return [{"range": self.range(lo, hi), "newText": with_line_end(text, line_end)} for lo, hi, text in edits]

    def text_edits_towards(self, new_text: str) -> list[Json]:
        """One edit, of whole lines, from the first that differs to the last; so the cursor and the marks stay."""
        if new_text == self.text:
            return []
        old, new = (re.findall("[^\n]*\n|[^\n]+", text) for text in (self.text, new_text))
        head = _common_start(old, new)
        tail = _common_start(old[head:][::-1], new[head:][::-1])
        lo, kept = sum(map(len, old[:head])), sum(map(len, old[len(old) - tail :]))
        replacement = new_text[max(lo, self._first) : len(new_text) - kept]
        return [{"range": self.range(lo, len(self.text) - kept), "newText": replacement}]


def _common_start(first: list[str], second: list[str]) -> int:
    count = 0
    while count < min(len(first), len(second)) and first[count] == second[count]:
        count += 1
    return count
