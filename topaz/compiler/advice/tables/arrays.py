"""Members that arrays and ranges have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, statement, table, tip

_SEARCH = "Find, any and all"
_SUMS = "Sum, minimum and maximum"
_APPEND = "append add push_back addLast offer enqueue"
_EXTEND = "extend addAll appendAll pushAll extend_from_slice append"
_AS_ARRAY = "collect toList toArray asList iter into_iter iterator stream values asSequence cloned copied as_slice"

_ARRAY = table(
    "Array",
    fix("len size count length", "", "write `$r.length`, a property with no parentheses"),
    fix("count countBy countWhere count_if", "f: fn1", "write `$r.filter($f).length`"),
    fix("count", "x: T", "write `$r.filter(each => each == $x).length`"),
    fix("isEmpty empty none", "", "write `$r.length == 0`"),
    fix("isNotEmpty nonEmpty notEmpty", "", "write `$r.length > 0`"),
    fix(_APPEND, "x: T", "write `$r.push($x)`"),
    fix("add", "i: int, x: T", "write `$r.insert($i, $x)`"),
    statement(_EXTEND, "other: Array", "write `for each in $other { $r.push(each) }`, or build `[...$r, ...$other]`"),
    fix("concat plus chain appending", "other: Array", "spread both into a new array: `[...$r, ...$other]`"),
    fix("concat plus appending appended", "x: T", "spread it into a new array: `[...$r, $x]`"),
    statement("unshift prepend push_front appendleft addFirst", "x: T", "write `$r.insert(0, $x)`"),
    fix("shift pop_front popleft poll dequeue removeFirst", "", "write `$r.removeAt(0)`, which gives an Option"),
    fix("pop_back popLast removeLast", "", "write `$r.pop()`, which gives an Option"),
    fix("contains includes has include", "x: T", "test with `$x in $r`; `in` works on arrays, sets and ranges"),
    tip("index position find_index", "x: T", "write `$r.indexOf($x)`, which gives an Option"),
    fix("firstIndex", "x: T", "write `$r.indexOf($x)`, which gives an Option"),
    tip(
        "findIndex position indexOfFirst firstIndex lastIndexOf findLastIndex indexWhere",
        "f: fn1",
        "write `$r.map($f).indexOf(true)`, which gives an Option, or search in a `for` loop",
        _SEARCH,
    ),
    fix("find first firstOrNull firstWhere", "f: fn1", "write `$r.filter($f).get(0)`, which gives an Option", _SEARCH),
    fix("findLast last lastOrNull", "f: fn1", "write `$r.filter($f).pop()`, which gives an Option", _SEARCH),
    fix("any some exists anyMatch contains", "f: fn1", "write `$r.filter($f).length > 0`, or a `for` loop", _SEARCH),
    fix(
        "all every allMatch allSatisfy", "f: fn1", "write `$r.filter($f).length == $r.length`, or a `for` loop", _SEARCH
    ),
    fix("none noneMatch", "f: fn1", "write `$r.filter($f).length == 0`", _SEARCH),
    tip("first head front", "", "write `$r[0]`, or `$r.get(0)` for an Option that is `None` when it is empty"),
    fix("firstOrNull", "", "write `$r.get(0)`, which gives an Option"),
    tip("last back peek top lastOrNull", "", "write `$r[$r.length - 1]`, or `$r.get($r.length - 1)` for an Option"),
    tip("at", "i: =-1", "write `$r[$r.length - 1]`, or `$r.get($r.length - 1)` for an Option"),
    tip("at nth elementAt getOrNull item", "i: int", "write `$r[$i]`, or `$r.get($i)` for an Option"),
    fix("getOr getOrElse getOrDefault", "i: int, fallback: T", "write `$r.get($i) ?? $fallback`"),
    tip("set put", "i: int, x: T", "assign to the element: `$r[$i] = $x`"),
    fix("lastIndex", "", "write `$r.length - 1`"),
    fix("indices keys", "", "write the range `0..<$r.length`", "Ranges"),
    fix("take limit prefix", "n: int", "write `$r.slice(0, $n)`"),
    fix("drop skip dropFirst", "n: int", "write `$r.slice($n, $r.length)`"),
    fix("tail rest dropFirst", "", "write `$r.slice(1, $r.length)`"),
    fix("takeLast suffix", "n: int", "write `$r.slice($r.length - $n, $r.length)`"),
    fix("dropLast", "n: int", "write `$r.slice(0, $r.length - $n)`"),
    fix("subList subarray", "start: int, end: int", "write `$r.slice($start, $end)`"),
    tip("truncate resize", "n: int", "keep a part with `$r.slice(0, $n)`"),
    tip(
        "takeWhile dropWhile skipWhile",
        "f: fn1",
        "find the position in a `while` loop, then use `$r.slice(start, end)`",
    ),
    tip(
        "remove delete erase splice removeElement discard drain",
        "x: any",
        "remove by position with `$r.removeAt(i)`, or by value with `$r.retain(each => each != x)`",
    ),
    tip("removeAll removeIf reject filterNot", "f: fn1", "keep the others, with `$r.retain(f)` or `$r.filter(f)`"),
    statement("removeAll", "", "write `$r.clear()`"),
    fix("copy clone toMutableList to_vec to_owned dup", "", "copy it with a spread: `[...$r]`"),
    fix(_AS_ARRAY, "", "write just `$r`: `map`, `filter` and `for` work on an Array directly, and give Arrays"),
    fix("toSet asSet toHashSet toMutableSet", "", "write `Set.of(...$r)`", "Set"),
    fix("distinct unique uniq", "", "write `Set.of(...$r).toArray()`, which keeps the order", "Set"),
    tip("dedup distinctBy", "", "`Set.of(...$r).toArray()` drops every repeat and keeps the order", "Set"),
    tip("forEach each foreach", "f: fn1", "write a loop: `for x in $r { ... }`", "for loops"),
    tip(
        "enumerate enumerated entries withIndex forEachIndexed mapIndexed each_with_index indexed items",
        "",
        "loop over the positions: `for i in 0..<$r.length { let x = $r[i] }`",
        "for loops",
    ),
    tip(
        "zip zipWith",
        "other: Array",
        "pair by position, in records: `[for i in 0..<$r.length => { left: $r[i], right: $other[i] }]`",
        "tuples",
    ),
    fix("flat flatten", "", "use two `for` clauses: `[for row in $r for x in row => x]`", "Comprehensions"),
    fix("flatMap", "f: fn1", "use two `for` clauses: `[for row in $r.map($f) for x in row => x]`", "Comprehensions"),
    tip(
        "filter_map mapNotNull compactMap filterNotNull compact",
        "f: fn1",
        "push the present ones in a loop: `for x in $r { if let Some(y) = f(x) { kept.push(y) } }`",
    ),
    fix("fold foldLeft foldl inject aggregate", "initial: any, f: fn2", "write `$r.reduce($initial, $f)`"),
    tip("reduceRight foldRight scan accumulate", "", "use `$r.reduce(initial, f)`, or a `for` loop"),
    fix("select transform", "f: fn1", "write `$r.map($f)`"),
    fix("where findAll", "f: fn1", "write `$r.filter($f)`"),
    tip("sum total", "", "write `$r.reduce(0, (sum, x) => sum + x)`", _SUMS),
    tip("sumOf sumBy", "f: fn1", "write `$r.map($f).reduce(0, (sum, x) => sum + x)`", _SUMS),
    tip("product prod", "", "write `$r.reduce(1, (product, x) => product * x)`", _SUMS),
    tip(
        "average mean avg",
        "",
        "sum with `$r.reduce(0.0, (sum, x) => sum + x)`, then divide by `toFloat($r.length)`",
        _SUMS,
    ),
    tip(
        "max maxOrNull maximum", "", "`$r.sorted().pop()` gives the largest as an Option; or fold with `reduce`", _SUMS
    ),
    tip("min minOrNull minimum", "", "`$r.sorted().get(0)` gives the least as an Option; or fold with `reduce`", _SUMS),
    tip("max maxBy max_by_key maxByOrNull maxOf", "f: fn1", "`$r.sortedBy($f).pop()` gives it as an Option", _SUMS),
    tip("min minBy min_by_key minByOrNull minOf", "f: fn1", "`$r.sortedBy($f).get(0)` gives it as an Option", _SUMS),
    tip(
        "reversed toReversed rev asReversed",
        "",
        "`reverse()` works in place, so reverse a copy: `let mut copy = [...$r]; copy.reverse()`",
        "Reversing",
    ),
    fix("toSorted", "", "write `$r.sorted()`", "Sorting"),
    fix("sort_unstable ints strings float64s", "", "write `$r.sort()`", "Sorting"),
    fix("sort_by_key sort_unstable_by_key sortOn", "f: fn1", "write `$r.sortBy($f)`", "Sorting"),
    fix("orderBy", "f: fn1", "write `$r.sortedBy($f)`", "Sorting"),
    tip(
        "toSorted sortWith sortedWith sortDescending sortedDescending sortByDescending sortedByDescending "
        "orderByDescending sort_unstable_by",
        "f: any",
        "sorting is ascending, by a key: `$r.sortedBy(x => -x)` for numbers, or `sort()` and then `reverse()`",
        "Sorting",
    ),
    fix("joined joinToString mkString", "sep: string", "write `$r.join($sep)`"),
    fix("joined concat", "", 'write `$r.join("")`'),
    fix("joinToString", "", 'write `$r.join(", ")`'),
    tip("swap swapAt", "i: int, j: int", "use a temporary: `let kept = $r[$i]; $r[$i] = $r[$j]; $r[$j] = kept`"),
    tip("fill repeat", "x: any", "build it with a comprehension: `[for _ in 0..<n => x]`", "Comprehensions"),
    tip("windows windowed", "n: int", "write `[for i in 0..$r.length - $n => $r.slice(i, i + $n)]`", "Comprehensions"),
    tip(
        "chunks chunked",
        "n: int",
        "slice at each start: `[for i in 0..<$r.length by $n => $r.slice(i, i + $n)]`",
        "Comprehensions",
    ),
    tip(
        "groupBy associateBy associate toMap countBy counter partition",
        "f: any",
        "fill a Map in a loop, with `groups.update(key, [x], group => [...group, x])`",
        "Counting and grouping",
    ),
    tip(
        "shuffle shuffled random choice sample",
        "",
        "there is no randomness; the manual has a generator",
        "Random numbers",
    ),
    tip("binarySearch bisect bisect_left", "x: T", "use `$r.indexOf($x)`, or the recipe", "Binary search"),
    tip("heappush heappop heapify", "", "there is no heap; the manual has a short one", "priority queue"),
)

_INTS = table(
    _SUMS,
    fix("sum", "", "write `$r.reduce(0, (sum, n) => sum + n)`"),
    tip("max maxOrNull", "", "write `$r.reduce($r[0], (best, n) => best.atLeast(n))`, or `$r.sorted().pop()`"),
    tip("min minOrNull", "", "write `$r.reduce($r[0], (best, n) => best.atMost(n))`, or `$r.sorted().get(0)`"),
    tip("average mean avg", "", "write `toFloat($r.reduce(0, (sum, n) => sum + n)) / toFloat($r.length)`"),
)

_FLOATS = table(_SUMS, fix("sum", "", "write `$r.reduce(0.0, (sum, x) => sum + x)`"))

_BOOLS = table(_SEARCH, fix("any", "", "write `true in $r`"), fix("all", "", "write `!(false in $r)`"))

_RANGE = table(
    "Ranges",
    fix("map", "f: fn1", "a range has no members: write `map($r, $f)`, or a comprehension, `[for i in $r => i]`"),
    fix("filter", "f: fn1", "a range has no members: write `filter($r, $f)`, or a comprehension, `[for i in $r => i]`"),
    fix("reduce fold", "initial: any, f: fn2", "a range has no members: write `reduce($r, $initial, $f)`"),
    fix("sum", "", "write `reduce($r, 0, (sum, n) => sum + n)`"),
    fix("contains includes has", "n: int", "write `$n in $r`"),
    fix("toArray toList collect list to_vec", "", "make an Array with a comprehension: `[for i in $r => i]`"),
    fix("iter into_iter", "", "write just `$r`"),
    tip("rev reverse reversed", "", "count down with a negative step: `n - 1..0 by -1`"),
    tip("step_by step stride", "n: int", "give the step with `by`: `0..<10 by $n`"),
    tip("forEach each", "f: fn1", "write a loop: `for i in $r { ... }`"),
)

TABLES = {"Array": _ARRAY, "Array[int]": _INTS, "Array[float]": _FLOATS, "Array[bool]": _BOOLS, "range": _RANGE}
