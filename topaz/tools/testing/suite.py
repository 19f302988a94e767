"""Runs a file's tests in turn, and judges each run."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from topaz.diagnostics import SourceFile, StackFrame
from topaz.text import counted
from topaz.tools.testing.model import Declared, Failure, FailureKind, Plan, Result, title_of
from topaz.tools.testing.observing import Observation
from topaz.tools.testing.selection import is_test_name, listed

_HIGHEST_STATUS = 255
_WHAT_IS_A_TEST = "a test is a function without parameters, named like `testTotal`, that the file does not call"


class Run(NamedTuple):
    image: bytes
    test: str | None
    repeats_top_level: bool


class NotRun(Exception):
    """Raised by an executor that will run no more. Its text says why."""


def unchecked(label: str, count: int, first: Failure) -> Result:
    """For a file with `count` errors."""
    more = f" (and {counted(count - 1, 'more error')})" if count > 1 else ""
    first.message = f"the file does not pass the checker, so none of its tests ran: {first.message}{more}"
    return Result(label, None, 1, "failed", first, exit_status=1)


def nothing_ran(plans: Sequence[Plan], filter_text: str) -> str:
    names = [name for plan in plans for name in plan.test_names or [plan.label]]
    return (
        f"no test matches `{filter_text}`; there are {listed(names)}" if filter_text and names else "no test was found"
    )


def helpers_among(plans: Sequence[Plan]) -> set[str]:
    """The labels of files without named tests that another test file imports. Passing proves nothing about those."""
    imported = {(name, text) for plan in plans for name, text in plan.sources.items() if name != plan.entry}
    return {plan.label for plan in plans if not plan.test_names and (plan.entry, plan.sources[plan.entry]) in imported}


class FileRun:
    def __init__(self, plan: Plan, execute: Callable[[Run], Observation], *, is_helper: bool = False) -> None:
        self._plan = plan
        self._execute = execute
        self._is_helper = is_helper
        self._sources = {name: SourceFile(name, text) for name, text in plan.sources.items()}
        self._source = self._sources[plan.entry]
        self._own_calls = {("<top level>", plan.entry, test.lo) for test in plan.tests}
        self._seen: list[Observation] = []
        self._all_passed = True
        self._hollow: list[str] = []
        """Tests that hold assertions and reached none, as in a loop over nothing."""

    def results(self) -> Iterator[Result]:
        for result in self._results():
            self._all_passed &= result.status == "passed"
            yield result

    def _results(self) -> Iterator[Result]:
        plan = self._plan
        has_failed = False
        if plan.is_chosen and (plan.file_image or plan.idle_main):
            result = self._whole_file()
            has_failed = result.status == "failed"
            # The top level of a helper, or of a file of named tests, is a test only if it checks something.
            is_setup = bool(plan.test_names or self._is_helper) and not (result.assertions or plan.exports_main)
            if result.status != "passed" or not is_setup:
                yield result
        for position, test in enumerate(plan.tests):
            result = self._run(test)
            if result.status == "failed" and not self._seen[-1].has_begun:
                if not has_failed:
                    result.name, result.line = None, 1
                    yield result
                yield from (self._not_run(rest, "the file's top level failed") for rest in plan.tests[position:])
                return
            yield result

    def doubts(self) -> list[str]:
        """Ask once the results are in. A failure is loud already, and may be why something did not run."""
        plan = self._plan
        if not (self._seen and self._all_passed) or self._is_helper:
            return []
        entered = {name for seen in self._seen for name in seen.entered}
        doubts = [self._idle(function) for function in plan.bystanders if function.name not in entered]
        doubts = doubts if plan.is_chosen else []
        # Giving `true` is a way to assert, too.
        if not any(seen.assertions for seen in self._seen) and not any(test.gives_bool for test in plan.tests):
            return [*doubts, f"{plan.label}: no assertion ran"]
        return doubts + [f"{title_of(plan.label, name)}: none of its assertions ran" for name in self._hollow]

    def _idle(self, function: Declared) -> str:
        cost = "" if is_test_name(function.name) else ", and neither did its assertions"
        place = f"{self._plan.label}:{self._source.line_number(function.lo)}"
        return f"{place}: `{function.name}` never ran{cost}; {_WHAT_IS_A_TEST}"

    def _whole_file(self) -> Result:
        result = self._run(None) if self._plan.file_image else Result(self._plan.label, None, 1, "passed")
        if (main := self._plan.idle_main) and result.status == "passed":
            advice = "call it on the last line, or name it like `testMain` to make it a test"
            message = "`main` is never called, so its body did not run"
            result.failure = Failure("uncalled", message, self._source, main.lo, main.hi, notes=(advice,))
            result.status, result.exit_status = "failed", 1
        return result

    def _not_run(self, test: Declared | None, reason: str) -> Result:
        name, line = (test.name, self._source.line_number(test.lo)) if test else (None, 1)
        return Result(self._plan.label, name, line, "not-run", reason=reason, exit_status=1)

    def _run(self, test: Declared | None) -> Result:
        plan, began = self._plan, time.perf_counter()
        name, line = (test.name, self._source.line_number(test.lo)) if test else (None, 1)
        try:
            seen = self._execute(Run(plan.tests_image if test else plan.file_image, name, bool(self._seen)))
        except NotRun as refusal:
            return self._not_run(test, str(refusal))
        self._seen.append(seen)
        if test and test.holds_assertions and not seen.assertions:
            self._hollow.append(test.name)
        failure = self._failure(seen, test)
        if failure and seen.missing_file:
            failure.notes += (
                f"`{seen.missing_file}` was not found: a test sees the files that it wrote, and those that its "
                "package's `[capabilities.fs]` lets it `read`",
            )
        return Result(
            plan.label,
            name,
            line,
            "failed" if failure else "passed",
            failure,
            deferred_errors=seen.deferred_errors,
            stdout=seen.stdout,
            assertions=seen.assertions,
            seconds=time.perf_counter() - began,
            exit_status=int(seen.detail) if failure and failure.kind == "status" else int(bool(failure)),
        )

    def _failure(self, seen: Observation, test: Declared | None) -> Failure | None:
        own_span = (test.lo, test.hi) if test else self._plan.last_item

        def failure(kind: FailureKind, message: str) -> Failure:
            return Failure(kind, message, self._source, *(seen.error_span or own_span))

        if seen.fault:
            return self._fault(seen)
        if seen.ending == "limit":
            stack = self._stack(seen.stack)
            if not stack:
                return Failure("limit", seen.detail, self._source, *(own_span if test else (0, 0)))
            return Failure("limit", seen.detail, stack[0].source, stack[0].offset, stack[0].offset, stack=stack)
        if seen.deferred_errors:
            count = counted(len(seen.deferred_errors), "deferred action")
            return failure("defer", f"{count} failed: {seen.deferred_errors[0]}")
        if seen.ending == "error":
            subject = f"`{test.name}` returned" if test else "the file's last value is"
            return failure("error", f"{subject} {seen.detail}")
        if seen.ending == "false" and test and (test.gives_bool or not seen.assertions):
            return failure("false", f"`{test.name}` returned false")
        if seen.ending == "main-error":
            return failure("main", seen.detail)
        if seen.ending == "main-status" and (status := int(seen.detail)):
            if 0 < status <= _HIGHEST_STATUS:
                return failure("status", f"`main` returned Ok({status})")
            return failure("main", f"`main` returned Ok({status}), but an exit status must be in 0..{_HIGHEST_STATUS}")
        return None

    def _fault(self, seen: Observation) -> Failure:
        fault, values = seen.fault, {name: text for name, text in seen.values.items() if text}
        assert fault
        notes = fault.notes
        if "operator" in values:
            notes += (f"this is false: {values['left']} {values['operator']} {values['right']}",)
            notes += (f"the first difference is {values['difference']}",) if "difference" in values else ()
        stack = self._stack(fault.stack)
        source = self._sources[fault.file]
        return Failure("fault", fault.message, source, fault.lo, fault.hi, fault.code, values, notes, stack)

    def _stack(self, frames: Sequence[tuple[str, str, int]]) -> tuple[StackFrame, ...]:
        """Less the call of the test, which the runner wrote at the test's own name."""
        kept = (frame for frame in frames if tuple(frame) not in self._own_calls)
        return tuple(StackFrame(function, self._sources[file], offset) for function, file, offset in kept)
