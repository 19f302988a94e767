"""What the emitter keeps track of within one Python function."""

from __future__ import annotations

import ast
from collections.abc import Callable

from topaz.compiler.codegen.usage import Frame
from topaz.compiler.syntax import tree

Sink = str
"""Where a value goes: DISCARD, RETURN, or the name of a Python variable."""
DISCARD, RETURN = "discard", "return"


class Loop:
    """A Python loop. `node` is the Topaz loop, or the call that is written out as one."""

    def __init__(self, node: tree.Node, sink: Sink, cleanups: int) -> None:
        self.node = node
        self.sink = sink
        self.cleanups = cleanups
        self.passing: dict[int, tuple[Loop, type[ast.stmt]]] = {}
        """The jumps that leave this loop for one further out, by their number."""


class Branch:
    """One of several that exclude each other, and so can use the same variables, which are in `shared`.

    Python clears all of a function's variables at each call, so a `match` with many arms would slow every call down.
    """

    def __init__(self, outer: Branch | None, shared: list[str]) -> None:
        self._outer = outer
        self._shared = shared
        self._taken = 0

    def variable(self, fresh: Callable[[], str]) -> str:
        if self._taken == len(self._shared):
            self._shared.append(self._outer.variable(fresh) if self._outer else fresh())
        self._taken += 1
        return self._shared[self._taken - 1]


class Body:
    """The Python function in hand. `label` is what a call stack calls it."""

    def __init__(self, frame: Frame, label: str, takes_turns: bool, callee: tree.Node | None = None) -> None:
        self.callee = callee
        """The function whose code is being emitted, as the call graph knows it. It may be one that is inlined."""
        self.bare_kind = ""
        """`Option` or `Result` if it gives its result bare (`bare_values`)."""
        self.exit: Sink | None = None
        """Within an inlined function that can leave early: where its result goes before a `break`."""
        self.inlined: list[tree.Node] = []
        """The functions that are being written out in place, outermost first."""
        self.takes_turns = takes_turns
        self.frame = frame
        self.label = label
        self.inlined_at = 0
        """Inside a function that is written out in place, the site of its call."""
        self.depth = "d"
        self.branch: Branch | None = None
        self.loops: list[Loop] = []
        self.deepest_loop = 0
        self.cleanups: list[Callable[[], None]] = []
        """For each open scope with deferred actions, outermost first: what emits their running."""
        self.pending = ""
        """The list that the innermost such scope keeps them in."""
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
