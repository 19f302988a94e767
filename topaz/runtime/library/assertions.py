"""`Test`."""

from __future__ import annotations

from topaz.runtime.compare import equal
from topaz.runtime.faults import ASSERTION_FAILED, Fault
from topaz.runtime.files import FileError
from topaz.runtime.host import Host
from topaz.runtime.library.declare import Table
from topaz.runtime.library.prelude import assert_true
from topaz.runtime.render import excerpt
from topaz.runtime.values import ERR, NONE, OK, Value

TEST = Table("Test")

TEST.function('assert(condition: bool, message: string = "assertion failed") -> ()')(assert_true)


def _failure(detail: str) -> Fault:
    return Fault(ASSERTION_FAILED, f"assertion failed: {detail}")


def _shown(value: Value) -> str:
    return excerpt(value, limit=2000)


@TEST.function("assertEq<T>(actual: T, expected: T) -> ()")
def assert_equal(actual: Value, expected: Value) -> None:
    """Fault TPZ4007, showing both values, unless `actual == expected`."""
    if not equal(actual, expected):
        raise _failure(f"expected {_shown(expected)}, found {_shown(actual)}")


@TEST.function("assertNe<T>(actual: T, expected: T) -> ()")
def assert_unequal(actual: Value, expected: Value) -> None:
    """Fault TPZ4007 unless `actual != expected`."""
    if equal(actual, expected):
        raise _failure(f"expected different values, but both are {_shown(actual)}")


@TEST.function("assertContains(text: string, needle: string) -> ()")
def assert_contains(text: str, needle: str) -> None:
    """Fault TPZ4007 unless `needle` occurs in `text`."""
    if needle not in text:
        raise _failure(f"{_shown(text)} does not contain {_shown(needle)}")


@TEST.function("assertOk<T, E>(value: Result<T, E>) -> T")
def assert_ok(value: Value) -> Value:
    """The payload of an `Ok`. An `Err` is fault TPZ4007."""
    if value[0] is not OK:
        raise _failure(f"expected Ok, found {_shown(value)}")
    return value[1]


@TEST.function("assertErr<T, E>(value: Result<T, E>) -> E")
def assert_err(value: Value) -> Value:
    """The payload of an `Err`. An `Ok` is fault TPZ4007."""
    if value[0] is not ERR:
        raise _failure(f"expected Err, found {_shown(value)}")
    return value[1]


@TEST.function("assertSome<T>(value: Option<T>) -> T")
def assert_some(value: Value) -> Value:
    """The payload of a `Some`. `None` is fault TPZ4007."""
    if value is NONE:
        raise _failure("expected Some, found None")
    return value[1]


@TEST.function("assertNone<T>(value: Option<T>) -> ()")
def assert_none(value: Value) -> None:
    """Fault TPZ4007 unless the value is `None`."""
    if value is not NONE:
        raise _failure(f"expected None, found {_shown(value)}")


@TEST.function("assertGolden(path: string, actual: string) -> ()", uses_host=True)
def assert_golden(host: Host, path: str, actual: str) -> None:
    """Fault TPZ4007 unless the file can be read and holds exactly `actual`, final newline included."""
    step = "opened"
    try:
        file = host.files.open(path)
        step = "read"
        expected = file.read()
    except FileError as error:
        raise _failure(f"golden file `{path}` could not be {step}: {error}") from None
    if expected != actual:
        raise _failure(f"golden file `{path}` differs {_first_difference(expected, actual)}")


def _first_difference(expected: str, actual: str) -> str:
    # The empty line added to each stands for its end, so there is a difference even if one begins the other.
    pairs = zip([*expected.splitlines(keepends=True), ""], [*actual.splitlines(keepends=True), ""], strict=False)
    number, (wanted, found) = next((number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1])
    return f"at line {number}: expected {excerpt(wanted)}, found {excerpt(found)}"
