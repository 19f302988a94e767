"""Members that maps, sets and records have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, statement, table, tip

_SIZE = (
    fix("size len count", "", "write `$r.length`, a property with no parentheses"),
    fix("isNotEmpty nonEmpty", "", "write `!$r.isEmpty()`"),
    fix("empty", "", "write `$r.isEmpty()`"),
)
_WALK = "Iterating over a map"

_MAP = table(
    "Map",
    *_SIZE,
    fix("set put add setItem store", "key: T, value: V", "write `$r.insert($key, $value)`"),
    fix("has contains hasKey includes hasOwnProperty exists", "key: T", "write `$r.containsKey($key)`"),
    fix("containsValue hasValue", "value: V", "write `$value in $r.values`"),
    fix("getOrDefault getOrElse fetch", "key: T, fallback: V", "write `$r.getOr($key, $fallback)`"),
    fix("getOrNull lookup find get_mut", "key: T", "write `$r.get($key)`, which gives an Option"),
    tip("getValue at", "key: T", "write `$r.get($key)`, which gives an Option, or `$r.getOr($key, fallback)`"),
    fix("delete del erase pop removeKey removeValue", "key: T", "write `$r.remove($key)`, which gives an Option"),
    fix(
        "items iter into_iter entrySet pairs toList toArray",
        "",
        "write `$r.entries`: records of `key` and `value`",
        _WALK,
    ),
    fix("keySet into_keys", "", "write `$r.keys`, a property with no parentheses", _WALK),
    tip(
        "entry setdefault getOrPut computeIfAbsent putIfAbsent merge compute increment upsert",
        "key: T",
        "`$r.update($key, 1, n => n + 1)` stores 1 for a new key and applies the function to a known one; "
        "or use `getOr` and `insert`",
        "Counting and grouping",
    ),
    tip("forEach each", "f: any", "write a loop: `for { key, value } in $r.entries { ... }`", _WALK),
    tip(
        "map reduce any all some every sorted sortedBy sort sortBy max min maxBy minBy most_common enumerate",
        "f: any",
        "go through `$r.entries`, an Array of records: `$r.entries.sortedBy(entry => entry.value)`",
        _WALK,
    ),
    fix("copy clone toMap toMutableMap", "", "write `Map.ofEntries($r.entries)`"),
    tip("putAll extend", "other: Map", "write `for { key, value } in $other.entries { $r.insert(key, value) }`"),
    tip("push append", "", "add an entry with `$r.insert(key, value)`"),
)

_SET = table(
    "Set",
    *_SIZE,
    statement("insert push append put", "x: T", "write `$r.add($x)`, which gives `()`"),
    fix("has includes containsKey", "x: T", "write `$r.contains($x)`, or `$x in $r`"),
    fix("delete discard erase", "x: T", "write `$r.remove($x)`"),
    fix("toList values keys iter into_iter to_vec collect list", "", "write `$r.toArray()`"),
    fix("intersect", "other: Set", "write `$r.intersection($other)`"),
    fix("subtract subtracting minus", "other: Set", "write `$r.difference($other)`"),
    fix("isSubset isSubsetOf", "other: Set", "write `$r.difference($other).isEmpty()`"),
    fix("isSuperset isSupersetOf containsAll", "other: Set", "write `$other.difference($r).isEmpty()`"),
    fix("isDisjoint", "other: Set", "write `$r.intersection($other).isEmpty()`"),
    tip("addAll update extend", "other: any", "write `for x in $other { $r.add(x) }`, or use `union`"),
    fix("copy clone", "", "write `Set.of(...$r.toArray())`"),
    fix("map", "f: fn1", "write `$r.toArray().map($f)`"),
    fix("filter", "f: fn1", "write `$r.toArray().filter($f)`, which gives an Array"),
    fix("sorted", "", "write `$r.toArray().sorted()`"),
    fix("sortedBy", "f: fn1", "write `$r.toArray().sortedBy($f)`"),
    fix("join", "sep: string", "write `$r.toArray().join($sep)`"),
    fix("reduce fold", "initial: any, f: fn2", "write `$r.toArray().reduce($initial, $f)`"),
    tip("forEach each", "f: fn1", "write a loop: `for x in $r { ... }`", "for loops"),
    tip("sum max min first pop sort any all", "", "go through an Array: `$r.toArray()`"),
)

_RECORD = table(
    "Records",
    fix("clone copy", "", "write just `$r`: a record never changes, so it needs no copy"),
    tip("copy with replace", "x: any", "build a changed copy: `Name { ...$r, field: value }`"),
)

_STRUCTURAL = table(
    "Anonymous records",
    fix("clone copy", "", "write just `$r`: a record is a value, so it needs no copy"),
    tip(
        "keys values items entries get has hasOwnProperty containsKey insert set put",
        "",
        '`{ a: 1 }` is a record, with fixed fields; for a dictionary write `map { "a": 1 }`',
        "Map and set literals",
    ),
)

_ENUM = table(
    "Enums",
    fix("clone copy", "", "write just `$r`: an enum value never changes, so it needs no copy"),
    tip(
        "name value ordinal rawValue tag kind type",
        "",
        "an enum has no fields: read it with `match`, an arm for each variant",
    ),
)

TABLES = {"Map": _MAP, "Set": _SET, "record": _RECORD, "structural": _STRUCTURAL, "enum": _ENUM}
