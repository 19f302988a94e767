"""Members that maps, sets and records have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, guess, table, tip

_SIZE = (
    fix("size len count", "", "$r.length", "it is a property, with no parentheses", js="$r.size"),
    fix("isNotEmpty nonEmpty", "", "!$r.isEmpty()", js="$r.size > 0"),
    fix("empty", "", "$r.isEmpty()", js="$r.size === 0"),
)
_WALK = "Iterating over a map"

_MAP = table(
    "Map",
    *_SIZE,
    fix(
        "set put add setItem store",
        "key: T, value: V",
        "$r.insert($key, $value)",
        gives="nothing",
        js="$r.set($key, $value)",
    ),
    tip("set put", "key: any, value: any", "write `$r.insert($key, $value)`, which changes the map and gives `()`"),
    fix("has contains hasKey includes hasOwnProperty exists", "key: T", "$r.containsKey($key)", js="$r.has($key)"),
    fix("containsValue hasValue", "value: V", "$value in $r.values", py="$value in $r.values()"),
    fix(
        "getOrDefault getOrElse fetch", "key: T, fallback: V", "$r.getOr($key, $fallback)", py="$r.get($key, $fallback)"
    ),
    fix("getOrNull lookup getValue at", "key: T", "$r.get($key)", gives="Option", py="$r[$key]"),
    fix("delete del erase removeKey", "key: T", "$r.remove($key)", gives="nothing", js="$r.delete($key)"),
    fix("delete", "key: T", "$r.remove($key).map(_value => true) ?? false", js="$r.delete($key)"),
    fix("pop", "key: T", "$r.remove($key)", gives="removed", py="$r.pop($key)"),
    fix("pop", "key: T, fallback: V", "$r.remove($key) ?? $fallback", py="$r.pop($key, $fallback)"),
    fix(
        "items iter into_iter entrySet pairs toList toArray",
        "",
        "$r.entries",
        "each has `key` and `value`",
        _WALK,
        "view",
        js="[...$r].map(([key, value]) => ({ key, value }))",
    ),
    fix("keySet into_keys", "", "$r.keys", "it is a property, with no parentheses", _WALK, py="list($r.keys())"),
    fix("setdefault", "key: T, initial: V", "getOrInsert($r, $key, $initial)", py="$r.setdefault($key, $initial)"),
    fix(
        "putIfAbsent",
        "key: T, initial: V",
        "getOrInsert($r, $key, $initial)",
        gives="nothing",
        py="$r.setdefault($key, $initial)",
    ),
    tip(
        "entry getOrPut computeIfAbsent merge compute increment upsert get_mut",
        "key: T",
        "`$r.update($key, 1, n => n + 1)` stores 1 for a new key and applies the function to a known one; "
        "or use `getOr` and `insert`",
        "Counting and grouping",
    ),
    tip("forEach each", "f: any", "write a loop: `for { key, value } in $r.entries { ... }`", _WALK),
    tip(
        "map reduce any all some every sorted sortedBy sort sortBy max min maxBy minBy most_common enumerate find",
        "f: any",
        "go through `$r.entries`, an Array of records: `$r.entries.sortedBy(entry => entry.value)`",
        _WALK,
    ),
    fix("copy toMap toMutableMap", "", "Map.ofEntries($r.entries)", py="$r.copy()"),
    fix("clone", "r: flat", "Map.ofEntries($r.entries)", py="$r.copy()"),
    guess("clone", "", "Map.ofEntries($r.entries)", "that copy shares the collections inside"),
    tip("putAll extend", "other: Map", "write `for { key, value } in $other.entries { $r.insert(key, value) }`"),
    tip("push append", "", "add an entry with `$r.insert(key, value)`"),
)

_SET = table(
    "Set",
    *_SIZE,
    fix("insert push append put", "x: T", "$r.add($x)", gives="nothing", js="$r.add($x)"),
    fix("insert", "x: T", "addIfNew($r, $x)", js="$r.size !== $r.add($x).size"),
    fix("has includes containsKey", "x: T", "$r.contains($x)", "or `$x in $r`", js="$r.has($x)"),
    fix("delete discard erase", "x: T", "$r.remove($x)", js="$r.delete($x)"),
    fix("toList values keys iter into_iter to_vec collect list", "", "$r.toArray()", js="[...$r.values()]"),
    fix("__or__", "other: Set", "$r.union($other)", js="new Set([...$r, ...$other])"),
    fix("intersect __and__", "other: Set", "$r.intersection($other)", js="new Set([...$r].filter(x => $other.has(x)))"),
    fix(
        "subtract subtracting minus",
        "other: Set",
        "$r.difference($other)",
        js="new Set([...$r].filter(x => !$other.has(x)))",
    ),
    fix("isSubset isSubsetOf", "other: Set", "$r.difference($other).isEmpty()", py="$r.issubset($other)"),
    fix(
        "isSuperset isSupersetOf containsAll",
        "other: Set",
        "$other.difference($r).isEmpty()",
        py="$r.issuperset($other)",
    ),
    fix("isDisjoint", "other: Set", "$r.intersection($other).isEmpty()", py="$r.isdisjoint($other)"),
    tip("addAll update extend", "other: any", "write `for x in $other { $r.add(x) }`, or use `union`"),
    fix("copy clone", "", "Set.of(...$r.toArray())", js="new Set($r)"),
    tip("forEach each", "f: fn1", "write a loop: `for x in $r { ... }`", "for loops"),
    tip("first pop sort", "", "go through an Array: `$r.toArray()`"),
)

_UNCHANGING = "it is a value, so it needs no copy"

_RECORD = table(
    "Records",
    fix("clone copy", "r: flat", "$r", _UNCHANGING),
    guess("clone copy", "", "$r", f"{_UNCHANGING}, but the collections in it are shared"),
    tip("copy with replace", "x: any", "build a changed copy: `Name { ...$r, field: value }`"),
)

_STRUCTURAL = table(
    "Anonymous records",
    fix("clone copy", "r: flat", "$r", _UNCHANGING),
    guess("clone copy", "", "$r", f"{_UNCHANGING}, but the collections in it are shared"),
    tip(
        "keys values items entries get has hasOwnProperty containsKey insert set put",
        "",
        '`{ a: 1 }` is a record, with fixed fields; for a dictionary write `map { "a": 1 }`',
        "Map and set literals",
    ),
)

_ENUM = table(
    "Enums",
    fix("clone copy", "r: flat", "$r", _UNCHANGING),
    tip(
        "name value ordinal rawValue tag kind type",
        "",
        "an enum has no fields: read it with `match`, an arm for each variant",
    ),
)

TABLES = {"Map": _MAP, "Set": _SET, "record": _RECORD, "structural": _STRUCTURAL, "enum": _ENUM}
