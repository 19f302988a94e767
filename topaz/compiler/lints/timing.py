"""Whether one piece of code can run after another.

The answer comes from the text alone: code runs after what stands above it, and after everything in a loop around both.
Code in another function may run at any time. So "no" is certain, and "yes" is not.
"""

from bisect import bisect_left
from functools import cached_property

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.walk import Walk
from topaz.compiler.syntax import tree

LOOPS = (tree.For, tree.While, tree.Loop, tree.Comprehension)
_DELAYED = (tree.FunctionDecl, tree.Lambda, tree.Defer, tree.Concurrent, tree.FieldDecl)


def _enclosures(walk: Walk) -> dict[tree.Node, tree.Node | None]:
    """The answers of `enclosure`, since each link of a long `else if` chain would climb through all the others."""
    return {}


def enclosure(walk: Walk, node: tree.Node) -> tree.Node | None:
    """The nearest loop around the node, or the nearest code that does not run where it is written."""
    known, climbed = walk.state(_enclosures), []
    while node not in known:
        climbed.append(node)
        parent = walk.parents.get(node)
        runs_once = isinstance(parent, tree.For) and node is parent.iterable
        if parent is None or (isinstance(parent, LOOPS + _DELAYED) and not runs_once):
            known[node] = parent
        else:
            node = parent
    known.update(dict.fromkeys(climbed, known[node]))
    return known[node]


def function_around(walk: Walk, node: tree.Node) -> tree.Node | None:
    """A lambda, a deferred action and a `concurrent` count. None at the top level."""
    found = enclosure(walk, node)
    while isinstance(found, LOOPS):
        found = enclosure(walk, found)
    return found


def horizon(walk: Walk, event: tree.Node, binding: Binding) -> int:
    """Where the code begins that can run after the event, while the binding is still the same variable."""
    start, loop = event.hi, enclosure(walk, event)
    while isinstance(loop, LOOPS) and not loop.lo <= binding.name.lo < loop.hi:
        start = loop.body.lo if isinstance(loop, tree.For) else loop.lo
        loop = enclosure(walk, loop)
    return start


def first_after(uses: list[tree.Name], event: tree.Node) -> tree.Name | None:
    position = bisect_left(uses, event.hi, key=lambda use: use.lo)
    return uses[position] if position < len(uses) else None


class LaterUses:
    """Some uses of a binding, so arranged that it is quick to ask whether one of them can follow an event."""

    def __init__(self, walk: Walk, binding: Binding, uses: list[tree.Name]) -> None:
        self._walk, self._binding = walk, binding
        self._uses = uses
        self._last = uses[-1].lo if uses else None

    @cached_property
    def _home(self) -> tree.Node | None:
        return function_around(self._walk, self._binding.name)

    @cached_property
    def is_captured(self) -> bool:
        return any(function_around(self._walk, use) is not self._home for use in self._uses)

    def may_follow(self, event: tree.Node) -> bool:
        if self._last is None:
            return False
        if self._last >= event.hi or self.is_captured or function_around(self._walk, event) is not self._home:
            return True
        return self._last >= horizon(self._walk, event, self._binding)


def _all_uses(walk: Walk) -> dict[Binding, LaterUses]:
    return {}


def later_uses(walk: Walk, binding: Binding) -> LaterUses:
    """Of all its uses."""
    known = walk.state(_all_uses)
    if binding not in known:
        known[binding] = LaterUses(walk, binding, walk.uses.get(binding, []))
    return known[binding]
