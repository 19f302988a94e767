"""Members that numbers, dates and all values have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, guess, table, tip

_CONVERTING = "Converting between types"
_LOGARITHMS = "log ln log2 log10 atan atan2 asin acos sinh cosh tanh"
_NO_LOGARITHMS = "`Math` has no logarithms or inverse trigonometry; powers are written with `**`"
_TRUNCATING = "toInt toLong int int64 trunc truncate"
_KEEPS_FRACTION = "`/` on ints would drop the fraction first"

_INT = table(
    "int",
    fix("max coerceAtLeast", "other: int", "$r.atLeast($other)", "it is the larger of two ints", py="max($r, $other)"),
    fix("min coerceAtMost", "other: int", "$r.atMost($other)", "it is the smaller of two ints", py="min($r, $other)"),
    fix("max", "other: float", "Math.max(real($r), $other)", js="Math.max($r, $other)"),
    fix("min", "other: float", "Math.min(real($r), $other)", js="Math.min($r, $other)"),
    fix("max", "b: int, c: int", "$r.atLeast($b).atLeast($c)", py="max($r, $b, $c)"),
    fix("min", "b: int, c: int", "$r.atMost($b).atMost($c)", py="min($r, $b, $c)"),
    fix("clamp coerceIn", "low: int, high: int", "$r.atLeast($low).atMost($high)", rs="$r.clamp($low, $high)"),
    fix("abs absoluteValue magnitude", "", "$r.atLeast(-$r)", py="abs($r)"),
    fix("abs absoluteValue magnitude", "", "absolute($r)", py="abs($r)"),
    fix("abs_diff", "other: int", "absolute($r - $other)", rs="$r.abs_diff($other)"),
    fix("pow power", "exponent: int", "$r ** $exponent", py="pow($r, $exponent)"),
    fix("pow power powf", "exponent: float", "real($r) ** $exponent", py="math.pow($r, $exponent)"),
    fix("toFloat toDouble double float64 f64 to_f asFloat", "", "toFloat($r)", section=_CONVERTING, rs="$r as f64"),
    fix(_TRUNCATING, "r: division", "$r", "`/` on ints truncates already", py="int($r)"),
    fix(_TRUNCATING, "r: quotient", "truncate(real($r))", _KEEPS_FRACTION, py="int($r)"),
    fix("floor", "r: quotient", "truncate(Math.floor(real($r)))", _KEEPS_FRACTION, gives="whole", py="math.floor($r)"),
    fix("ceil", "r: quotient", "truncate(Math.ceil(real($r)))", _KEEPS_FRACTION, gives="whole", py="math.ceil($r)"),
    fix(
        "round", "r: quotient", "truncate(Math.round(real($r)))", _KEEPS_FRACTION, gives="whole", rs="$r.round() as i64"
    ),
    fix("__as_unsigned__", "", "unsigned($r)", rs="u64::try_from($r).unwrap()"),
    fix(
        f"{_TRUNCATING} clone __as_int__",
        "",
        "$r",
        "it is an int, and `/` on ints truncates",
        py="int($r)",
    ),
    fix("floor ceil round", "", "$r", "it is an int already", py="math.floor($r)"),
    fix("sqrt", "", "Math.sqrt(real($r))", section="Math", gives="Result", py="math.sqrt($r)"),
    guess("isqrt", "", "truncate(toFloat($r) ** 0.5)"),
    fix("isEven", "", "$r % 2 == 0", py="$r % 2 == 0"),
    fix("isOdd", "", "$r % 2 != 0", py="$r % 2 == 1"),
    fix("isMultiple", "of=: int", "$r % $of == 0", py="$r % $of == 0"),
    fix("rem", "m: int", "$r % $m", rs="$r % $m"),
    fix("floorMod", "m: int", "modulo($r, $m)", py="$r % $m"),
    fix("rem_euclid", "m: int", "modulo($r, absolute($m))", rs="$r.rem_euclid($m)"),
    guess("mod", "m: int", "modulo($r, $m)", "`$r % $m` has the sign of its left side"),
    fix("floorDiv", "m: int", "divideDown($r, $m)", py="$r // $m"),
    fix("divmod", "m: int", "{ first: divideDown($r, $m), second: modulo($r, $m) }", py="divmod($r, $m)"),
    guess("div", "m: int", "$r / $m", "it truncates", "Arithmetic"),
    fix("__and__ __iand__ and", "other: int", "bitAnd($r, $other)", py="$r & $other"),
    fix("__or__ __ior__ or", "other: int", "bitOr($r, $other)", py="$r | $other"),
    fix("__xor__ __ixor__ xor", "other: int", "bitXor($r, $other)", py="$r ^ $other"),
    fix("__invert__ inv", "", "-$r - 1", section="Bit operations", py="~$r"),
    fix("__lshift__ __ilshift__ shl", "count: int", "$r * 2 ** $count", section="Bit operations", py="$r << $count"),
    fix("__rshift__ __irshift__ shr", "count: int", "divideDown($r, 2 ** $count)", py="$r >> $count"),
    fix("count_ones bit_count countOneBits", "", "countOnes($r)", py="$r.bit_count()"),
    fix("sign signum", "", "$r.atLeast(-1).atMost(1)", rs="$r.signum()"),
    fix("gcd", "other: int", "commonDivisor($r, $other)", py="math.gcd($r, $other)"),
    guess("lcm", "other: int", "$r / commonDivisor($r, $other) * $other"),
    fix(
        "toString",
        "radix: int",
        "BigInt.fromInt($r).toString($radix)",
        section="Bit operations",
        js="$r.toString($radix)",
    ),
    tip(
        "hex bin oct toHex toBinaryString toHexString", "", "write `BigInt.fromInt($r).toString(16)`", "Bit operations"
    ),
    fix(
        "chr toChar char", "", "fromCodePoint($r)", section="String length and characters", gives="Option", py="chr($r)"
    ),
    tip("times until upto downTo", "", "write a range: `for i in 0..<$r { ... }`", "Ranges"),
    tip("length len digits", "", 'for its digits write `"{$r}".scalars()`'),
    fix("toFixed", "places: int", "toFixed(real($r), $places)", js="$r.toFixed($places)"),
    fix("toLocaleString", "", 'withCommas("{$r}")', js='$r.toLocaleString("en-US")'),
    guess("padStart padLeft zfill", "width: int", 'padLeft("{$r}", $width)', "only text can be padded"),
    tip(
        "checked_add checked_mul wrapping_add wrapping_mul saturating_sub",
        "",
        "overflow is a fault; `BigInt` has no limit",
    ),
    tip(f"{_LOGARITHMS} exp", "", _NO_LOGARITHMS, "Math"),
)

_FLOAT = table(
    "Math",
    fix("abs fabs absoluteValue magnitude", "", "Math.abs($r)", py="abs($r)"),
    fix("floor", "", "truncate(Math.floor($r))", gives="whole", py="math.floor($r)"),
    fix("ceil", "", "truncate(Math.ceil($r))", gives="whole", py="math.ceil($r)"),
    fix("round rounded", "", "truncate(Math.round($r))", gives="whole", rs="$r.round() as i64"),
    fix("toInt int toLong to_i asInt int64 __as_int__", "", "truncate($r)", py="int($r)"),
    fix("__as_unsigned__", "", "truncate($r).atLeast(0)", rs="$r as u64"),
    fix("trunc truncate", "", "truncate($r)", gives="whole", py="math.trunc($r)"),
    fix("roundToInt roundToLong", "", "truncate(Math.floor($r + 0.5))", js="Math.round($r)"),
    fix("round roundTo", "places: natural", "roundTo($r, $places)", py="round($r, $places)"),
    fix("toString str string", "r: rounded", '"{truncate($r)}"', "a rounded float shows as `3.0`", js="String($r)"),
    fix("toFixed", "places: int", "toFixed($r, $places)", js="$r.toFixed($places)"),
    guess("format toPrecision", "places: int", "toFixed($r, $places)", "that gives so many places after the point"),
    guess("toLocaleString", "", "withCommas(toFixed($r, 2))"),
    fix("sin", "", "Math.sin($r)", py="math.sin($r)"),
    fix("cos", "", "Math.cos($r)", py="math.cos($r)"),
    fix("tan", "", "Math.tan($r)", py="math.tan($r)"),
    fix("to_radians radians", "", "$r * (3.141592653589793 / 180.0)", py="math.radians($r)"),
    fix("isNaN", "", "Math.isNaN($r)", py="math.isnan($r)"),
    fix("isFinite", "", "Math.isFinite($r)", py="math.isfinite($r)"),
    fix("sqrt squareRoot", "", "Math.sqrt($r)", gives="Result", py="math.sqrt($r)"),
    guess("hypot", "y: float", "($r ** 2.0 + $y ** 2.0) ** 0.5"),
    fix("pow powf power", "exponent: float", "$r ** $exponent", py="math.pow($r, $exponent)"),
    fix(
        "pow powi power",
        "exponent: int",
        "$r ** real($exponent)",
        "both sides of `**` have one type",
        py="math.pow($r, $exponent)",
    ),
    fix("max atLeast coerceAtLeast", "other: float", "Math.max($r, $other)", py="max($r, $other)"),
    fix("min atMost coerceAtMost", "other: float", "Math.min($r, $other)", py="min($r, $other)"),
    fix("max atLeast coerceAtLeast", "other: int", "Math.max($r, real($other))", js="Math.max($r, $other)"),
    fix("min atMost coerceAtMost", "other: int", "Math.min($r, real($other))", js="Math.min($r, $other)"),
    fix("clamp coerceIn", "low: float, high: float", "Math.min(Math.max($r, $low), $high)", rs="$r.clamp($low, $high)"),
    fix("toFloat toDouble float double float64 clone", "", "$r", "it is a float already", py="float($r)"),
    guess("exp", "", "2.718281828459045 ** $r", "the last digit may differ"),
    tip(_LOGARITHMS, "", _NO_LOGARITHMS),
)

_BOOL = table(
    "Comparison and logic",
    fix("not", "", "!$r", py="not $r"),
    fix("__xor__ __ixor__ xor", "other: bool", "$r != $other", py="$r ^ $other"),
    guess("__and__ __iand__ and", "other: bool", "$r && $other", "that skips the right side if the left is false"),
    guess("__or__ __ior__ or", "other: bool", "$r || $other", "that skips the right side if the left is true"),
    fix("toInt int __as_int__ __as_unsigned__", "", "if $r { 1 } else { 0 }", py="int($r)"),
)

_BIG = (
    fix("add plus", "other: any", "$r + $other", py="$r + $other"),
    fix("sub subtract minus", "other: any", "$r - $other", py="$r - $other"),
    fix("mul multiply times", "other: any", "$r * $other", py="$r * $other"),
)

_DATE = table(
    "Date",
    fix("isoformat toString", "", "$r.toIso()", py="$r.isoformat()"),
    guess("toISOString format", "", "$r.toIso()"),
    fix("plusDays", "days: int", "$r.addDays($days)", py="$r + datetime.timedelta($days)"),
    fix("minusDays subDays", "days: int", "$r.addDays(-$days)", py="$r - datetime.timedelta($days)"),
    tip(
        "diff daysUntil daysBetween weekday dayOfWeek getDay getTime", "", "number the days by hand", "Date difference"
    ),
)

_JSON = table(
    "JSONValue",
    fix("as_str asText", "", "$r.asString()", gives="Option"),
    fix("as_i64 toInt", "", "$r.asInt()", gives="Option"),
    fix("asFloat as_f64 asNumber asDouble", "", 'okValue(Math.parseFloat($r.numberText() ?? ""))', gives="Option"),
    tip("asObject entries items has containsKey", "", "use `$r.keys()` and `$r.get(key)`, which give Options"),
)

_ANY = table(
    "Interpolation",
    fix("toString str string to_s description itoa", "r: scalar", '"{$r}"', py="str($r)"),
    guess("toString str string to_s description repr show display", "", '"{$r}"'),
    fix("equals eq isEqual", "other: any", "$r == $other", section="Comparison and logic", py="$r == $other"),
    fix(
        "compareTo cmp compare",
        "r: int, other: int",
        "($r - $other).atLeast(-1).atMost(1)",
        rs="$r.cmp(&$other) as i64",
    ),
    fix(
        "compareTo total_cmp compare",
        "r: float, other: float",
        "signOf($r - $other)",
        py="($r > $other) - ($r < $other)",
    ),
    tip("compareTo cmp partial_cmp compare", "other: any", "compare with `<` and `==`; sorting takes a key", "Sorting"),
    fix("unwrap", "", "$r", "it is always present", "Optional values", rs="Some($r).unwrap()"),
)

TABLES = {
    "int": _INT,
    "float": _FLOAT,
    "bool": _BOOL,
    "BigInt": table("BigInt", *_BIG),
    "Decimal": table(
        "Decimal", *_BIG, guess("toFixed setScale quantize", "n: int", "$r.round($n)", "it drops trailing zeros")
    ),
    "Date": _DATE,
    "JSONValue": _JSON,
    "any": _ANY,
}
