"""Real members, called with the arguments that their namesakes take elsewhere."""

from topaz.compiler.advice.tables.rows import Table, fix, guess, table, tip

_ARRAY = table(
    "Array",
    fix("sort", "f: fn1", "$r.sortBy($f)", section="Sorting", py="$r.sort(key=$f)"),
    fix("sort", "key=: fn1", "$r.sortBy($key)", section="Sorting", py="$r.sort(key=$key)"),
    fix("sort", "reverse=: =true", "{ $r.sort(); $r.reverse() }", section="Sorting", py="$r.sort(reverse=True)"),
    fix(
        "sort",
        "key=: fn1, reverse=: =true",
        "{ $r.reverse(); $r.sortBy($key); $r.reverse() }",
        "the first reversal keeps equal elements in their order",
        "Sorting",
        py="$r.sort(key=$key, reverse=True)",
    ),
    fix("sorted", "f: fn1", "$r.sortedBy($f)", section="Sorting", py="sorted($r, key=$f)"),
    fix("sorted", "key=: fn1", "$r.sortedBy($key)", section="Sorting", py="sorted($r, key=$key)"),
    fix("sorted", "reverse=: =true", "reversedCopy($r.sorted())", py="sorted($r, reverse=True)"),
    fix(
        "sorted",
        "key=: fn1, reverse=: =true",
        "reversedCopy(reversedCopy($r).sortedBy($key))",
        py="sorted($r, key=$key, reverse=True)",
    ),
    fix("slice", "start: natural", "$r.slice($start, $r.length)", "both ends are needed", js="$r.slice($start)"),
    fix(
        "slice",
        "start: int",
        "sliceOf($r, $start)",
        "`slice` needs both ends, and never counts from the end",
        js="$r.slice($start)",
    ),
    fix("slice", "", "[...$r]", js="$r.slice()"),
    fix("pop", "i: natural", "$r.removeAt($i)", gives="removed", py="$r.pop($i)"),
    guess("pop", "i: int", "$r.removeAt($i)", "positions never count from the end", gives="Option"),
    guess("join", "", '$r.join("")', "the separator must be given"),
    fix(
        "reduce",
        "f: fn2",
        "$r.slice(1, $r.length).reduce($r[0], $f)",
        "the starting value comes first",
        js="$r.reduce($f)",
    ),
    tip("reduce", "f: fn2", "the starting value comes first: `$r.reduce(0, $f)`"),
    fix(
        "push", "a: T, b: T", "pushAll($r, [$a, $b])", "`push` takes one element", gives="nothing", js="$r.push($a, $b)"
    ),
    tip("push", "a: any, b: any", "`push` takes one element: call it once for each"),
    fix("get", "i: int, fallback: T", "$r.get($i) ?? $fallback", js="$r[$i] ?? $fallback"),
)

_STRING = table(
    "string",
    fix(
        "slice",
        "start: natural",
        "$r.slice($start, $r.scalars().length)",
        "both ends are needed",
        js="$r.slice($start)",
    ),
    fix(
        "slice",
        "start: int",
        "sliceOfText($r, $start)",
        "`slice` needs both ends, and never counts from the end",
        js="$r.slice($start)",
    ),
    fix("split", "", "wordsOf($r)", "`split` needs a separator", py="$r.split()"),
    guess("split", "sep: string, limit: int", "splitInto($r, $sep, $limit)", "that gives at most so many pieces"),
    fix(
        "split",
        "separator=: string",
        '$r.split($separator).filter(piece => piece != "")',
        py="[piece for piece in $r.split($separator) if piece]",
    ),
    tip("indexOf", "part: string, start: int", "there is no starting position: search in a `slice`"),
    fix("codePointAt", "", "$r.codePointAt(0)", gives="Option", js="$r.codePointAt()"),
)

MISCALLED: dict[str, Table] = {
    "Array": _ARRAY,
    "string": _STRING,
    "Map": table(
        "Map",
        fix("get", "key: T, fallback: V", "$r.getOr($key, $fallback)", py="$r.get($key, $fallback)"),
        tip("update", "key: T, f: fn1", "give the value for a new key too: `$r.update($key, 1, $f)`"),
        tip("update", "other: Map", "write `for { key, value } in $other.entries { $r.insert(key, value) }`"),
    ),
    "BigInt": table("BigInt", fix("toString", "", "$r.toString(10)", py="str($r)")),
    "": table(
        "Free functions",
        tip("input", "prompt: any", "`input()` shows no prompt, and gives the whole input: split it into lines"),
        fix("toInt", "text: string, radix: int", "toIntRadix($text, $radix)", gives="Option", py="int($text, $radix)"),
        tip("reduce", "a: any, b: any", "the starting value comes second: `reduce(xs, 0, (sum, x) => sum + x)`"),
        fix("Ok", "", "Ok(())", "the unit value has to be written", "Error handling with Result"),
    ),
    "JSON": table("JSON", tip("stringify", "value: any, a: any, b: any", "there is no indentation option")),
    "Math": table(
        "Math",
        fix("round", "x: float, places: natural", "roundTo($x, $places)", py="round($x, $places)"),
        fix("max", "a: float, b: float, c: float", "Math.max(Math.max($a, $b), $c)", js="Math.max($a, $b, $c)"),
        fix("min", "a: float, b: float, c: float", "Math.min(Math.min($a, $b), $c)", js="Math.min($a, $b, $c)"),
        fix("max", "a: int, b: int, c: int", "$a.atLeast($b).atLeast($c)", js="Math.max($a, $b, $c)"),
        fix("min", "a: int, b: int, c: int", "$a.atMost($b).atMost($c)", js="Math.min($a, $b, $c)"),
    ),
}
"""By the library's table."""
