"""The free functions."""

from __future__ import annotations

from topaz.runtime.faults import ASSERTION_FAILED, TYPE_MISMATCH, Fault
from topaz.runtime.files import FileError
from topaz.runtime.keys import thaw_all
from topaz.runtime.library.common import WHITE_SPACE, optional, parse_int
from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, NONE, OK, SOME, OrderedSet, Range, Value, describe_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.host import Host
    from topaz.runtime.library.declare import Steps

PRELUDE = Table("")

_INSTEAD = {"string": "; use `.scalars()`", "Map": "; use `.keys`, `.values` or `.entries`"}


def snapshot(iterable: Value) -> list[Value] | range:
    """The elements that an iteration will see, whatever then happens to the collection."""
    kind = type(iterable)
    if isinstance(iterable, list):
        return list(iterable)
    if isinstance(iterable, Range):
        return iterable.items()
    if kind is OrderedSet:
        return thaw_all(iterable)
    found = describe_kind(iterable)
    raise Fault(TYPE_MISMATCH, f"expected an Array, a Set or a range, found `{found}`{_INSTEAD.get(found, '')}")


@PRELUDE.function("print(value: string) -> ()", uses_host=True)
def print_line(host: Host, value: str) -> None:
    """Writes the text and a line end. It takes only a string, so interpolate anything else: `print("{n}")`."""
    host.print(value)


@PRELUDE.function("input() -> string", uses_host=True)
def read_input(host: Host) -> str:
    """The run's whole input, final newline included, or `""` if there is none. Every call gives the same text."""
    return host.input()


@PRELUDE.function("toInt(text: string) -> Option<int>")
def to_int(text: str) -> Value:
    """Reads a decimal integer with an optional sign, ignoring white space around it.
    `None` for anything else, such as `1_000`, `4.0` or a number beyond 64 bits."""
    return optional(_int_or_none(text))


def _int_or_none(text: str) -> int | None:
    bare = text.strip(WHITE_SPACE)
    if not (bare.isdigit() or bare[1:].isdigit()):
        return None
    return int(bare) if len(bare) < 19 and bare.isascii() and bare[0] in "+-0123456789" else parse_int(bare)


PRELUDE.shared = {"int or None": _int_or_none}


@PRELUDE.function("toIntRadix(text: string, radix: int) -> Option<int>")
def to_int_radix(text: str, radix: int) -> Value:
    """As `toInt`, in a radix from 2 to 36; any other radix gives `None`. A prefix such as `0x` is not understood."""
    return optional(parse_int(text.strip(WHITE_SPACE), radix))


@PRELUDE.function("toFloat(n: int) -> float")
def to_float(n: int) -> float:
    """The float nearest to an int. To read a float from text, use `Math.parseFloat`."""
    return float(n)


@PRELUDE.function("fromCodePoint(n: int) -> Option<string>")
def from_code_point(n: int) -> Value:
    """The string of that one Unicode scalar. `None` for a surrogate or a number outside 0..1114111."""
    return (SOME, chr(n)) if 0 <= n < 0xD800 or 0xDFFF < n <= 0x10FFFF else NONE


@PRELUDE.function("map<T, U>(xs: Iterable<T>, f: (T) -> U) -> Array<U>")
def map_items(xs: Value, f: Value) -> Steps:
    """An array of `f` applied to each element of an Array, a Set or a range."""
    results = []
    for x in snapshot(xs):
        results.append((yield f, (x,)))
    return results


@PRELUDE.function("filter<T>(xs: Iterable<T>, f: (T) -> bool) -> Array<T>")
def filter_items(xs: Value, f: Value) -> Steps:
    """The elements of an Array, a Set or a range for which `f` is true, always as an array."""
    kept = []
    for x in snapshot(xs):
        if (yield f, (x,)):
            kept.append(x)
    return kept


@PRELUDE.function("reduce<T, U>(xs: Iterable<T>, initial: U, f: (U, T) -> U) -> U")
def reduce_items(xs: Value, initial: Value, f: Value) -> Steps:
    """Folds an Array, a Set or a range from the left. `initial` comes before `f`, and is the result for no elements."""
    total = initial
    for x in snapshot(xs):
        total = yield f, (total, x)
    return total


@PRELUDE.function('assert(condition: bool, message: string = "assertion failed") -> ()')
def assert_true(condition: bool, message: str = "assertion failed") -> None:
    """Stops the program with fault TPZ4007 and `message` unless the condition is true."""
    if not condition:
        raise Fault(ASSERTION_FAILED, message)


@PRELUDE.function("open(path: string) -> Result<File, string>", uses_host=True)
def open_file(host: Host, path: str) -> Value:
    """A handle on a path that exists; it never creates or empties a file. `Err` if it is missing or not permitted."""
    try:
        return (OK, host.files.open(path))
    except FileError as error:
        return (ERR, str(error))


@PRELUDE.function("Some<T>(value: T) -> Option<T>")
def some(value: Value) -> Value:
    """An Option that holds a value. The empty one is `None`, written without parentheses."""
    return (SOME, value)


@PRELUDE.function("Ok<T, E>(value: T) -> Result<T, E>")
def ok(value: Value) -> Value:
    """A Result that holds a success."""
    return (OK, value)


@PRELUDE.function("Err<T, E>(error: E) -> Result<T, E>")
def err(error: Value) -> Value:
    """A Result that holds a failure. Pass the error by position, not by name."""
    return (ERR, error)
