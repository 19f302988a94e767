"""A copy of a file that is edited round after round, and that remembers where each of its characters came from.

The text is a row of pieces. A piece is either a stretch of the original, or text that some change wrote in the place of
a stretch. After `len(xs)` has become `xs.length` there are three: nothing for `len(`, the original `xs`, and `.length`
for `)`. From the pieces come both the original place of any finding, and each change as edits of the original.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from topaz.diagnostics import Edit, Helper, SourceFile
from topaz.text import line_end_of, with_line_end

# What the parser's advice writes where the right Topaz depends on types, as in `x.__format__(".2f")`.
_PLACEHOLDER = re.compile(r"\.__\w+__\(")


class Change:
    """A fix or a stand-in that was applied. One that edits what another wrote joins it, and the two count as one."""

    def __init__(self, is_certain: bool, needs: tuple[Helper, ...] = ()) -> None:
        self.is_certain = is_certain
        self.needs = needs
        self.is_compound = False
        self._joined: Change | None = None

    @property
    def whole(self) -> Change:
        change = self
        while change._joined:
            change = change._joined
        return change

    def join(self, other: Change) -> None:
        own, joining = self.whole, other.whole
        if own is not joining:
            joining._joined = own
            own.is_certain &= joining.is_certain
            own.needs += joining.needs
            own.is_compound = True


class Piece(NamedTuple):
    """`text` stands for `lo..hi` of the original."""

    text: str
    lo: int
    hi: int
    change: Change | None = None

    def split(self, at: int) -> tuple[Piece, Piece]:
        middle = self.hi if self.change else self.lo + at
        return self._replace(text=self.text[:at], hi=middle), self._replace(text=self.text[at:], lo=middle)


class Origin(NamedTuple):
    lo: int
    hi: int
    writer: Change | None = None
    """The change that made this text, if it is not the author's own."""


class WorkingCopy:
    def __init__(self, original: SourceFile) -> None:
        self.original = original
        self._signatures: dict[str, str] = {}
        self._guessed_lines: set[int] = set()
        self._set_pieces([Piece(original.text, 0, len(original.text))])
        self.source = original
        """What a round analyses: the text, and after it the signature of each helper that a change calls."""

    def _set_pieces(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        self.text = "".join(piece.text for piece in pieces)
        self._edits: dict[Change, list[Edit]] | None = None
        self._unfinished = {piece.change.whole for piece in pieces if piece.change and _PLACEHOLDER.search(piece.text)}

    def apply(self, edits: list[tuple[Edit, Change]]) -> None:
        """The edits are of the present text, in order, and do not overlap."""
        done: list[Piece] = []
        ahead = self._pieces[::-1]
        position = reached = 0
        line_end = line_end_of(self.original.text)

        def take_up_to(offset: int, change: Change) -> Iterator[Piece]:
            nonlocal position, reached
            while ahead and position < offset:
                piece = ahead.pop()
                if position + len(piece.text) > offset:
                    piece, rest = piece.split(offset - position)
                    ahead.append(rest)
                    if piece.change:
                        piece.change.join(change)
                position, reached = position + len(piece.text), piece.hi
                yield piece

        for edit, change in edits:
            done += take_up_to(edit.lo, change)
            # Text that was deleted here before lies outside an edit that begins here.
            while ahead and edit.lo < edit.hi and not ahead[-1].text:
                done.append(ahead.pop())
                reached = done[-1].hi
            start = reached
            for replaced in take_up_to(edit.hi, change):
                if replaced.change:
                    replaced.change.join(change)
            done.append(Piece(with_line_end(edit.text, line_end), start, reached, change))
            if not change.is_certain:
                self._guessed_lines.add(self.original.line_number(start))
            self._signatures.update((helper.name, helper.signature) for helper in change.needs)
        self._set_pieces(done + ahead[::-1])
        signatures = "".join(f"\n{signature} {{}}" for signature in self._signatures.values())
        self.source = SourceFile(self.original.name, self.text + signatures)

    def has_a_guess_on_line(self, offset: int) -> bool:
        """Whether a stand-in has changed this line of the original. A fix there is no surer than the stand-in."""
        return self.original.line_number(offset) in self._guessed_lines

    def is_signature(self, offset: int) -> bool:
        return offset > len(self.text)

    def edits_of(self, change: Change) -> list[Edit]:
        """The change, with all that joined it, as edits of the original."""
        if self._edits is None:
            self._edits = {}
            for piece in self._pieces:
                if piece.change:
                    edits = self._edits.setdefault(piece.change.whole, [])
                    before = edits.pop() if edits and edits[-1].hi == piece.lo else Edit(piece.lo, piece.lo, "")
                    edits.append(Edit(before.lo, piece.hi, before.text + piece.text))
        return self._edits.get(change.whole, [])

    def is_a_fix(self, change: Change) -> bool:
        """Whether it is certain, and later rounds have replaced every placeholder that it wrote."""
        return change.whole.is_certain and change.whole not in self._unfinished

    def with_fixes(self) -> tuple[str, list[Helper]]:
        """The original with the fixes alone, and the helpers that they call."""
        texts, needs = [], {}
        for piece in self._pieces:
            if piece.change and self.is_a_fix(piece.change):
                needs[piece.change.whole] = piece.change.whole.needs
                texts.append(piece.text)
            else:
                texts.append(self.original.text[piece.lo : piece.hi])
        return "".join(texts), [helper for helpers in needs.values() for helper in helpers]

    def origin(self, lo: int, hi: int) -> Origin:
        """Where `lo..hi` of the present text stood in the original."""
        first, last = self._piece_at(lo), self._piece_at(max(lo, hi - 1))
        head, tail = self._pieces[first], self._pieces[last]
        start = head.lo if head.change else head.lo + lo - self._starts[first]
        end = tail.hi if tail.change else tail.lo + hi - self._starts[last]
        for change in filter(None, (head.change, tail.change)):
            edits = self.edits_of(change)
            if edits[0].lo <= start and end <= edits[-1].hi:
                return self._as_moved(lo, hi, first, edits) or Origin(start, end, change)
        return Origin(start, end)

    def edit_of_original(self, edit: Edit) -> Edit | None:
        """None if the edit reaches into text that a change wrote."""
        first = self._piece_at(edit.lo)
        last = self._piece_at(max(edit.lo, edit.hi - 1))
        if edit.lo == edit.hi and self._pieces[first].change and self._starts[first] == edit.lo:
            return Edit(self._pieces[first].lo, self._pieces[first].lo, edit.text)
        if any(piece.change for piece in self._pieces[first : last + 1]):
            return None
        shift = self._pieces[first].lo - self._starts[first]
        return Edit(edit.lo + shift, edit.hi + shift, edit.text)

    def _piece_at(self, offset: int) -> int:
        """The piece that holds this character; for the end of the text, the last that holds any."""
        if offset >= len(self.text):
            return max(bisect_left(self._starts, len(self.text)) - 1, 0)
        return bisect_right(self._starts, offset) - 1

    def _as_moved(self, lo: int, hi: int, piece: int, edits: list[Edit]) -> Origin | None:
        """A change that reorders operands writes them anew. They are still the author's, and known by their text."""
        text = self.text[lo:hi]
        if not re.search(r"\w", text):
            return None
        whole_words = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
        places = [found.span() for old in edits for found in whole_words.finditer(self.original.text, old.lo, old.hi)]
        earlier = len(whole_words.findall(self.text, self._starts[piece], lo))
        return Origin(*places[min(earlier, len(places) - 1)]) if places else None
