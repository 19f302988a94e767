"""Members that strings have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, table, tip

_CHARACTERS = "String length and characters"
_CASE = (
    "Topaz has no case mapping: shift ASCII letters by 32 with `codePointAt` and `fromCodePoint` over `$r.scalars()`, "
    "as the recipe does"
)

_STRING = table(
    "string",
    fix("length len size count", "", "write `$r.scalars().length`, or `$r.byteLength()` for UTF-8 bytes", _CHARACTERS),
    fix("count", "part: string", "write `$r.split($part).length - 1`"),
    fix("isEmpty empty", "", 'write `$r == ""`'),
    fix("isNotEmpty nonEmpty", "", 'write `$r != ""`'),
    fix("isBlank", "", 'write `$r.trim() == ""`'),
    fix("isNotBlank", "", 'write `$r.trim() != ""`'),
    fix("chars characters toCharArray toList toArray runes graphemes iter", "", "write `$r.scalars()`", _CHARACTERS),
    fix("strip trimSpace trimmed", "", "write `$r.trim()`"),
    fix("lstrip trimLeft stripLeading", "", "write `$r.trimStart()`"),
    fix("rstrip trimRight stripTrailing", "", "write `$r.trimEnd()`"),
    tip(
        "strip lstrip rstrip trim_matches removePrefix removeSuffix strip_prefix strip_suffix trimPrefix trimSuffix",
        "part: string",
        "`trim()` removes only blanks; for other text, test with `startsWith` or `endsWith` and cut with `slice`",
    ),
    fix("includes has include", "part: string", "write `$r.contains($part)`"),
    fix("hasPrefix beginsWith", "prefix: string", "write `$r.startsWith($prefix)`"),
    fix("hasSuffix", "suffix: string", "write `$r.endsWith($suffix)`"),
    fix("find index firstIndex search", "part: string", "write `$r.indexOf($part)`, which gives an Option, never -1"),
    fix("rfind rindex lastIndex", "part: string", "write `$r.lastIndexOf($part)`, which gives an Option, never -1"),
    fix("substring subSequence", "start: int, end: int", "write `$r.slice($start, $end)`"),
    fix("substr", "start: int, count: int", "write `$r.slice($start, $start + $count)`"),
    fix("substring substr drop dropFirst skip", "start: int", "write `$r.slice($start, $r.scalars().length)`"),
    fix("take prefix", "n: int", "write `$r.slice(0, $n)`"),
    fix("charAt", "i: int", "write `$r.scalars()[$i]`, or `$r.slice($i, $i + 1)`", _CHARACTERS),
    tip("at get nth", "i: int", "write `$r.scalars()[$i]`, or `$r.scalars().get($i)` for an Option", _CHARACTERS),
    tip("first", "", "write `$r.slice(0, 1)`, or `$r.scalars().get(0)` for an Option", _CHARACTERS),
    tip("last", "", "write `$r.scalars().pop()`, which gives an Option", _CHARACTERS),
    tip("charCodeAt", "i: int", "write `$r.codePointAt($i) ?? 0`", _CHARACTERS),
    fix("ord code asciiValue codePoint", "", "write `$r.codePointAt(0) ?? 0`", _CHARACTERS),
    fix(
        "replaceAll replacingOccurrences gsub", "old: string, new: string", "`$r.replace($old, $new)` replaces them all"
    ),
    tip("replaceFirst replacen", "", "`replace` changes every occurrence; for one, use `indexOf` and `slice`"),
    tip("lines splitlines readlines", "", 'write `$r.split("\\n")`; a final line end leaves an empty last piece'),
    tip("split_whitespace fields words", "", 'write `$r.split(" ").filter(word => word != "")`'),
    fix("components", "sep: string", "write `$r.split($sep)`"),
    tip(
        "split_once partition splitn rsplit cut substringBefore substringAfter",
        "sep: string",
        "match the pieces: `if let [before, after] = $r.split($sep) { ... }`",
    ),
    fix("join", "parts: Array", "`$parts.join($r)`: the array is the receiver and the separator the argument", "Array"),
    fix("concat plus", "other: string", "write `$r + $other`"),
    tip("push push_str append add write writeString", "other: string", "strings never change: write `$r += $other`"),
    tip("pop remove insert clear", "", "strings never change: build a new one with `slice`, `replace` and `+`"),
    fix("repeat times", "n: int", 'write `[for _ in 0..<$n => $r].join("")`', "padding"),
    tip(
        "padStart padLeft rjust zfill lpad leftPad",
        "width: int",
        'there is no padding: write `[for _ in $r.scalars().length..<$width => " "].join("") + $r`, as the recipe does',
        "padding",
    ),
    tip(
        "padEnd padRight ljust rpad rightPad center pad padding",
        "width: int",
        'there is no padding: write `$r + [for _ in $r.scalars().length..<$width => " "].join("")`, as the recipe does',
        "padding",
    ),
    tip(
        "toUpperCase toLowerCase upper lower uppercased lowercased uppercase lowercase toUpper toLower upcase downcase "
        "to_ascii_uppercase to_ascii_lowercase capitalize capitalized title casefold swapcase equalsIgnoreCase "
        "eq_ignore_ascii_case equalFold toLocaleUpperCase toLocaleLowerCase",
        "",
        _CASE,
        "case mapping",
    ),
    tip(
        "isDigit isNumeric isDecimal isNumber is_ascii_digit",
        "",
        'compare a character, `$r >= "0" && $r <= "9"`, or test a whole number with `toInt($r) != None`',
        "Character tests",
    ),
    tip(
        "isAlpha isLetter isAlphabetic is_ascii_alphabetic isAlnum isAlphanumeric is_ascii_alphanumeric "
        "isLetterOrDigit "
        "isUpper isLower isUpperCase isLowerCase is_ascii_uppercase is_ascii_lowercase",
        "",
        'compare a character, as in `$r >= "a" && $r <= "z"`; `std.parser` has `isAsciiAlpha(text, index)` and others',
        "Character tests",
    ),
    tip("isSpace isWhitespace is_ascii_whitespace", "", 'write `$r.trim() == ""`', "Character tests"),
    tip(
        "reverse reversed rev",
        "",
        'reverse its characters: `let mut letters = $r.scalars(); letters.reverse(); letters.join("")`',
        "Reversing",
    ),
    tip("sorted sort", "", 'write `$r.scalars().sorted().join("")`'),
    tip(
        "map filter reduce forEach any all every some enumerate char_indices",
        "f: any",
        "a string is no collection: go through `$r.scalars()`, an Array of its characters",
        _CHARACTERS,
    ),
    fix(
        "toInt toIntOrNull parseInt toInteger toLong to_i atoi int digitToInt",
        "",
        "write `toInt($r)`, which gives an Option; add `?? 0` for a default",
        "Converting between types",
    ),
    tip(
        "parse to_digit",
        "",
        "`toInt($r)` gives an Option, and `Math.parseFloat($r)` a Result",
        "Converting between types",
    ),
    tip(
        "toFloat toDouble parseFloat toDoubleOrNull toFloatOrNull to_f float double",
        "",
        "write `Math.parseFloat($r)`, which gives a Result",
        "Converting between types",
    ),
    fix(
        "toString to_owned clone as_str into str copy", "", "write just `$r`: it is a string already, and never changes"
    ),
    tip(
        "format formatted",
        "",
        'put the values in the string itself, by interpolation: `"{name} is {age}"`',
        "Interpolation",
    ),
    fix("encode getBytes as_bytes bytes toByteArray toBytes utf8", "", "write `Bytes.encodeUtf8($r)`", "Bytes"),
    tip(
        "match matches matchAll test",
        "pattern: any",
        "`Regex.compile(pattern)` gives a Result; the Regex in it has `isMatch($r)`, `find($r)` and `findAll($r)`",
        "Regex",
    ),
    tip("localeCompare", "other: string", "strings compare with `<` and `==`, and sort with `sorted()` or `sortedBy`"),
)

_REGEX = table(
    "Regex",
    fix("test matches containsMatchIn matchString", "text: string", "write `$r.isMatch($text)`"),
    tip("exec search match captures", "text: string", "write `$r.find($text)`, which gives an `Option<Match>`"),
    fix("find_iter matchAll captures_iter", "text: string", "write `$r.findAll($text)`"),
    tip("replace sub gsub", "", "write `$r.replaceAll(text, replacement)`"),
)

_MATCH = table(
    "Capture groups",
    fix("group get", "i: =0", "the whole match is `$r.text`"),
    tip(
        "group get captures groupValues",
        "i: int",
        '`$r.groups[0] ?? ""` is the first group, and `$r.text` the whole match',
    ),
    fix("value as_str group", "", "write `$r.text`"),
    fix("index", "", "write `$r.start`"),
)

TABLES = {"string": _STRING, "Regex": _REGEX, "Match": _MATCH}
