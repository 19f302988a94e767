"""Members that optional values and results have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, table, tip

_UNWRAP = "unwrap expect get value getOrThrow orElseThrow unwrap_or_default"
_DEFAULT = "unwrapOr getOr getOrElse orElse getOrDefault valueOr withDefault orDefault"
_MATCH_RESULT = "match $r { case Ok(value) => value; case Err(_) => $fallback }"

_OPTION = table(
    "Optional values",
    tip(
        _UNWRAP,
        "",
        "give a default with `$r ?? fallback`, or take the value with `if let Some(value) = $r { ... }` or `match`; "
        'in a function that returns a Result, `$r.okOr("missing")?` passes the absence on',
    ),
    fix(f"{_DEFAULT} or", "fallback: T", "write `$r ?? $fallback`"),
    tip("unwrap_or_else orElseGet or_else or", "f: any", "write `$r ?? fallback`; the right side runs only for `None`"),
    fix("isSome isPresent isDefined hasValue nonEmpty", "", "write `$r != None`, or `if let Some(value) = $r { ... }`"),
    fix("isNone isNil isNull isAbsent", "", "write `$r == None`, or use `match` or `if let`"),
    tip(
        "isEmpty isOk isErr", "", "an Option is `Some(value)` or `None`: write `$r == None`, or use `match` or `if let`"
    ),
    fix("and_then bind then", "f: fn1", "write `$r.flatMap($f)`"),
    fix("map_or", "fallback: any, f: fn1", "write `$r.map($f) ?? $fallback`"),
    fix("is_some_and exists", "f: fn1", "write `$r.map($f) ?? false`"),
    fix("cloned copied clone as_ref as_deref ok", "", "write just `$r`: it is an Option, and holds its value directly"),
    fix("toResult", "error: any", "write `$r.okOr($error)`"),
    tip("map_err context", "f: any", 'it is an Option, not a Result: give it an error with `$r.okOr("reason")`'),
    tip("filter takeIf", "f: fn1", "use a guard: `match $r { case Some(x) if x > 0 => Some(x); case _ => None }`"),
    tip("ifPresent forEach", "f: fn1", "write `if let Some(value) = $r { ... }`"),
)

_RESULT = table(
    "Error handling with Result",
    tip(
        _UNWRAP,
        "",
        "write `$r?` in a function that returns a Result, or take it apart with "
        "`match $r { case Ok(value) => ...; case Err(error) => ... }` or `if let`",
    ),
    fix(_DEFAULT, "fallback: T", f"write `{_MATCH_RESULT}`"),
    tip("unwrap_or_else or_else catch recover", "f: any", f"write `{_MATCH_RESULT}`"),
    fix(
        "isOk isSuccess",
        "",
        "write `match $r { case Ok(_) => true; case Err(_) => false }`, or use `if let Ok(value) = $r { ... }`",
    ),
    fix(
        "isErr isError isFailure",
        "",
        "write `match $r { case Ok(_) => false; case Err(_) => true }`, or use `if let Err(error) = $r { ... }`",
    ),
    tip("ok getOrNull toOption", "", "write `match $r { case Ok(value) => Some(value); case Err(_) => None }`"),
    tip("err error unwrap_err message", "", "write `if let Err(error) = $r { ... }`, or use `match`"),
    tip(
        "map_err mapError context okOr",
        "f: any",
        'write `match $r { case Ok(value) => Ok(value); case Err(error) => Err("failed: {error}") }`',
        "Custom error types",
    ),
    fix("and_then bind then", "f: fn1", "write `$r.flatMap($f)`"),
)

TABLES = {"Option": _OPTION, "Result": _RESULT}
