"""A text that does not parse, with what rules ask of it as a whole. Each answer is worked out once."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

from topaz.compiler.syntax.outline import Outline
from topaz.diagnostics import Edit, SourceFile

_Answer = TypeVar("_Answer")
_COMMENT = re.compile(r"/\*.*?\*/|(?://|#)[^\r\n]*", re.DOTALL)


class Draft:
    def __init__(self, source: SourceFile, outline: Outline) -> None:
        self.source = source
        self.outline = outline
        self._answers: dict[Hashable, Any] = {}
        self._names_given: Counter[str] = Counter()

    def once(self, question: Hashable, answer: Callable[[], _Answer]) -> _Answer:
        """For what many misfits would each work out from the same long stretch of text."""
        if question not in self._answers:
            self._answers[question] = answer()
        known: _Answer = self._answers[question]
        return known

    def places(self, text: str) -> Sequence[int]:
        """The indexes of the tokens with this text."""
        return self._places.get(text, ())

    def fresh_name(self, stem: str) -> str:
        """A name that the text does not hold, and that no other fix of it has been given."""
        while True:
            self._names_given[stem] += 1
            number = self._names_given[stem]
            name = stem if number == 1 else f"{stem}{number}"
            if name not in self._words:
                return name

    def loses_a_comment(self, edits: Sequence[Edit]) -> bool:
        comments = self._comments
        for edit in edits:
            for _, comment in comments[bisect_left(comments, (edit.lo, "")) : bisect_left(comments, (edit.hi, ""))]:
                if not any(comment in other.text for other in edits):
                    return True
        return False

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for index, token in enumerate(self.outline.tokens):
            if token.kind != "STR_TEXT":
                places.setdefault(token.text, []).append(index)
        return places

    @cached_property
    def _words(self) -> frozenset[str]:
        # From the text, since a string in foreign quotes hides its interpolations from the tokens.
        return frozenset(re.findall(r"\w+", self.source.text))

    @cached_property
    def _comments(self) -> list[tuple[int, str]]:
        """Each one's offset and text. They lie between tokens, as does the content of a string in foreign quotes."""
        tokens = [token for token in self.outline.tokens if token.text != "\n" or token.kind != "SEP"]
        return [
            (found.start(), found[0])
            for left, right in pairwise(tokens)
            if right.lo - left.hi > 1 and left.kind != "STR_OPEN"
            for found in _COMMENT.finditer(self.source.text, left.hi, right.lo)
        ]
