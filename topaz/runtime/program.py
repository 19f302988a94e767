"""Links and runs the code that the generator made.

A compiled function is `f(depth, *arguments)`. `depth` is a chain of nested 1-tuples with a link for each call that may
still be made, so that counting a call is one unpacking. A function that a `concurrent` arm can reach is a generator,
which yields when the global `fuel` runs out. Other code that calls one has `finish` run it to its end.
"""

from __future__ import annotations

import gc
import sys

from topaz.runtime import library, long_strings, operators, support
from topaz.runtime.calling import OMITTED, BuiltFunction, LibraryFunction, bind, drive
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.dispatch import Dispatch
from topaz.runtime.faults import FAULT_CAUSES, MAX_CALL_DEPTH
from topaz.runtime.host import Host, Outcome
from topaz.runtime.members import CORE_TABLES
from topaz.runtime.passed_tests import PASSED
from topaz.runtime.render import render
from topaz.runtime.scheduler import run_arms
from topaz.runtime.sites import STACK_OF_FRAME, Sites
from topaz.runtime.values import ERR, SIGNATURES, Signature, Value, structural_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from topaz.runtime.library.declare import Steps
    from topaz.runtime.scheduler import Task

# A call of the program takes a few Python frames, and a test of a long generic list takes a few for each link.
_RECURSION_LIMIT = 400_000
# Nearly every value is a tuple, and Python's default would look for cycles after each 700 of them.
_COLLECTION_THRESHOLDS = (500_000, 20, 100)
# But a closure that reaches itself is a cycle of a few objects, and keeps alive all the arrays that it has captured.
_THRESHOLDS_WITH_CYCLIC_CLOSURES = (2000, 20, 100)
_FRAME_ROOM_IN_WORDS = 2**16
_UNLIMITED_FUEL = 2**30 - 1
_GENERATOR: Value = type(_ for _ in ())  # without importing `types`


class _Signatures(dict[str, Signature]):
    def __init__(self, described: dict[str, Value], descriptions: Descriptions) -> None:
        self._described = described
        self._descriptions = descriptions

    def __missing__(self, name: str) -> Signature:
        return self.setdefault(name, self._descriptions.signature(self._described[name]))


class CompiledProgram:
    """Making one imports all that it will need. `image` is as `codegen.linkage.Linkage.image` describes it."""

    def __init__(self, code: Value, image: dict[str, Value]) -> None:
        self._code = code
        self._image = image
        for name in image["tables"]:
            library.table(name)
        if image["looks_members_up"]:
            stays_in_core = set(image["tables"]) <= set(CORE_TABLES)
            for name in CORE_TABLES if stays_in_core else library.TABLE_NAMES:
                library.table(name)

    def __call__(self, host: Host) -> Outcome:
        thresholds, recursion_limit = gc.get_threshold(), sys.getrecursionlimit()
        gc.set_threshold(
            *(_THRESHOLDS_WITH_CYCLIC_CLOSURES if self._image["has_cyclic_closures"] else _COLLECTION_THRESHOLDS)
        )
        sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
        PASSED.reset(is_on=self._image["reports_stores"])
        decimals = library.table("Decimal") if "Decimal" in self._image["tables"] else None
        try:
            run = _Run(self._code, self._image, host)
            if decimals is None:
                return _with_room_for_frames(run.outcome)
            with decimals.shared["exact operators"]():
                return _with_room_for_frames(run.outcome)
        finally:
            PASSED.reset(is_on=False)
            long_strings.forget_all()
            gc.set_threshold(*thresholds)
            sys.setrecursionlimit(recursion_limit)


def _with_room_for_frames(action: Callable[[], Outcome]) -> Outcome:
    """CPython keeps frames in chunks of 16 KiB, and gives a chunk back to the system as soon as it is empty. Recursion
    that goes to and fro across the end of one runs several times slower. But a frame too large for a chunk gets one
    twice its size, and all that it calls then has room in the other half."""

    def run() -> Outcome:
        return action()

    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_ROOM_IN_WORDS)
    return run()


def _linked(descriptions: Descriptions, kind: str, *details: Value) -> Value:
    if kind == "type":
        return descriptions.type(*details)
    if kind == "structural":
        return structural_shape(*details)
    if kind in ("shape", "variant"):
        shape = descriptions.declaration(details[0]).shapes[details[1]]
        return shape if kind == "shape" else shape.alone
    if kind == "dispatch":
        return Dispatch(details[0], [descriptions.declaration(number) for number in details[1:]])
    if kind == "methods":
        return descriptions.declaration(*details).methods
    if kind in ("unary", "binary"):
        return operators.UNARY[details[0]] if kind == "unary" else operators.BINARY[details[0]]
    if kind == "shared":
        owner = library.table(details[0])
        assert owner
        return owner.shared[details[1]]
    is_static, table, name = details
    member = library.static(table, name) if is_static else library.member(table, name)
    assert member
    return member if kind == "member" else member.call() if kind == "constant" else member.call


class _Run:
    def __init__(self, code: Value, image: dict[str, Value], host: Host) -> None:
        self.image = image
        self.host = host
        self.failure: list[Value] = [None]
        descriptions = Descriptions(image["types"], image["declarations"])
        self.namespace: dict[str, Value] = {
            **support.NAMES,
            **{name: _linked(descriptions, *link) for link, name in image["links"].items()},
            "__builtins__": {},
            SIGNATURES: _Signatures(image["signatures"], descriptions),
            "host": host,
            "print": host.print,
            "fuel": _UNLIMITED_FUEL,
            "failure": self.failure,
            "failed": self.failed,
            "finish": self.finish,
            "drive_in_turns": self.drive_in_turns,
            "call_unchecked": _call_unchecked,
            "call_in_turns": self.call_in_turns,
            "run_deferred": self.run_deferred,
            "run_deferred_in_turns": self.run_deferred_in_turns,
            "run_arms": lambda arms, timeout: run_arms(host, arms, timeout, self.grant),
        }
        self.namespace["globals"] = self.namespace
        self.sites = Sites(image, self.namespace)
        self.namespace[STACK_OF_FRAME] = self.sites.stack_of_frame
        exec(code, self.namespace)

    def outcome(self) -> Outcome:
        depth: Value = ()
        for _ in range(MAX_CALL_DEPTH):
            depth = (depth,)
        main, value, context = self.image["main"], None, ""
        try:
            for function, context in self.image["modules"]:  # noqa: B007
                value = self.namespace[function](depth)
            if main:
                value = self.finish(self.namespace[main](depth, list(self.host.args), self.host.input()))
        except FAULT_CAUSES as error:
            report = self.sites.report(error)
            report.message += context
            return Outcome(None, False, report)
        return Outcome(value, bool(main), None)

    def finish(self, started: Value) -> Value:
        """The result of a call, which has only begun if it gave a generator."""
        while type(started) is _GENERATOR:
            self.grant(_UNLIMITED_FUEL)
            try:
                next(started)
            except StopIteration as finished:
                return finished.value
        return started

    def failed(self, error: Value) -> Value:
        """The bare form of an `Err` (`codegen.bare_values`)."""
        self.failure[0] = error
        return OMITTED

    def grant(self, ticks: int) -> None:
        self.namespace["fuel"] = ticks

    def call_in_turns(self, depth: Value, function: Value, *arguments: Value) -> Task:
        if isinstance(function, BuiltFunction):
            return self.drive_in_turns(depth, function.steps(arguments))
        task: Task = function(depth, *arguments)
        return task

    def drive_in_turns(self, depth: Value, steps: Steps) -> Task:
        result, waiting = None, [steps]
        while waiting:
            try:
                function, arguments = waiting[-1].send(result)
            except StopIteration as finished:
                waiting.pop()
                result = finished.value
                continue
            if isinstance(function, BuiltFunction):
                waiting.append(function.steps(arguments))
                result = None
            else:
                result = function(depth, *arguments)
                if type(result) is _GENERATOR:
                    result = yield from result
        return result

    def run_deferred(self, depth: Value, actions: list[Value]) -> None:
        while actions:
            try:
                if (value := actions.pop()(depth)) is not None:
                    self.record_result(value)
            except FAULT_CAUSES as error:
                self.record_fault(error)

    def run_deferred_in_turns(self, depth: Value, actions: list[Value]) -> Task:
        while actions:
            try:
                self.record_result((yield from actions.pop()(depth)))
            except FAULT_CAUSES as error:
                self.record_fault(error)

    def record_result(self, value: Value) -> None:
        if type(value) is tuple and value[0] is ERR:
            self.host.deferred_error(render(value[1]))

    def record_fault(self, error: BaseException) -> None:
        report = self.sites.report(error)
        self.host.deferred_error(f"{report.code}: {report.message}")


def _call_unchecked(depth: Value, function: Value, *given: Value) -> Value:
    """`drive` of `calling.call`, without the cost of a generator."""
    arguments = bind(function, *given)
    if isinstance(function, BuiltFunction) and type(function) is not LibraryFunction:
        return drive(depth, function.steps(arguments))
    return function(depth, arguments[0]) if len(arguments) == 1 else function(depth, *arguments)
