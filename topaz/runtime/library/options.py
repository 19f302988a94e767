"""Members of `Option` and `Result`."""

from __future__ import annotations

from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, NONE, OK, SOME, Value, describe_kind, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.library.declare import Steps

OPTION = Table("Option", "T")
RESULT = Table("Result", "T", "E")


def flattened(result: Value, kind: str) -> Value:
    if kind_of(result) != kind:
        found = describe_kind(result)
        raise Fault(TYPE_MISMATCH, f"the callback of `flatMap` must return `{kind}`, found `{found}`; use `map`")
    return result


@OPTION.method("map<U>(f: (T) -> U) -> Option<U>")
def map_option(option: Value, f: Value) -> Steps:
    """`Some(f(v))` for `Some(v)`, never flattened; `None` stays `None`."""
    return NONE if option is NONE else (SOME, (yield f, (option[1],)))


@OPTION.method("flatMap<U>(f: (T) -> Option<U>) -> Option<U>")
def flat_map_option(option: Value, f: Value) -> Steps:
    """`f(v)` for `Some(v)`; `None` stays `None`."""
    return NONE if option is NONE else flattened((yield f, (option[1],)), "Option")


@OPTION.method("okOr<E>(error: E) -> Result<T, E>")
def ok_or(option: Value, error: Value) -> Value:
    """`Ok(v)` for `Some(v)`, `Err(error)` for `None`. This is how an Option gets to use `?`."""
    return (ERR, error) if option is NONE else (OK, option[1])


@OPTION.method("okOrElse<E>(f: () -> E) -> Result<T, E>")
def ok_or_else(option: Value, f: Value) -> Steps:
    """As `okOr`, but the error is `f()`, which is called only for `None`."""
    return (ERR, (yield f, ())) if option is NONE else (OK, option[1])


@RESULT.method("map<U>(f: (T) -> U) -> Result<U, E>")
def map_result(result: Value, f: Value) -> Steps:
    """`Ok(f(v))` for `Ok(v)`; an `Err` stays as it is."""
    return (OK, (yield f, (result[1],))) if result[0] is OK else result


@RESULT.method("flatMap<U>(f: (T) -> Result<U, E>) -> Result<U, E>")
def flat_map_result(result: Value, f: Value) -> Steps:
    """`f(v)` for `Ok(v)`; an `Err` stays as it is."""
    return flattened((yield f, (result[1],)), "Result") if result[0] is OK else result
