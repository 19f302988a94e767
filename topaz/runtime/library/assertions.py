"""`Test`."""

from __future__ import annotations

from topaz.runtime.compare import equal
from topaz.runtime.faults import ASSERTION_FAILED, Fault
from topaz.runtime.files import FileError
from topaz.runtime.host import Host
from topaz.runtime.library.declare import Table
from topaz.runtime.library.differences import first_difference, quoted, text_difference
from topaz.runtime.library.prelude import assert_true
from topaz.runtime.values import ERR, NONE, OK, Value

TEST = Table("Test")

TEST.function('assert(condition: bool, message: string = "assertion failed") -> ()')(assert_true)


class Mismatch(Fault):
    """A failed assertion that keeps the parts of its message, for reports that give them as fields."""

    def __init__(self, expected: str, actual: str, difference: str = "", subject: str = "") -> None:
        detail = subject or f"expected {expected}, found {actual}"
        first = difference and f"; the first difference is {difference}"
        super().__init__(ASSERTION_FAILED, f"assertion failed: {detail}{first}")
        self.fields = {"expected": expected, "actual": actual, "difference": difference}


@TEST.function("assertEq<T>(actual: T, expected: T) -> ()")
def assert_equal(actual: Value, expected: Value) -> None:
    """Fault TPZ4007, showing both values and where they first differ, unless `actual == expected`."""
    if not equal(actual, expected):
        raise Mismatch(quoted(expected), quoted(actual), first_difference(expected, actual))


@TEST.function("assertNe<T>(actual: T, expected: T) -> ()")
def assert_unequal(actual: Value, expected: Value) -> None:
    """Fault TPZ4007 unless `actual != expected`."""
    if equal(actual, expected):
        both = quoted(actual)
        raise Mismatch(f"anything but {both}", both, subject=f"expected different values, but both are {both}")


@TEST.function("assertContains(text: string, needle: string) -> ()")
def assert_contains(text: str, needle: str) -> None:
    """Fault TPZ4007 unless `needle` occurs in `text`."""
    if needle not in text:
        whole, part = quoted(text), quoted(needle)
        raise Mismatch(f"a string that contains {part}", whole, subject=f"{whole} does not contain {part}")


@TEST.function("assertOk<T, E>(value: Result<T, E>) -> T")
def assert_ok(value: Value) -> Value:
    """The payload of an `Ok`. An `Err` is fault TPZ4007."""
    if value[0] is not OK:
        raise Mismatch("Ok", quoted(value))
    return value[1]


@TEST.function("assertErr<T, E>(value: Result<T, E>) -> E")
def assert_err(value: Value) -> Value:
    """The payload of an `Err`. An `Ok` is fault TPZ4007."""
    if value[0] is not ERR:
        raise Mismatch("Err", quoted(value))
    return value[1]


@TEST.function("assertSome<T>(value: Option<T>) -> T")
def assert_some(value: Value) -> Value:
    """The payload of a `Some`. `None` is fault TPZ4007."""
    if value is NONE:
        raise Mismatch("Some", "None")
    return value[1]


@TEST.function("assertNone<T>(value: Option<T>) -> ()")
def assert_none(value: Value) -> None:
    """Fault TPZ4007 unless the value is `None`."""
    if value is not NONE:
        raise Mismatch("None", quoted(value))


@TEST.function("assertGolden(path: string, actual: string) -> ()", uses_host=True)
def assert_golden(host: Host, path: str, actual: str) -> None:
    """Fault TPZ4007 unless the file can be read and holds exactly `actual`, final newline included."""
    step = "opened"
    try:
        file = host.files.open(path)
        step = "read"
        expected = file.read()
    except FileError as error:
        message = f"assertion failed: golden file `{path}` could not be {step}: {error}"
        raise Fault(ASSERTION_FAILED, message) from None
    if expected != actual:
        difference = text_difference(expected, actual)
        raise Mismatch(quoted(expected), quoted(actual), difference, f"golden file `{path}` differs")
