"""Members that strings have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, guess, table, tip

_CHARACTERS = "String length and characters"
_CONVERTING = "Converting between types"
_DIGITS = "0123456789"

_MEASURING = (
    fix(
        "length len size count",
        "",
        "$r.scalars().length",
        "`$r.byteLength()` counts UTF-8 bytes",
        _CHARACTERS,
        py="len($r)",
    ),
    fix("count", "part: string", "occurrences($r, $part)", py="$r.count($part)"),
    fix("isEmpty empty", "", '$r == ""', rs="$r.is_empty()"),
    fix("isNotEmpty nonEmpty", "", '$r != ""', py="len($r) > 0"),
    fix("isBlank", "", '$r.trim() == ""', js='$r.trim() === ""'),
    fix("isNotBlank", "", '$r.trim() != ""', js='$r.trim() !== ""'),
    fix("includes has include", "part: string", "$r.contains($part)", js="$r.includes($part)"),
    fix("hasPrefix beginsWith", "prefix: string", "$r.startsWith($prefix)", py="$r.startswith($prefix)"),
    fix("hasSuffix", "suffix: string", "$r.endsWith($suffix)", py="$r.endswith($suffix)"),
    fix("find", "part: string", "$r.indexOf($part)", gives="position", py="$r.find($part)"),
    fix("rfind", "part: string", "$r.lastIndexOf($part)", gives="position", py="$r.rfind($part)"),
    fix("index", "part: string", "$r.indexOf($part)", gives="Option", py="$r.index($part)"),
    fix("rindex", "part: string", "$r.lastIndexOf($part)", gives="Option", py="$r.rindex($part)"),
    fix("localeCompare", "other: string", "compareWords($r, $other)", js='$r.localeCompare($other, "en")'),
    fix("cmp compare compareTo", "other: string", "compareText($r, $other)", rs="$r.cmp($other) as i64"),
)

_PARTS = (
    fix("substring", "start: =0, end: int", "$r.slice(0, $end)", js="$r.substring(0, $end)"),
    fix(
        "chars characters toCharArray toList toArray runes iter", "", "$r.scalars()", section=_CHARACTERS, py="list($r)"
    ),
    fix(
        "substring",
        "start: int, end: int",
        "textBetween($r, $start, $end)",
        "`$r.slice($start, $end)` needs them in order",
        js="$r.substring($start, $end)",
    ),
    fix(
        "substring drop dropFirst skip",
        "start: int",
        "$r.slice($start, $r.scalars().length)",
        js="$r.substring($start)",
    ),
    fix("substring drop dropFirst skip", "start: int", "textBetween($r, $start)", js="$r.substring($start)"),
    fix("substr", "start: int, count: int", "sliceOfText($r, $start).slice(0, $count)", js="$r.substr($start, $count)"),
    fix("substr", "start: int", "sliceOfText($r, $start)", js="$r.substr($start)"),
    fix("dropFirst", "", "sliceOfText($r, 1)", py="$r[1:]"),
    fix("dropLast", "", "sliceOfText($r, 0, -1)", py="$r[:-1]"),
    fix("dropLast", "n: natural", "$r.slice(0, $r.scalars().length - $n)", py="$r[: max(len($r) - $n, 0)]"),
    fix("take prefix", "n: int", "$r.slice(0, $n)", js="$r.substring(0, $n)"),
    fix("takeLast suffix", "n: int", 'takeLast($r.scalars(), $n).join("")', js="$r.substring($r.length - $n)"),
    fix("__slice__", "start: =null, end: =null", "$r", py="$r[:]"),
    fix("__slice__", "start: =null, end: natural", "$r.slice(0, $end)", py="$r[:$end]"),
    fix("__slice__", "start: =null, end: int", "sliceOfText($r, 0, $end)", py="$r[:$end]"),
    fix("__slice__", "start: int, end: =null", "sliceOfText($r, $start)", py="$r[$start:]"),
    fix("__slice__", "start: int, end: int", "sliceOfText($r, $start, $end)", py="$r[$start:$end]"),
    fix("charAt", "i: int", "$r.slice($i, $i + 1)", section=_CHARACTERS, js="$r.charAt($i)"),
    fix("charAt", "i: int", '$r.scalars().get($i) ?? ""', section=_CHARACTERS, js="$r.charAt($i)"),
    fix("at", "i: int", "elementAt($r.scalars(), $i)", gives="Option", js="$r.at($i)"),
    fix("get nth", "i: int", "$r.scalars().get($i)", section=_CHARACTERS, gives="Option", js="$r[$i]"),
    fix("first", "", "$r.scalars().get(0)", section=_CHARACTERS, gives="Option", py="$r[0]"),
    fix("last", "", "$r.scalars().pop()", section=_CHARACTERS, gives="Option", py="$r[-1]"),
    fix("charCodeAt", "i: int", "$r.codePointAt($i)", section=_CHARACTERS, gives="Option", js="$r.charCodeAt($i)"),
    fix(
        "ord code asciiValue codePoint charCode charCodeAt",
        "",
        "$r.codePointAt(0)",
        section=_CHARACTERS,
        gives="Option",
        py="ord($r)",
    ),
    guess(
        "__as_int__ __as_unsigned__",
        "",
        "$r.codePointAt(0)",
        "that is a character's code, where `toInt($r)` parses",
        _CONVERTING,
        "Option",
    ),
    fix("lines splitlines readlines", "", "linesOf($r)", rs="$r.lines().collect::<Vec<_>>()", py="$r.splitlines()"),
    fix(
        "split_whitespace split_ascii_whitespace fields words",
        "",
        "wordsOf($r)",
        rs="$r.split_whitespace().collect::<Vec<_>>()",
    ),
    fix("components", "separatedBy=: string", "$r.split($separatedby)", py="$r.split($separatedby)"),
    fix("splitn", "n: natural, sep: string", "splitInto($r, $sep, $n)", py="$r.split($sep, $n - 1)"),
    fix("split_once", "sep: string", "splitOnce($r, $sep)", gives="Option", rs="$r.split_once($sep)"),
    fix("substringBefore", "sep: string", "$r.split($sep)[0]", py="$r.partition($sep)[0]"),
    tip(
        "partition rsplit cut substringAfter",
        "sep: string",
        "match the pieces: `if let [before, after] = $r.split($sep) { ... }`",
    ),
)

_CHANGING = (
    fix("strip trimSpace trimmed", "", "$r.trim()", py="$r.strip()"),
    fix("lstrip trimLeft stripLeading", "", "$r.trimStart()", py="$r.lstrip()"),
    fix("rstrip trimRight stripTrailing", "", "$r.trimEnd()", py="$r.rstrip()"),
    fix("strip trim_matches", "characters: string", "stripped($r, $characters)", py="$r.strip($characters)"),
    tip(
        "lstrip rstrip",
        "part: string",
        "`trim()` removes only blanks; for other text, test with `startsWith` and cut with `slice`",
    ),
    fix("removePrefix trimPrefix", "prefix: string", "afterPrefix($r, $prefix) ?? $r", py="$r.removeprefix($prefix)"),
    fix("removeSuffix trimSuffix", "suffix: string", "beforeSuffix($r, $suffix) ?? $r", py="$r.removesuffix($suffix)"),
    fix("strip_prefix", "prefix: string", "afterPrefix($r, $prefix)", gives="Option", rs="$r.strip_prefix($prefix)"),
    fix("strip_suffix", "suffix: string", "beforeSuffix($r, $suffix)", gives="Option", rs="$r.strip_suffix($suffix)"),
    fix(
        "replaceAll gsub",
        "old: string, new: verbatim",
        "$r.replace($old, $new)",
        "it replaces them all",
        js="$r.replaceAll($old, $new)",
    ),
    tip("replaceFirst replacen", "", "`replace` changes every occurrence; for one, use `indexOf` and `slice`"),
    fix("join", "parts: texts", "$parts.join($r)", "the array is the receiver", "Array", py="$r.join($parts)"),
    fix("concat plus", "other: string", "$r + $other", js="$r.concat($other)"),
    fix(
        "push push_str append",
        "other: string",
        "$r += $other",
        "strings never change",
        gives="nothing",
        js="$r += $other",
    ),
    tip(
        "pop remove insert clear add write", "", "strings never change: build a new one with `slice`, `replace` and `+`"
    ),
    fix("repeat times repeated", "n: int", "repeated($r, $n)", js="$r.repeat($n)", py="$r * $n"),
    fix(
        "padStart padLeft rjust lpad leftPad",
        "width: int",
        "padLeft($r, $width)",
        js="$r.padStart($width)",
        py="$r.rjust($width)",
    ),
    fix(
        "padStart padLeft rjust lpad leftPad",
        "width: int, fill: string",
        "padLeft($r, $width, $fill)",
        js="$r.padStart($width, $fill)",
    ),
    fix(
        "padEnd padRight ljust rpad rightPad",
        "width: int",
        "padRight($r, $width)",
        js="$r.padEnd($width)",
        py="$r.ljust($width)",
    ),
    fix(
        "padEnd padRight ljust rpad rightPad",
        "width: int, fill: string",
        "padRight($r, $width, $fill)",
        js="$r.padEnd($width, $fill)",
    ),
    guess("pad padding", "width: int", "padRight($r, $width)"),
    fix("center", "width: int", "centered($r, $width)", py="$r.center($width)"),
    fix("center", "width: int, fill: string", "centered($r, $width, $fill)", py="$r.center($width, $fill)"),
    fix("zfill", "width: int", "padZeros($r, $width)", py="$r.zfill($width)"),
    fix("reverse reversed rev", "", "reversedText($r)", py="$r[::-1]"),
    guess("sorted sort", "", "$r.scalars().sorted()", "`join` makes a string of it again"),
    tip(
        "map filter reduce char_indices",
        "f: any",
        "a string is no collection: go through `$r.scalars()`, an Array of its characters",
        _CHARACTERS,
    ),
)

_CASE = (
    fix(
        "toUpperCase upper uppercased uppercase toUpper upcase",
        "",
        "upperCase($r)",
        js="$r.toUpperCase()",
        py="$r.upper()",
    ),
    fix(
        "toLowerCase lower lowercased lowercase toLower downcase",
        "",
        "lowerCase($r)",
        js="$r.toLowerCase()",
        py="$r.lower()",
    ),
    fix(
        "to_ascii_uppercase",
        "",
        '$r.scalars().map(c => if c.byteLength() == 1 { upperCase(c) } else { c }).join("")',
        rs="$r.to_ascii_uppercase()",
    ),
    fix(
        "to_ascii_lowercase",
        "",
        '$r.scalars().map(c => if c.byteLength() == 1 { lowerCase(c) } else { c }).join("")',
        rs="$r.to_ascii_lowercase()",
    ),
    fix("capitalize", "", "capitalized($r)", py="$r.capitalize()"),
    guess("title capitalized", "", '$r.split(" ").map(word => capitalized(word)).join(" ")'),
    guess("casefold", "", "lowerCase($r)"),
    guess("equalsIgnoreCase eq_ignore_ascii_case equalFold", "other: string", "lowerCase($r) == lowerCase($other)"),
)

_CLASSES = (
    fix("isDigit isNumeric isDecimal is_ascii_digit", "", "allDigits($r)", py="$r.isdigit()"),
    fix("isDigit", "radix: =10", "allDigits($r)", py="$r.isdigit()"),
    fix("is_ascii_hexdigit isHexDigit", "", f'consistsOf($r, "{_DIGITS}abcdefABCDEF")', js="/^[0-9a-f]+$/i.test($r)"),
    fix("isAlpha isLetter isAlphabetic", "", "allLetters($r)", py="$r.isalpha()"),
    fix("isAlnum isAlphanumeric isLetterOrDigit", "", "allLetters($r, true)", py="$r.isalnum()"),
    fix("is_ascii_alphabetic", "", "isAsciiLetter($r)", js="/^[a-z]$/i.test($r)"),
    fix(
        "is_ascii_alphanumeric",
        "",
        "isAsciiLetter($r) || ($r.byteLength() == 1 && allDigits($r))",
        js="/^[a-z0-9]$/i.test($r)",
    ),
    fix("isUpper isUpperCase", "", "hasCase($r, true)", py="$r.isupper()"),
    fix("isLower isLowerCase", "", "hasCase($r, false)", py="$r.islower()"),
    fix("is_ascii_uppercase", "", 'isAsciiLetter($r) && $r <= "Z"', js="/^[A-Z]$/.test($r)"),
    fix("is_ascii_lowercase", "", 'isAsciiLetter($r) && $r >= "a"', js="/^[a-z]$/.test($r)"),
    fix("isSpace isWhitespace is_ascii_whitespace", "", "allSpaces($r)", py="$r.isspace()"),
)

_CONVERSIONS = (
    fix(
        "toInt toIntOrNull parseInt toInteger toLong int digitToInt",
        "",
        "toInt($r)",
        section=_CONVERTING,
        gives="Option",
        py="int($r)",
    ),
    fix(
        "to_digit",
        "radix: natural",
        "toIntRadix($r, $radix)",
        section=_CONVERTING,
        gives="Option",
        py="int($r, $radix)",
    ),
    tip("parse to_i atoi", "", "`toInt($r)` gives an Option, and `Math.parseFloat($r)` a Result", _CONVERTING),
    fix(
        "toFloat toDouble parseFloat toDoubleOrNull toFloatOrNull float double",
        "",
        "Math.parseFloat($r)",
        section=_CONVERTING,
        gives="Result",
        py="float($r)",
    ),
    fix(
        "toString to_owned clone as_str into str copy",
        "",
        "$r",
        "it is a string already, and never changes",
        rs="$r.to_string()",
    ),
    tip(
        "format formatted",
        "",
        'put the values in the string itself, by interpolation: `"{name} is {age}"`',
        "Interpolation",
    ),
    fix("encode getBytes toByteArray toBytes utf8", "", "Bytes.encodeUtf8($r)", section="Bytes"),
    fix("bytes as_bytes", "", "Bytes.encodeUtf8($r).toArray()", section="Bytes", rs="$r.bytes().collect::<Vec<_>>()"),
    tip(
        "match matches matchAll test search",
        "pattern: any",
        "`Regex.compile(pattern)` gives a Result; the Regex in it has `isMatch($r)`, `find($r)` and `findAll($r)`",
        "Regex",
    ),
)

_REGEX = table(
    "Regex",
    fix("test containsMatchIn matchString", "text: string", "$r.isMatch($text)", js="$r.test($text)"),
    guess("matches", "text: string", "$r.isMatch($text)", "it searches: anchor the pattern to match the whole text"),
    guess("exec search match captures", "text: string", "$r.find($text)", "it gives an `Option<Match>`"),
    fix("find_iter matchAll captures_iter", "text: string", "$r.findAll($text)"),
    tip("replace sub gsub", "", "write `$r.replaceAll(text, replacement)`"),
)

_MATCH = table(
    "Capture groups",
    fix("group", "i: =0", "$r.text", py="$r.group(0)"),
    fix("group", "i: natural", "[Some($r.text), ...$r.groups][$i]", gives="Option", py="$r.group($i)"),
    tip(
        "group get captures groupValues",
        "i: int",
        '`$r.groups[0] ?? ""` is the first group, and `$r.text` the whole match',
    ),
    fix("value as_str group", "", "$r.text", py="$r.group()"),
    fix("index", "", "$r.start", py="$r.start()"),
)

TABLES = {
    "string": table("string", *_MEASURING, *_PARTS, *_CHANGING, *_CASE, *_CLASSES, *_CONVERSIONS),
    "Regex": _REGEX,
    "Match": _MATCH,
}
