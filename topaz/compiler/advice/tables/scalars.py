"""Members that numbers, dates and all values have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, table, tip

_CONVERTING = "Converting between types"
FLOAT_TO_INT = (
    "nothing converts a float to an int, and `Math.floor` and `Math.round` give floats: write "
    '`toInt("{$r}".split(".")[0]) '
    "?? 0`, which truncates, as the recipe does; or stay in ints, where `/` truncates"
)
_DECIMALS = (
    "there is no number formatting: round with `Math.round($r * 100.0) / 100.0`, or use a `Decimal` for a fixed number "
    "of places, as the recipe does"
)
_NO_LOGARITHM = "log ln log2 log10 exp atan atan2 asin acos sinh cosh tanh"

_INT = table(
    "int",
    fix("max coerceAtLeast", "other: int", "the larger of two ints is `$r.atLeast($other)`"),
    fix("min coerceAtMost", "other: int", "the smaller of two ints is `$r.atMost($other)`"),
    fix("max", "b: int, c: int", "write `$r.atLeast($b).atLeast($c)`"),
    fix("min", "b: int, c: int", "write `$r.atMost($b).atMost($c)`"),
    fix("clamp coerceIn", "low: int, high: int", "write `$r.atLeast($low).atMost($high)`"),
    fix("abs absoluteValue magnitude", "", "for an int write `$r.atLeast(-$r)`, or `if n < 0 { -n } else { n }`"),
    fix("pow power", "exponent: int", "write `$r ** $exponent`"),
    fix("toFloat toDouble float double float64 f64 to_f asFloat", "", "write `toFloat($r)`", _CONVERTING),
    fix(
        "toInt toLong int int64 floor ceil round trunc clone",
        "",
        "write just `$r`: it is an int, and `/` on ints truncates",
    ),
    tip("sqrt isqrt", "", "write `Math.sqrt(toFloat($r))`, which gives a Result, or `toFloat($r) ** 0.5`", "Math"),
    fix("isEven", "", "write `$r % 2 == 0`"),
    fix("isOdd", "", "write `$r % 2 != 0`"),
    fix("isMultiple", "other: int", "write `$r % $other == 0`"),
    tip(
        "mod rem rem_euclid floorMod",
        "m: int",
        "`$r % $m` has the sign of its left side; `($r % $m + $m) % $m` has none",
    ),
    tip("div divmod floorDiv", "m: int", "write `$r / $m`, which truncates, and `$r % $m`", "Arithmetic"),
    tip("sign signum", "", "write `$r.atLeast(-1).atMost(1)`"),
    tip(
        "gcd lcm", "", "write it out: `function gcd(a: int, b: int) -> int { if b == 0 { a } else { gcd(b, a % b) } }`"
    ),
    fix("toString", "radix: int", "write `BigInt.fromInt($r).toString($radix)`", "Bit operations"),
    tip(
        "hex bin oct toHex toBinaryString toHexString", "", "write `BigInt.fromInt($r).toString(16)`", "Bit operations"
    ),
    tip("chr toChar char fromCharCode", "", 'write `fromCodePoint($r) ?? ""`', "String length and characters"),
    tip("times until upto downTo", "", "write a range: `for i in 0..<$r { ... }`", "Ranges"),
    tip("length len digits", "", 'for its digits write `"{$r}".scalars()`'),
    tip("toFixed toLocaleString format padStart zfill", "", 'there is no number formatting: pad `"{$r}"`', "padding"),
    tip(
        "checked_add checked_mul wrapping_add wrapping_mul saturating_sub",
        "",
        "overflow is a fault; `BigInt` has no limit",
    ),
    tip(_NO_LOGARITHM, "", "`Math` has no logarithms or inverse trigonometry; powers are written with `**`", "Math"),
)

_FLOAT = table(
    "Math",
    fix("abs fabs absoluteValue magnitude", "", "write `Math.abs($r)`"),
    fix("floor", "", "write `Math.floor($r)`, which gives a float", "float to int"),
    fix("ceil", "", "write `Math.ceil($r)`, which gives a float", "float to int"),
    fix("round rounded", "", "write `Math.round($r)`, which gives a float", "float to int"),
    tip("round toFixed toPrecision format roundTo toLocaleString", "places: int", _DECIMALS, "fixed decimals"),
    fix("sin", "", "write `Math.sin($r)`"),
    fix("cos", "", "write `Math.cos($r)`"),
    fix("tan", "", "write `Math.tan($r)`"),
    fix("isNaN", "", "write `Math.isNaN($r)`"),
    fix("isFinite", "", "write `Math.isFinite($r)`"),
    fix("sqrt squareRoot", "", "write `$r ** 0.5`, or `Math.sqrt($r)`, which gives a Result"),
    fix("hypot", "y: float", "write `($r ** 2.0 + $y ** 2.0) ** 0.5`"),
    fix("pow powf power", "exponent: float", "write `$r ** $exponent`"),
    fix("pow powi power", "exponent: int", "write `$r ** toFloat($exponent)`: both sides of `**` have one type"),
    fix("max atLeast coerceAtLeast", "other: float", "write `Math.max($r, $other)`; for ints, `a.atLeast(b)`"),
    fix("min atMost coerceAtMost", "other: float", "write `Math.min($r, $other)`; for ints, `a.atMost(b)`"),
    fix("clamp coerceIn", "low: float, high: float", "write `Math.min(Math.max($r, $low), $high)`"),
    fix("toFloat toDouble float double float64 clone", "", "write just `$r`: it is a float already"),
    tip("toInt int trunc truncate toLong roundToInt to_i asInt int64 parseInt", "", FLOAT_TO_INT, "float to int"),
    tip("exp", "", "write `2.718281828459045 ** $r`"),
    tip(_NO_LOGARITHM, "", "`Math` has no logarithms or inverse trigonometry; powers are written with `**`"),
)

_BOOL = table(
    "Comparison and logic",
    fix("not", "", "write `!$r`"),
    fix("toInt int", "", "write `if $r { 1 } else { 0 }`"),
)

_EXACT = (
    fix("add plus", "other: any", "write `$r + $other`"),
    fix("sub subtract minus", "other: any", "write `$r - $other`"),
    fix("mul multiply times", "other: any", "write `$r * $other`"),
)

_DATE = table(
    "Date",
    fix("toISOString isoformat format toString", "", "write `$r.toIso()`"),
    fix("plusDays", "days: int", "write `$r.addDays($days)`"),
    fix("minusDays subDays", "days: int", "write `$r.addDays(-$days)`"),
    tip(
        "diff daysUntil daysBetween weekday dayOfWeek getDay getTime", "", "number the days by hand", "Date difference"
    ),
)

_JSON = table(
    "JSONValue",
    fix("as_str asText", "", "write `$r.asString()`, which gives an Option"),
    fix("as_i64 toInt", "", "write `$r.asInt()`, which gives an Option"),
    tip("asFloat as_f64 asNumber asDouble", "", "`$r.numberText()` gives the digits, for `Math.parseFloat`"),
    tip("asObject entries items has containsKey", "", "use `$r.keys()` and `$r.get(key)`, which give Options"),
)

_ANY = table(
    "Interpolation",
    fix("toString str string to_s description repr itoa show display", "", 'interpolate it: `"{$r}"`'),
    fix("equals eq isEqual", "other: any", "write `$r == $other`", "Comparison and logic"),
    tip("compareTo cmp partial_cmp compare", "other: any", "compare with `<` and `==`; sorting takes a key", "Sorting"),
)

TABLES = {
    "int": _INT,
    "float": _FLOAT,
    "bool": _BOOL,
    "BigInt": table("BigInt", *_EXACT),
    "Decimal": table("Decimal", *_EXACT, tip("toFixed setScale quantize", "n: int", "write `$r.round($n)`")),
    "Date": _DATE,
    "JSONValue": _JSON,
    "any": _ANY,
}
