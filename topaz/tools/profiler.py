"""A sampling profiler: every few milliseconds it notes which Topaz calls are active.

A sample weighs the processor time since the one before. So a long call of the library, during which Python serves no
signal, is charged in full, and waiting for input is not charged at all.
"""

import time
from collections import Counter
from collections.abc import Iterator
from types import FrameType

from topaz.compiler.resolve import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics.display import visible, width
from topaz.runtime.faults import MAX_CALL_DEPTH
from topaz.runtime.sites import stack_at
from topaz.text import counted
from topaz.tools.ticker import Ticker

_Call = tuple[str, str, int]
"""A function, a file, and the offset that the function had reached."""

_TICK_SECONDS = 0.002
# Reading a deep stack is slow, so samples are spaced out until they take at most this share of the run.
_MOST_OVERHEAD = 0.1
_FEWEST_TO_TRUST = 50
_ROWS = 15
_LEAST_SHARE = 0.005
_LONGEST_LINE = 70


class Profiler:
    def __init__(self, unit: Unit) -> None:
        """Make it before the unit is instrumented."""
        modules = [module for module in unit.modules if not module.is_std]
        self._sources = {module.source.name: module.source for module in modules}
        self._functions = {
            module.source.name: [
                node for node in descendants(module.program) if isinstance(node, tree.FunctionDecl | tree.Lambda)
            ]
            for module in modules
        }
        self._titles: dict[_Call, tuple[str, str]] = {}
        self._seconds: dict[tuple[_Call, frozenset[_Call]], float] = {}
        """By the innermost call, and all the active ones."""
        self._samples = 0
        self._since = self._due = 0.0

    @property
    def files(self) -> list[str]:
        return list(self._sources)

    def sampling(self) -> Ticker:
        self._since = time.process_time()
        return Ticker(_TICK_SECONDS, self._sample)

    def _sample(self, frame: FrameType | None) -> None:
        now = time.process_time()
        if now < self._due:
            return
        self._due = float("inf")  # the next tick may interrupt this one
        if stack := stack_at(frame, 2 * MAX_CALL_DEPTH):
            key = (stack[0], frozenset(stack))
            self._seconds[key] = self._seconds.get(key, 0.0) + now - self._since
            self._samples += 1
        self._since = time.process_time()
        self._due = self._since + (self._since - now) / _MOST_OVERHEAD

    def report(self) -> Iterator[str]:
        whole = sum(self._seconds.values())
        yield f"profile: {whole:.2f} s of processor time, in {counted(self._samples, 'sample')}"
        if self._samples < _FEWEST_TO_TRUST:
            yield "the run was too short for the shares to be trusted; give the program more work"
        if not whole:
            return
        own: Counter[tuple[str, str]] = Counter()
        total: Counter[tuple[str, str]] = Counter()
        lines: Counter[tuple[str, int]] = Counter()
        for ((function, file, offset), active), seconds in self._seconds.items():
            microseconds = round(seconds * 1e6)
            own[self._title((function, file, offset))] += microseconds
            total.update(dict.fromkeys(map(self._title, active), microseconds))
            lines[file, self._sources[file].line_number(offset)] += microseconds

        def share(microseconds: int) -> str:
            return f"{microseconds / 1e6 / whole:6.1%}"

        least = _LEAST_SHARE * whole * 1e6
        hottest = sorted((title for title in total if total[title] >= least), key=lambda it: (-own[it], -total[it]))
        yield from _table(
            ("  self", " total", "function", ""),
            [(share(own[title]), share(total[title]), *title) for title in hottest[:_ROWS]],
        )
        yield from _table(
            ("  self", "line", ""),
            [
                (share(spent), f"{file}:{line}", self._sources[file].line_text(line).strip()[:_LONGEST_LINE])
                for (file, line), spent in lines.most_common(_ROWS)
                if spent >= least
            ],
        )

    def _title(self, call: _Call) -> tuple[str, str]:
        """The function's name and place. A lambda has no name, so it is called after the function around it."""
        if call not in self._titles:
            name, file, offset = call
            around = [node for node in self._functions[file] if node.lo <= offset < node.hi]
            named = [node for node in around if isinstance(node, tree.FunctionDecl)]
            own = around if name == "<lambda>" else [] if name.startswith("<") else named
            place = f"{file}:{self._sources[file].line_number(own[-1].lo)}" if own else file
            within = f" in {named[-1].signature.name.text}" if name == "<lambda>" and named else ""
            self._titles[call] = (name + within, place)
        return self._titles[call]


def _table(head: tuple[str, ...], rows: list[tuple[str, ...]]) -> Iterator[str]:
    cells = [[visible(cell) for cell in row] for row in (head, *rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    yield ""
    for row in cells:
        yield "  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)).rstrip()
