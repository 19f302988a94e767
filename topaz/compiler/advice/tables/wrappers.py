"""Members that optional values and results have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, table, tip

_UNWRAP = "unwrap get getOrThrow orElseThrow"
_DEFAULT = "unwrapOr getOr getOrElse orElse getOrDefault valueOr withDefault orDefault"
_OTHER_WAYS = "or give a default with `$r ?? fallback`, or take the value with `if let Some(value) = $r { ... }`"
_RESULT_WAYS = "or write `$r?` in a function that returns a Result, or take it apart with `match` or `if let`"

_OPTION = table(
    "Optional values",
    fix(f"{_UNWRAP} value", "", "unwrap($r)", _OTHER_WAYS, rs="$r.unwrap()"),
    fix("expect", "why: string", "unwrap($r, $why)", _OTHER_WAYS, rs="$r.expect($why)"),
    fix(f"{_DEFAULT} or", "fallback: T", "$r ?? $fallback", rs="$r.unwrap_or($fallback)"),
    fix("unwrap_or_else orElseGet getOrElse", "f: fn0", "$r ?? $f()", rs="$r.unwrap_or_else($f)"),
    tip("or_else or unwrap_or_default", "f: any", "write `$r ?? fallback`; the right side runs only for `None`"),
    fix(
        "isSome isPresent isDefined hasValue",
        "",
        "$r != None",
        "or `if let Some(value) = $r { ... }`",
        rs="$r.is_some()",
    ),
    fix("isNone isNil isNull isAbsent", "", "$r == None", "or use `match` or `if let`", rs="$r.is_none()"),
    fix("isOk", "", "$r != None", "it is an Option, not a Result", rs="$r.ok_or(()).is_ok()"),
    fix("isErr", "", "$r == None", "it is an Option, not a Result", rs="$r.ok_or(()).is_err()"),
    tip("isEmpty", "", "an Option is `Some(value)` or `None`: write `$r == None`, or use `match` or `if let`"),
    fix("and_then bind then", "f: fn1", "$r.flatMap($f)", rs="$r.and_then($f)"),
    fix("map_or", "fallback: any, f: fn1", "$r.map($f) ?? $fallback", rs="$r.map_or($fallback, $f)"),
    fix("is_some_and exists", "f: test", "$r.map($f) ?? false", rs="$r.is_some_and($f)"),
    fix("cloned clone", "r: flat", "$r", "it is a value, so it needs no copy", rs="$r.as_ref().cloned()"),
    fix("cloned clone", "", "$r.map(each => each.clone())", rs="$r.as_ref().cloned()"),
    fix(
        "copied as_ref as_deref ok",
        "",
        "$r",
        "it is an Option, and holds its value directly",
        rs="$r.as_ref().copied()",
    ),
    fix("toResult", "error: string", "$r.okOr($error)", rs="$r.ok_or($error)"),
    tip("map_err context", "f: any", 'it is an Option, not a Result: give it an error with `$r.okOr("reason")`'),
    fix("filter takeIf", "f: test", "keptIf($r, $f)", rs="$r.filter(|&n| ($f)(n))"),
    tip("ifPresent forEach", "f: fn1", "write `if let Some(value) = $r { ... }`"),
)

_RESULT = table(
    "Error handling with Result",
    fix(f"{_UNWRAP} value", "", "unwrapOk($r)", _RESULT_WAYS, rs="$r.unwrap()"),
    fix("expect", "why: string", "unwrap(okValue($r), $why)", _RESULT_WAYS, rs="$r.expect($why)"),
    fix(_DEFAULT, "fallback: T", "okValue($r) ?? $fallback", rs="$r.unwrap_or($fallback)"),
    tip(
        "unwrap_or_else or_else catch recover unwrap_or_default",
        "f: any",
        "write `match $r { case Ok(value) => value; case Err(error) => ... }`",
    ),
    fix("isOk isSuccess isSome", "", "isOk($r)", "or use `if let Ok(value) = $r { ... }`", rs="$r.is_ok()"),
    fix("isErr isError isFailure isNone", "", "!isOk($r)", "or use `if let Err(error) = $r { ... }`", rs="$r.is_err()"),
    fix("ok getOrNull toOption", "", "okValue($r)", rs="$r.ok()"),
    fix("okOr", "error: any", "okValue($r).okOr($error)", "it is a Result already", rs="$r.ok().ok_or($error)"),
    tip("err error unwrap_err message", "", "write `if let Err(error) = $r { ... }`, or use `match`"),
    fix("map_err mapError", "f: fn1", "mapError($r, $f)", rs="$r.map_err($f)"),
    tip(
        "context",
        "why: any",
        'write `match $r { case Ok(value) => Ok(value); case Err(error) => Err("failed: {error}") }`',
    ),
    fix("and_then bind then", "f: fn1", "$r.flatMap($f)", rs="$r.and_then($f)"),
)

TABLES = {"Option": _OPTION, "Result": _RESULT}
