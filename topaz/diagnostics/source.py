"""A source text, and the conversion of its offsets into the units that each interface counts in.

Inside the toolchain a position is an index into the Python string. The text keeps its byte-order mark and its
carriage returns, so that offsets and edits fit the file as it was saved.
"""

import re
from bisect import bisect_right
from functools import cached_property

from topaz.text import BYTE_ORDER_MARK, utf16_length


class SourceFile:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_number(self, offset: int) -> int:
        """The 1-based line that holds `offset`."""
        return bisect_right(self.line_starts, offset)

    def line_start(self, number: int) -> int:
        """Where the visible text of a 1-based line begins."""
        if number == 1 and self.text.startswith(BYTE_ORDER_MARK):
            return 1
        return self.line_starts[number - 1]

    def line_text(self, number: int) -> str:
        end = self.line_starts[number] - 1 if number < len(self.line_starts) else len(self.text)
        return self.text[self.line_start(number) : end].removesuffix("\r")

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Both 1-based; the column counts Unicode scalars."""
        number = self.line_number(offset)
        return number, max(offset - self.line_start(number), 0) + 1

    def lsp_position(self, offset: int) -> dict[str, int]:
        """Both 0-based; the character counts UTF-16 code units."""
        line = self.line_number(offset) - 1
        before = self.text[self.line_starts[line] : offset]
        return {"line": line, "character": utf16_length(before)}

    def byte_offset(self, offset: int) -> int:
        return offset if self.text.isascii() else len(self.text[:offset].encode("utf-8", "surrogatepass"))
