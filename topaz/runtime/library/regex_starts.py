"""Where a pattern's matches can start, from one pass over the text that takes linear time.

The pass runs from the end. Its state at an offset is the set of the pattern's `Characters` after which the rest of the
pattern matches there. States and their steps are worked out when first met, and remembered.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import accumulate
from operator import attrgetter, getitem

from topaz.runtime.library.regex_syntax import END, Characters, Group, Node, Repeat, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MAX_STATES = 1000


class _State(dict[str, "_State"]):
    """Maps a character to the state before it."""

    __slots__ = ("awaited", "is_start", "starts")

    def __init__(self, starts: Starts, awaited: frozenset[Characters], is_start: bool) -> None:
        self.starts = starts
        self.awaited = awaited
        self.is_start = is_start

    def __missing__(self, character: str) -> _State:
        taken = {node for node in self.awaited if re.match(node.source, character)}
        return self.setdefault(character, self.starts.state(taken, at_end=False))


class Starts:
    def __init__(self, root: Node) -> None:
        self._root = root
        self._states: dict[tuple[frozenset[Characters], bool], _State] = {}
        self._final = self.state(set(), at_end=True)

    def marks(self, text: str) -> bytes:
        """A 1 for each offset where a match starts, the text's end included. `^` is taken to hold everywhere."""
        states: Iterable[_State] = accumulate(reversed(text), getitem, initial=self._final)
        return bytes(map(attrgetter("is_start"), states))[::-1]

    def state(self, taken: set[Characters], at_end: bool) -> _State:
        """The state at an offset whose character is one that the `taken` nodes can go on from."""
        awaited: set[Characters] = set()

        @cache
        def matches(node: Node, rest_matches: bool) -> bool:
            if isinstance(node, Characters):
                awaited.update([node] if rest_matches else [])
                return node in taken
            if isinstance(node, Sequence):
                for item in reversed(node.items):
                    rest_matches = matches(item, rest_matches)
                return rest_matches
            if isinstance(node, Group):
                return True in [matches(branch, rest_matches) for branch in node.branches]
            if isinstance(node, Repeat):
                enters = matches(node.body, rest_matches)
                if enters and not rest_matches and node.quantifier != "?":
                    matches(node.body, True)
                return enters or (rest_matches and node.quantifier != "+")
            return rest_matches and (at_end or node.source != END)

        is_start = matches(self._root, True)
        key = frozenset(awaited), is_start
        if key not in self._states:
            if len(self._states) >= _MAX_STATES:
                self._forget()
            self._states[key] = _State(self, *key)
        return self._states[key]

    def _forget(self) -> None:
        for state in (self._final, *self._states.values()):
            state.clear()
        self._states.clear()
