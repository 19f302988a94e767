"""Finding a pattern's matches.

Python's `re` does it, unless the pattern could make `re` retry the same text in exponentially many ways, as `(a+)+b`
does. Such a pattern goes to a backtracker that remembers where it has failed, and so takes linear time.
"""

from __future__ import annotations

import re

from topaz.runtime.library.regex_syntax import Characters, Group, Node, Repeat, Sequence, Syntax
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Found = tuple[int, int, tuple[str | None, ...]]
    """A match's start, end and captures."""

_MAX_OPEN_CHOICES = 6
"""Each one outside a loop can raise the degree of `re`'s worst case by one."""

_TEST, _FORK, _JUMP, _MARK, _BEGIN_ROUND, _END_ROUND, _ACCEPT = range(7)


def searcher(syntax: Syntax) -> Searcher:
    return Remembering(syntax) if _open_choices(syntax.root, 0) > _MAX_OPEN_CHOICES else Native(syntax)


def _open_choices(node: Node, follow: int) -> int:
    """How many choices the next character does not settle. `follow` is what can come after the node."""
    count = 0
    if isinstance(node, Sequence):
        for item in reversed(node.items):
            count += _open_choices(item, follow)
            follow = item.first | (follow if item.nullable else 0)
    elif isinstance(node, Group):
        taken = 0
        unsettled = sum(branch.nullable for branch in node.branches) > 1
        for branch in node.branches:
            count += _open_choices(branch, follow)
            first = branch.first | (follow if branch.nullable else 0)
            unsettled |= bool(first & taken)
            taken |= first
        count += unsettled
    elif isinstance(node, Repeat):
        loops = node.quantifier != "?"
        count = _open_choices(node.body, follow | node.first if loops else follow)
        if loops and count:
            return _MAX_OPEN_CHOICES + 1
        count += node.body.nullable or bool(node.first & follow)
    return count


class Searcher:
    def search(self, text: str, start: int) -> Found | None:
        raise NotImplementedError

    def scan(self, text: str) -> Iterator[Found]:
        """Python's own scan would try for a longer match where it has just found an empty one."""
        start = 0
        while start <= len(text) and (found := self.search(text, start)):
            yield found
            start = found[1] + (found[0] == found[1])


class Native(Searcher):
    """If `\\w+@` fails at a word's first letter, it fails at all the others, where `re` would try again in quadratic
    time. So a pattern that starts with such a run gains a last alternative that takes the run and is then ignored."""

    def __init__(self, syntax: Syntax) -> None:
        self.nullable = syntax.root.nullable
        self.group_count = syntax.group_count
        run = None if self.nullable else _leading_run(syntax.root)
        self.compiled = re.compile(syntax.root.source + (f"|({run.source}+)" if run else ""))

    def search(self, text: str, start: int) -> Found | None:
        while found := self.compiled.search(text, start):
            if found.lastindex != self.group_count + 1:
                return (*found.span(), found.groups()[: self.group_count])
            start = found.end()
        return None

    def scan(self, text: str) -> Iterator[Found]:
        if self.nullable:
            return super().scan(text)
        count = self.group_count
        return (
            (found.start(), found.end(), found.groups()[:count])
            for found in self.compiled.finditer(text)
            if found.lastindex != count + 1
        )


def _leading_run(node: Node) -> Characters | None:
    while isinstance(node, Group) and len(node.branches) == 1 and node.branches[0].items:
        node = node.branches[0].items[0]
    if isinstance(node, Repeat) and node.quantifier != "?" and isinstance(node.body, Characters):
        return node.body
    return None


class Remembering(Searcher):
    def __init__(self, syntax: Syntax) -> None:
        self.group_count = syntax.group_count
        self.steps: list[list[Value]] = []
        self.emit(syntax.root)
        self.add(_ACCEPT)

    def add(self, operation: int, operand: Value = None) -> list[Value]:
        self.steps.append([operation, operand])
        return self.steps[-1]

    def point_here(self, steps: list[list[Value]]) -> None:
        for step in steps:
            step[1] = len(self.steps)

    def emit(self, node: Node) -> None:
        if isinstance(node, Group):
            self.emit_group(node)
        elif isinstance(node, Repeat):
            self.emit_repeat(node)
        else:
            self.add(_TEST, re.compile(node.source).match)

    def emit_group(self, group: Group) -> None:
        if group.index is not None:
            self.add(_MARK, 2 * group.index)
        exits = []
        for branch in group.branches:
            to_next_branch = [] if branch is group.branches[-1] else [self.add(_FORK)]
            for item in branch.items:
                self.emit(item)
            if to_next_branch:
                exits.append(self.add(_JUMP))
                self.point_here(to_next_branch)
        self.point_here(exits)
        if group.index is not None:
            self.add(_MARK, 2 * group.index + 1)

    def emit_repeat(self, repeat: Repeat) -> None:
        into_first_round = [self.add(_JUMP)] if repeat.quantifier == "+" else []
        head = len(self.steps)
        way_out = self.add(_FORK)
        self.point_here(into_first_round)
        if repeat.quantifier == "?":
            self.emit(repeat.body)
        else:
            self.add(_BEGIN_ROUND)
            self.emit(repeat.body)
            self.add(_END_ROUND, head)
        self.point_here([way_out])

    def search(self, text: str, start: int) -> Found | None:
        tried: set[tuple[int, int, int]] = set()
        for origin in range(start, len(text) + 1):
            if outcome := self.match(text, origin, tried):
                end, marks = outcome
                return origin, end, self.captures(text, marks)
        return None

    def match(self, text: str, origin: int, tried: set[tuple[int, int, int]]) -> tuple[int, Value] | None:
        """`empty_rounds` counts the innermost loops whose present round has taken nothing: such a round is the last."""
        steps = self.steps
        choices: list[tuple[int, int, int, Value]] = [(0, origin, 0, None)]
        while choices:
            at, offset, empty_rounds, marks = choices.pop()
            while True:
                operation, operand = steps[at]
                at += 1
                if operation == _TEST:
                    found = operand(text, offset)
                    if not found:
                        break
                    if found.end() > offset:
                        offset += 1
                        empty_rounds = 0
                elif operation == _FORK:
                    state = (at, offset, empty_rounds)
                    if state in tried:
                        break
                    tried.add(state)
                    choices.append((operand, offset, empty_rounds, marks))
                elif operation == _BEGIN_ROUND:
                    empty_rounds += 1
                elif operation == _END_ROUND and empty_rounds:
                    empty_rounds -= 1
                elif operation == _MARK:
                    marks = (operand, offset, marks)
                elif operation == _ACCEPT:
                    return offset, marks
                else:
                    at = operand
        return None

    def captures(self, text: str, marks: Value) -> tuple[str | None, ...]:
        """`marks` is a linked list of group bounds, the latest first."""
        bounds: dict[int, int] = {}
        while marks:
            slot, offset, marks = marks
            bounds.setdefault(slot, offset)
        slots = range(0, 2 * self.group_count, 2)
        return tuple(text[bounds[slot] : bounds[slot + 1]] if slot in bounds else None for slot in slots)
