"""Choosing edits that can be made together, and making them."""

from bisect import bisect_left
from collections.abc import Iterable

from topaz.diagnostics import Edit
from topaz.text import line_end_of, with_line_end


class EditSet:
    """Edits of one text, in order, of which no two overlap or touch.

    Touching counts because a rewrite chooses its parentheses by what stands next to it: `len(pow(a, b))` must not
    become `a ** b.length` by two rewrites at once.
    """

    def __init__(self) -> None:
        self.edits: list[Edit] = []

    def add(self, edits: Iterable[Edit]) -> bool:
        """Takes all of these, or none."""
        edits = list(edits)
        if any(self._touches(edit) for edit in edits):
            return False
        for edit in edits:
            self.edits.insert(bisect_left(self.edits, edit), edit)
        return True

    def _touches(self, edit: Edit) -> bool:
        place = bisect_left(self.edits, edit)
        return any(other.lo <= edit.hi and edit.lo <= other.hi for other in self.edits[max(place - 1, 0) : place + 1])


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Line breaks in the new text are written as the file writes its own."""
    line_end = line_end_of(text)
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.lo, edit.hi)):
        pieces += [text[position : edit.lo], with_line_end(edit.text, line_end)]
        position = edit.hi
    return "".join([*pieces, text[position:]])
