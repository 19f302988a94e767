"""Putting one program through the whole toolchain, and saying what went wrong if anything did."""

import os
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fuzz.native import BUG_OF_OURS, native_program
from topaz.compiler import advice, evaluator, launch, pipeline
from topaz.compiler.checker import Facts
from topaz.compiler.checker.distrust import facts_to_run_by
from topaz.compiler.checker.sharpening import sharpened
from topaz.compiler.codegen import texts
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.resolve import MemoryLoader, Unit
from topaz.compiler.syntax import tree
from topaz.compiler.tiers import StaysInPython
from topaz.diagnostics.terminal import render as render_diagnostic
from topaz.runtime import queues
from topaz.runtime.host import Host, Outcome
from topaz.runtime.memory_files import MemoryFiles
from topaz.runtime.render import render
from topaz.runtime.values import Value

Files = dict[str, str]

# Seconds of processor time. The compiled engine is far the faster, so it has no excuse once the other has finished.
_CHECKING_TIME, _REFERENCE_TIME, _COMPILED_TIME = 10.0, 0.3, 3.0
_STRESSED_TIME = 60.0
_MOST_OUTPUT = 1_000_000

FAILURES = ("crashed", "hung", "differed")


def expose_our_own_bugs() -> None:
    """For users, an error in a rule of advice is swallowed, and one in the runtime is reported as a fault."""
    advice.TOLERATED = ()
    os.environ["TOPAZ_TRACEBACK"] = "1"


def lower_the_thresholds() -> None:
    """So that the small strings and arrays of generated programs are handled as long ones are."""
    texts.LONG = queues.LONG = 2  # type: ignore[attr-defined]
    queues.MOVES_ALLOWED = 0


class Verdict(NamedTuple):
    """`kind` is `completed`, `faulted`, `rejected`, `unfinished`, `left to Python`, or one of FAILURES."""

    kind: str
    topic: str = ""
    details: str = ""


class _OverBudget(BaseException):
    pass


def _time_is_up(*_: object) -> None:
    raise _OverBudget


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGPROF, _time_is_up)
    # It repeats, since the first may be raised where Python ignores exceptions.
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class _Recorder(Host):
    def __init__(self) -> None:
        super().__init__([], MemoryFiles())
        self.files.write_bytes("data.txt", b"text")
        self.events: list[str] = []
        self._size = 0

    def print(self, text: str) -> None:
        self.events.append(text)
        self._size += len(text) + 1
        if self._size > _MOST_OUTPUT:
            raise _OverBudget

    def input(self) -> str:
        return "1 2\n"

    def deferred_error(self, text: str) -> None:
        self.print(f"deferred error {text}")


class _BoundsWatcher:
    """Holds every int to the bounds that the code generator found for it. Most wrong ones would show in no output."""

    def __init__(self, unit: Unit, facts: Facts) -> None:
        self.breach = ""
        self._emitter = Emitter(unit, facts_to_run_by(unit, sharpened(unit, facts)))

    def __call__(self, node: tree.Node, value: Value) -> None:
        # The nodes that the checker builds for a pipeline are new in each check, so the emitter may not know them.
        is_known = isinstance(node, tree.Expr) and node in self._emitter.facts.types
        if is_known and isinstance(node, tree.Expr) and type(value) is int and self._emitter.kind_of(node) == "int":
            low, high = self._emitter.ranges.of(node)
            if not low <= value <= high and not self.breach:
                self.breach = f"the expression at {node.lo}..{node.hi} gave {value}, outside {low}..{high}\n"


def _observe(program: Callable[[Host], Outcome], seconds: float) -> dict[str, object]:
    host = _Recorder()
    with _within(seconds):
        outcome = program(host)
        value = render(outcome.value)
    seen: dict[str, object] = {"output": host.events, "value": value, "fault": outcome.fault and outcome.fault.code}
    if fault := outcome.fault:
        seen |= {"span": (fault.file, fault.lo, fault.hi), "message": fault.message, "stack": fault.stack}
        if fault.notes:  # the reference engine gives none
            seen["notes"] = fault.notes
    return seen


def try_program(files: Files, *, may_race: bool = False) -> Verdict:
    """With `may_race`, a program that uses `concurrent` is run but not compared."""
    return _judged(lambda: _try(files, may_race))


def try_natively(files: Files, *, is_stressed: bool) -> Verdict:
    """Compares the native tier with the reference engine. A stressed run collects after every allocation."""
    return _judged(lambda: _try_natively(files, is_stressed))


def _judged(attempt: Callable[[], Verdict]) -> Verdict:
    try:
        return attempt()
    except _OverBudget as error:
        return Verdict("hung", "", "".join(traceback.format_exception(error, limit=-12)))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__, limit=-1)[0]
        topic = f"{type(error).__name__} in {Path(place.filename).name}:{place.name}"
        return Verdict("crashed", topic, "".join(traceback.format_exception(error, limit=-12)))


def _try(files: Files, may_race: bool) -> Verdict:
    with _within(_CHECKING_TIME):
        analysis = pipeline.analyze(MemoryLoader(files))
        shown = "".join(map(render_diagnostic, (*analysis.diagnostics, *analysis.warnings)))
        if analysis.diagnostics:
            return Verdict("rejected", analysis.diagnostics[0].code.value, shown)
        compiled = launch.prepare(pipeline.build(analysis, "self"))
    assert analysis.facts
    watcher = _BoundsWatcher(analysis.unit, analysis.facts)
    try:
        reference = partial(evaluator.ReferenceProgram(analysis.unit, analysis.facts), watcher=watcher)
        expected = _observe(reference, _REFERENCE_TIME)
    except (_OverBudget, MemoryError):
        return Verdict("unfinished")
    if watcher.breach:
        return Verdict("differed", "bounds", watcher.breach)
    is_racy = may_race and any(isinstance(node, tree.Concurrent) for node in analysis.facts.types)
    try:
        found = _observe(compiled, _REFERENCE_TIME if is_racy else _COMPILED_TIME)
    except _OverBudget:
        if is_racy:
            return Verdict("unfinished")
        raise
    return _compared(expected, expected if is_racy else found)


def _try_natively(files: Files, is_stressed: bool) -> Verdict:
    with _within(_CHECKING_TIME):
        analysis = pipeline.analyze(MemoryLoader(files))
    if analysis.diagnostics:
        return Verdict("rejected", analysis.diagnostics[0].code.value)
    assert analysis.facts
    try:
        native = native_program(analysis, is_stressed=is_stressed)
        try:
            expected = _observe(evaluator.ReferenceProgram(analysis.unit, analysis.facts), _REFERENCE_TIME)
        except (_OverBudget, MemoryError):
            return Verdict("unfinished")
        if expected["fault"]:
            expected["notes"] = _observe(launch.prepare(pipeline.build(analysis, "self")), _COMPILED_TIME).get("notes")
        return _compared(expected, _observe(native, _STRESSED_TIME if is_stressed else _COMPILED_TIME))
    except StaysInPython as reason:
        # Giving up is always allowed, but wasmtime's refusal of our code, or a stray address, is a bug.
        if BUG_OF_OURS.search(str(reason)):
            raise
        return Verdict("left to Python", str(reason).rpartition(": ")[2])


def _compared(expected: dict[str, object], found: dict[str, object]) -> Verdict:
    if different := [aspect for aspect in expected if expected[aspect] != found.get(aspect)]:
        return Verdict("differed", different[0], f"reference: {expected}\nself:      {found}\n")
    return Verdict("faulted", str(expected["fault"])) if expected["fault"] else Verdict("completed")
