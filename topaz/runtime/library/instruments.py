"""What an instrumented program calls to say how its run is going. No program can name these members.

`topaz.compiler.instruments` writes the calls into a checked tree. They leave their findings on an `InstrumentedHost`.
"""

from __future__ import annotations

from topaz.runtime.files import Files
from topaz.runtime.host import Host
from topaz.runtime.library.assertions import TEST, Mismatch
from topaz.runtime.library.declare import Member, Table
from topaz.runtime.operators import BINARY
from topaz.runtime.values import ERR, Value

INSTRUMENTS = Table("<instruments>")


class InstrumentedHost(Host):
    def __init__(self, args: list[str], files: Files, test: str | None, hits: list[int]) -> None:
        super().__init__(args, files)
        self.test = test
        """The named test to call once the top level has run."""
        self.has_begun = False
        self.returned: Value = None
        self.assertions = 0
        self.mismatch: Mismatch | None = None
        self.false_comparison: tuple[Value, str, Value, bool] | None = None
        """Within the condition of the assertion in hand: left, operator, right, and whether the left is a literal."""
        self.passed_on: tuple[Value, int, int] | None = None
        """The last error that a `?` in the test file met, and that `?`'s span."""
        self.entered: set[str] = set()
        self.hits = hits


def _declare_counted(assertion: Member) -> None:
    @INSTRUMENTS.function(assertion.text, uses_host=True)
    def counted(host: InstrumentedHost, *arguments: Value) -> Value:
        host.assertions += 1
        host.mismatch = None  # one in a deferred action does not end the run
        try:
            result = assertion.call(host, *arguments) if assertion.uses_host else assertion.call(*arguments)
        except Mismatch as mismatch:
            host.mismatch = mismatch
            raise
        host.false_comparison = None
        return result


for _assertion in TEST.statics.values():
    _declare_counted(_assertion)


@INSTRUMENTS.function("compare<A, B>(left: A, operator: string, right: B, isLiteral: bool) -> bool", uses_host=True)
def compare(host: InstrumentedHost, left: Value, operator: str, right: Value, left_is_literal: bool) -> bool:
    holds: bool = BINARY[operator](left, right)
    if not holds:
        host.false_comparison = (left, operator, right, left_is_literal)
    return holds


@INSTRUMENTS.function("noteError<T>(result: T, lo: int, hi: int) -> T", uses_host=True)
def note_error(host: InstrumentedHost, result: Value, lo: int, hi: int) -> Value:
    if type(result) is tuple and result[0] is ERR:
        host.passed_on = (result[1], lo, hi)
    return result


@INSTRUMENTS.function("enter(name: string) -> ()", uses_host=True)
def enter(host: InstrumentedHost, name: str) -> None:
    host.entered.add(name)


@INSTRUMENTS.function("begins(test: string) -> bool", uses_host=True)
def begins(host: InstrumentedHost, test: str) -> bool:
    if test == host.test:
        host.has_begun = True
        host.assertions = 0  # those of the top level are not this test's
    return test == host.test


@INSTRUMENTS.function("finish<T>(result: T) -> ()", uses_host=True)
def finish(host: InstrumentedHost, result: Value) -> None:
    host.returned = result


@INSTRUMENTS.function("reach(point: int) -> ()", uses_host=True)
def reach(host: InstrumentedHost, point: int) -> None:
    host.hits[point] += 1


# Gives its second argument. Python looks for signals after a call of a C function, and this is the cheapest one.
INSTRUMENTS.function("checkpoint<T>(key: int, value: T) -> T")({}.get)
