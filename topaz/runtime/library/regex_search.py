"""Finding a pattern's matches.

Python's `re` does it, unless the pattern could make `re` retry the same text in exponentially many ways, as `(a+)+b`
does. Such a pattern goes to a backtracker that remembers where it has failed, and so takes linear time.
"""

from __future__ import annotations

import re
from collections import defaultdict

from topaz.runtime.library.regex_starts import Starts
from topaz.runtime.library.regex_syntax import END, START, Group, Node, Repeat, Sequence, Syntax
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeAlias

    Found: TypeAlias = "re.Match[str] | Captured"
    Tried = defaultdict[int, set[int]]
    """For each offset, the forks that have been reached there."""

_MAX_OPEN_CHOICES = 6
"""Each one outside a loop can raise the degree of `re`'s worst case by one."""
_AFFORDABLE_STEPS = 1_000_000
"""A text is short if `re`'s worst case on it stays within these."""

_TEST, _FORK, _JUMP, _MARK, _BEGIN_ROUND, _END_ROUND, _ACCEPT = range(7)


class Captured:
    """A match that `re` did not find, with as much of `re.Match` as is used."""

    __slots__ = ("_span", "_texts")

    def __init__(self, text: str, start: int, end: int, captures: tuple[str | None, ...]) -> None:
        self._span = start, end
        self._texts = (text[start:end], *captures)

    def start(self) -> int:
        return self._span[0]

    def end(self) -> int:
        return self._span[1]

    def groups(self) -> tuple[str | None, ...]:
        return self._texts[1:]

    def __getitem__(self, group: int) -> Value:
        return self._texts[group]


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
    def search(self, text: str, start: int = 0) -> Found | None:
        raise NotImplementedError

    def scan(self, text: str) -> Iterator[Found]:
        """Python's own scan would try for a longer match where it has just found an empty one."""
        start = 0
        while start <= len(text) and (found := self.search(text, start)):
            yield found
            start = found.end() + (found.start() == found.end())

    def split(self, text: str) -> list[str]:
        pieces = []
        piece_start = 0
        for found in self.scan(text):
            pieces.append(text[piece_start : found.start()])
            piece_start = found.end()
        pieces.append(text[piece_start:])
        return pieces

    def quickest_search(self) -> Callable[[str], Found | None]:
        return self.search


class Native(Searcher):
    """`re` tries each start afresh, so `a.*b` would take quadratic time to fail. With such a pattern and a long text,
    it is given only the starts that lead to a match."""

    def __init__(self, syntax: Syntax) -> None:
        self.nullable = syntax.root.nullable
        self.group_count = syntax.group_count
        self.compiled = re.compile(syntax.root.source)
        choices = _open_choices(syntax.root, 0)
        # A tokenizer tries such patterns on all the rest of its text, and they mostly fail at the first character.
        is_tried_once = choices <= 1 and all(branch.source.startswith(START) for branch in syntax.root.branches)
        self.starts = Starts(syntax.root) if not is_tried_once and _may_fail_late(syntax.root, False) else None
        self.short = int(_AFFORDABLE_STEPS ** (1 / (2 + choices)))

    def search(self, text: str, start: int = 0) -> Found | None:
        if self.starts and len(text) - start > self.short:
            # A match that comes early is not worth a pass over all of the text.
            early = self.compiled.search(text, start, start + self.short)
            if early is None or not self.compiled.match(text, early.start()):
                return next(self.scan_starts(text, start, self.starts), None)
        return self.compiled.search(text, start)

    def quickest_search(self) -> Callable[[str], Found | None]:
        return self.search if self.starts else self.compiled.search

    def scan(self, text: str) -> Iterator[Found]:
        if self.starts and len(text) > self.short:
            return self.scan_starts(text, 0, self.starts)
        if self.nullable:
            return super().scan(text)
        return self.compiled.finditer(text)

    def split(self, text: str) -> list[str]:
        if self.nullable or (self.starts and len(text) > self.short):
            return super().split(text)
        pieces = self.compiled.split(text)
        # Python puts each match's captures between the pieces.
        return pieces[:: self.group_count + 1] if self.group_count else pieces

    def scan_starts(self, text: str, start: int, starts: Starts) -> Iterator[Found]:
        marks = starts.marks(text)
        while (start := marks.find(1, start)) >= 0:
            if found := self.compiled.match(text, start):
                yield found
            start = found.end() if found and found.end() > start else start + 1


def _may_fail_late(node: Node, rest_may_fail: bool) -> bool:
    """Whether an attempt may run through a loop and then come to nothing."""
    if isinstance(node, Group):
        return any(_may_fail_late(branch, rest_may_fail) for branch in node.branches)
    if isinstance(node, Repeat):
        return (rest_may_fail and node.quantifier != "?") or _may_fail_late(node.body, rest_may_fail)
    for item in reversed(node.items) if isinstance(node, Sequence) else ():
        if _may_fail_late(item, rest_may_fail):
            return True
        rest_may_fail |= not item.nullable or END in item.source
    return False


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

    def search(self, text: str, start: int = 0) -> Found | None:
        return next(self.scan(text, start), None)

    def scan(self, text: str, origin: int = 0) -> Iterator[Found]:
        tried: Tried = defaultdict(set)
        while origin <= len(text):
            end, marks = self.match(text, origin, tried) or (-1, None)
            if end >= 0:
                yield Captured(text, origin, end, self.captures(text, marks))
            # What was tried beyond a match has failed for good; only what was tried at its end may have led to it.
            tried.pop(max(end, origin), None)
            origin = max(end, origin + 1)

    def match(self, text: str, origin: int, tried: Tried) -> tuple[int, Value] | None:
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
                    state, tried_here = at + empty_rounds * len(steps), tried[offset]
                    if state in tried_here:
                        break
                    tried_here.add(state)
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
