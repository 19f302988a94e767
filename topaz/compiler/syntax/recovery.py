"""Where to go on after a token that does not fit, so that each statement reports one mistake and no echo of it.

The parser stops at the first token that the grammar cannot take, the *misfit*. It then drops what it has read of the
statement, arm or method around that token, and reads on after its end. Brackets tell where that is. In

    if total === 0 { total += 0x1 }
    print(total)

the misfit is the last `=` of `===`. A mistake in a header says nothing about the body, so
reading goes on at `{`, finds the second misfit in `0x1`, skips to `}`, and takes the second line as it is.
"""

from collections.abc import Callable
from typing import NamedTuple

from topaz.compiler.syntax.limits import MAX_MISTAKES
from topaz.compiler.syntax.outline import Outline
from topaz.compiler.syntax.tokens import Token, words

# Looking at what the parser would have taken, and for advice, costs time; no reader gets further than this.
MAX_EXPLAINED = 1000

_PROBES = words(
    "NAME INT _ [ ( { ) ] } , : = => -> > | + in if case function return SEP ARM_ARROW DURATION INTERP_CLOSE"
)
_HAS_BODY = words("function if while for EXPORT USING")


class Misfit(NamedTuple):
    """The token `at` does not fit the statement `start..end`. `expected` is a sample of the kinds that would."""

    at: int
    start: int
    end: int
    expected: frozenset[str]


class Recovery:
    def __init__(self, tokens: list[Token], takes: Callable[[list[int], str], bool]) -> None:
        self.tokens = tokens
        self.outline = Outline(tokens)
        self.misfits: list[Misfit] = []
        self.bodies: dict[Misfit, int] = {}
        """Where reading went on, for each misfit in the header of a statement with a body."""
        self._takes = takes
        self._expected: frozenset[str] = frozenset()
        self._reported: dict[int, Misfit] = {}
        self._resumed_at = -1

    def note(self, states: list[int]) -> None:
        probes = _PROBES if len(self.misfits) < MAX_EXPLAINED else ()
        self._expected = frozenset(kind for kind in probes if self._takes(states, kind))

    def resume(self, index: int, values: list[object]) -> int:
        """`values` is the parser's stack, unwound to a list of statements."""
        tokens, outline = self.tokens, self.outline
        brace = next((value for value in reversed(values) if isinstance(value, Token) and value.kind == "{"), None)
        outermost, block = index, outline.parent[index]
        while block >= 0 and tokens[block] is not brace:
            outermost, block = block, outline.parent[block]
        misfit = self._reported.get(block)
        if misfit is None or index > misfit.end:
            misfit = Misfit(
                index, self._statement_start(outermost, block), self._statement_end(outermost), self._expected
            )
            self._reported[block] = misfit
            self.misfits.append(misfit)
        position = self._next_body(outermost, index, misfit)
        if position < misfit.end:
            self.bodies.setdefault(misfit, position)
        if position <= self._resumed_at:
            position = min(self._resumed_at + 1, len(tokens) - 1)
        if len(self.misfits) >= MAX_MISTAKES:
            position = len(tokens) - 1
        self._resumed_at = position
        return position

    def _statement_start(self, index: int, block: int) -> int:
        while index - 1 > block and self.tokens[index - 1].kind != "SEP":
            index = self.outline.first[index - 1]
        return index

    def _statement_end(self, index: int) -> int:
        while self.tokens[index].kind not in ("SEP", "EOF") and not self.tokens[index].closes:
            index = self.outline.last[index] + 1
        return index

    def _next_body(self, position: int, index: int, misfit: Misfit) -> int:
        """A mistake in a header says nothing about the body, so the body is still read."""
        tokens, last = self.tokens, self.outline.last
        if tokens[misfit.start].kind in _HAS_BODY:
            while position < misfit.end:
                after = last[position] + 1
                is_last = after == misfit.end or tokens[after].kind == "else"
                if position >= index and is_last and self._opens_statements(position):
                    return position
                position = after
        return misfit.end

    def _opens_statements(self, index: int) -> bool:
        tokens = self.tokens
        if tokens[index].kind != "{" or index in self.outline.unclosed or tokens[index].in_pattern:
            return False
        is_list = tokens[index - 1].kind in ("SET", "MAP") or tokens[index + 2].kind == ":"
        return not is_list and tokens[index + 1].kind != "case"
