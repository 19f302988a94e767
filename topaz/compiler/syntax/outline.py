"""The bracket structure of a token list, for the code that has to make sense of text that does not parse."""

from topaz.compiler.syntax.tokens import CLOSER_OF, Token


class Outline:
    """`parent[i]` is the opener around token i, or -1; a closer lies inside its own pair.

    `last[i]` is the last token of what opens at i, and `first[i]` the first of what closes there; a whole string counts
    as a pair. Any other token is its own first and last.
    """

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.parent: list[int] = []
        self.first = list(range(len(tokens)))
        self.last = self.first.copy()
        self.unclosed: set[int] = set()
        openers = [-1]
        strings = []
        for index, token in enumerate(tokens):
            self.parent.append(openers[-1])
            if token.kind in CLOSER_OF:
                openers.append(index)
            elif token.closes:
                for _ in range(token.closes - 1):
                    self._leave_open(openers.pop(), index)
                self._pair(openers.pop(), index)
            elif token.kind == "STR_OPEN":
                strings.append(index)
            elif token.kind == "STR_CLOSE":
                self._pair(strings.pop(), index)
        for opener in openers[1:]:
            self._leave_open(opener, len(tokens) - 1)

    def _pair(self, opener: int, closer: int) -> None:
        self.last[opener], self.first[closer] = closer, opener

    def _leave_open(self, opener: int, end: int) -> None:
        self.unclosed.add(opener)
        self.last[opener] = end - 1
