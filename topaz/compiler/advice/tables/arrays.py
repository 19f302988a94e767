"""Members that arrays and ranges have elsewhere."""

from topaz.compiler.advice.tables.rows import fix, guess, table, tip

_SUMS = "Sum, minimum and maximum"
_BY_KEY = "sorting takes a key, not a comparator: `sortedBy(x => x.key)`"

_SKIP = "$r.iter().skip(usize::try_from($n).unwrap()).collect::<Vec<_>>()"

_SIZE = (
    fix("len size count", "", "$r.length", "it is a property, with no parentheses", py="len($r)"),
    fix(
        "count countBy countWhere count_if",
        "f: test",
        "$r.filter($f).length",
        rs="$r.iter().filter(|&&n| ($f)(n)).count()",
    ),
    fix("count", "x: T", "$r.filter(each => each == $x).length", py="$r.count($x)"),
    fix("isEmpty empty", "", "$r.length == 0", rs="$r.is_empty()"),
    fix("isNotEmpty nonEmpty notEmpty", "", "$r.length > 0", py="len($r) > 0"),
    fix("lastIndex", "", "$r.length - 1", py="len($r) - 1"),
    fix(
        "indices keys",
        "",
        "[for i in 0..<$r.length => i]",
        "in a `for`, `0..<$r.length` will do",
        "Ranges",
        js="[...$r.keys()]",
    ),
)

_CHANGING = (
    fix("append add push_back addLast offer enqueue", "x: T", "$r.push($x)", py="$r.append($x)"),
    fix("add insertAt", "i: natural, x: T", "$r.insert($i, $x)", rs="$r.insert($i as usize, $x)"),
    fix(
        "extend addAll appendAll pushAll extend_from_slice",
        "other: Array",
        "pushAll($r, $other)",
        gives="nothing",
        py="$r.extend($other)",
    ),
    fix("append", "contentsOf=: Array", "pushAll($r, $contentsof)", gives="nothing", py="$r.extend($contentsof)"),
    guess("append", "other: Array", "pushAll($r, $other)", "`push` adds one element", gives="nothing"),
    fix(
        "unshift prepend push_front appendleft addFirst",
        "x: T",
        "$r.insert(0, $x)",
        gives="nothing",
        js="$r.unshift($x)",
    ),
    fix("shift pop_front popleft poll dequeue removeFirst", "", "$r.removeAt(0)", gives="Option", js="$r.shift()"),
    fix("pop_back popLast removeLast", "", "$r.pop()", gives="Option", rs="$r.pop()"),
    fix("set", "i: int, x: T", "$r[$i] = $x", gives="nothing", rs="$r[$i as usize] = $x"),
    fix("swap swapAt", "i: int, j: int", "swapAt($r, $i, $j)", rs="$r.swap($i as usize, $j as usize)"),
    fix("splice", "start: int, count: natural", "removeRange($r, $start, $count)", js="$r.splice($start, $count)"),
    fix("splice", "i: natural, count: =0, x: T", "$r.insert($i, $x)", gives="nothing", js="$r.splice($i, 0, $x)"),
    fix("remove", "at=: int", "$r.removeAt($at)", gives="removed", rs="$r.remove($at as usize)"),
    guess(
        "remove", "r: ints, i: int", "$r.removeAt($i)", "that removes by position; by value, `$r.retain(n => n != $i)`"
    ),
    fix(
        "remove",
        "r: texts, x: T",
        'unwrap($r.removeAt($r.indexOf($x) ?? -1), "it is not in the array")',
        gives="nothing",
        py="$r.remove($x)",
    ),
    fix("remove", "i: int", "$r.removeAt($i)", gives="removed", rs="$r.remove($i as usize)"),
    fix("removeAll", "", "$r.clear()", gives="nothing", py="$r.clear()"),
    tip(
        "remove delete erase splice removeElement discard drain",
        "x: any",
        "remove by position with `$r.removeAt(i)`, or by value with `$r.retain(each => each != x)`",
    ),
    tip("removeAll removeIf", "f: fn1", "keep the others, with `$r.retain(f)` or `$r.filter(f)`"),
    tip("truncate resize", "n: int", "keep a part with `$r.slice(0, $n)`"),
    tip("fill", "x: any", "build it with a comprehension: `[for _ in 0..<n => $x]`", "Comprehensions"),
    tip("heappush heappop heapify", "", "there is no heap; the manual has a short one", "priority queue"),
)

_PARTS = (
    fix("first head front firstOrNull", "", "$r.get(0)", gives="Option", rs="$r.first()"),
    fix("last back top lastOrNull", "", "$r.get($r.length - 1)", gives="Option", rs="$r.last()"),
    fix("last back top lastOrNull", "", "elementAt($r, -1)", gives="Option", js="$r.at(-1)"),
    guess(
        "peek",
        "",
        "$r.get($r.length - 1)",
        "that is the top of a stack; the front of a queue is `$r.get(0)`",
        gives="Option",
    ),
    fix("at", "i: int", "elementAt($r, $i)", gives="Option", js="$r.at($i)"),
    fix("nth elementAt getOrNull", "i: int", "$r.get($i)", gives="Option", rs="$r.iter().nth($i as usize)"),
    fix("getOr getOrElse getOrDefault", "i: int, fallback: T", "$r.get($i) ?? $fallback", js="$r[$i] ?? $fallback"),
    fix(
        "take limit prefix",
        "n: int",
        "$r.slice(0, $n)",
        rs="$r.iter().take(usize::try_from($n).unwrap()).collect::<Vec<_>>()",
    ),
    fix(
        "drop skip dropFirst",
        "n: int",
        "$r.slice($n, $r.length)",
        rs=_SKIP,
    ),
    fix("drop skip dropFirst", "n: int", "sliceOf($r, $n)", rs=_SKIP),
    fix("tail rest dropFirst", "", "sliceOf($r, 1)", py="$r[1:]"),
    fix("dropLast", "", "sliceOf($r, 0, -1)", py="$r[:-1]"),
    fix("dropLast", "n: natural", "$r.slice(0, $r.length - $n)", js="$r.filter((_, i) => i < $r.length - $n)"),
    fix("takeLast suffix", "n: int", "takeLast($r, $n)", js="$r.filter((_, i) => i >= $r.length - $n)"),
    fix("takeWhile", "f: test", "takeWhile($r, $f)", py="list(itertools.takewhile($f, $r))"),
    fix("dropWhile skipWhile", "f: test", "dropWhile($r, $f)", py="list(itertools.dropwhile($f, $r))"),
    fix("subList", "start: int, end: int", "$r.slice($start, $end)", rs="$r[$start as usize..$end as usize].to_vec()"),
    fix("__slice__", "start: =null, end: =null", "[...$r]", py="$r[:]"),
    fix("__slice__", "start: =null, end: natural", "$r.slice(0, $end)", py="$r[:$end]"),
    fix("__slice__", "start: =null, end: int", "sliceOf($r, 0, $end)", py="$r[:$end]"),
    fix("__slice__", "start: natural, end: =null", "$r.slice($start, $r.length)", py="$r[$start:]"),
    fix("__slice__", "start: int, end: =null", "sliceOf($r, $start)", py="$r[$start:]"),
    fix("__slice__", "start: int, end: int", "sliceOf($r, $start, $end)", py="$r[$start:$end]"),
    fix(
        "windows windowed",
        "n: int",
        "windowsOf($r, $n)",
        rs="$r.windows(usize::try_from($n).unwrap()).collect::<Vec<_>>()",
    ),
    fix(
        "chunks chunked", "n: int", "chunksOf($r, $n)", rs="$r.chunks(usize::try_from($n).unwrap()).collect::<Vec<_>>()"
    ),
)

_SEARCHING = (
    fix(
        "contains includes has include",
        "x: T",
        "$x in $r",
        "`in` works on arrays, sets and ranges",
        js="$r.includes($x)",
    ),
    fix("contains includes has include", "x: T", "$r.indexOf($x) != None", js="$r.includes($x)"),
    fix("index", "x: T", "$r.indexOf($x)", gives="Option", py="$r.index($x)"),
    fix("firstIndex", "of=: T", "$r.indexOf($of)", gives="Option", py="$r.index($of)"),
    fix(
        "findIndex indexOfFirst indexWhere", "f: test", "findPosition($r, $f)", gives="position", js="$r.findIndex($f)"
    ),
    fix(
        "position firstIndex", "f: test", "findPosition($r, $f)", gives="Option", rs="$r.iter().position(|&n| ($f)(n))"
    ),
    fix("find first firstOrNull firstWhere", "f: test", "findFirst($r, $f)", gives="Option", js="$r.find($f)"),
    fix("findLast last lastOrNull", "f: test", "findFirst(reversedCopy($r), $f)", gives="Option", js="$r.findLast($f)"),
    fix("any some exists anyMatch contains", "f: test", "anyOf($r, $f)", js="$r.some($f)"),
    fix("all every allMatch allSatisfy", "f: test", "allOf($r, $f)", js="$r.every($f)"),
    fix("none noneMatch", "f: test", "!anyOf($r, $f)", py="not any(map($f, $r))"),
    fix("any", "r: bools", "true in $r", py="any($r)"),
    fix("all", "r: bools", "!(false in $r)", py="all($r)"),
    tip(
        "lastIndexOf findLastIndex",
        "x: any",
        "search in a loop from the end: `for i in $r.length - 1..0 by -1 { ... }`",
    ),
    tip("binarySearch bisect bisect_left", "x: T", "use `$r.indexOf($x)`, or the recipe", "Binary search"),
)

_BUILDING = (
    fix("concat plus chain", "other: Array", "[...$r, ...$other]", js="$r.concat($other)"),
    fix("concat plus appending appended", "x: T", "[...$r, $x]", js="$r.concat($x)"),
    fix("copy toList toArray toMutableList dup", "", "[...$r]", py="$r.copy()"),
    fix("clone to_vec to_owned deepcopy", "r: flat", "[...$r]", rs="$r.clone()"),
    fix("deepcopy to_vec", "r: grid", "$r.map(row => [...row])", py="copy.deepcopy($r)"),
    guess("clone", "r: grid", "$r.map(row => [...row])", "`[...$r]` would share the rows"),
    guess("clone to_vec to_owned deepcopy", "", "[...$r]", "that copy shares the collections inside"),
    fix("collect", "", "[...$r]", rs="$r.iter().collect::<Vec<_>>()"),
    fix("cloned", "r: flat", "$r", rs="$r.iter().cloned().collect::<Vec<_>>()"),
    fix("cloned", "r: arrays", "$r.map(each => each.clone())", rs="$r.iter().cloned().collect::<Vec<_>>()"),
    guess("cloned", "", "$r", "that shares the collections inside"),
    fix(
        "asList iter into_iter iterator stream values asSequence copied as_slice",
        "",
        "$r",
        "`map`, `filter` and `for` work on an Array directly, and give Arrays",
        rs="$r.iter().cloned().collect::<Vec<_>>()",
    ),
    fix("toSet asSet toHashSet toMutableSet", "", "Set.of(...$r)", section="Set", js="new Set($r)"),
    fix("distinct unique uniq", "", "Set.of(...$r).toArray()", "it keeps the order", "Set", js="[...new Set($r)]"),
    tip("dedup distinctBy", "", "`Set.of(...$r).toArray()` drops every repeat and keeps the order", "Set"),
    tip("forEach each", "f: any", "write a loop: `for x in $r { ... }`", "for loops"),
    fix(
        "enumerate enumerated entries withIndex",
        "",
        "enumerated($r)",
        "each has `first` and `second`",
        gives="view",
        py="list(enumerate($r))",
    ),
    fix("enumerate", "start: int", "enumerated($r, $start)", gives="view", py="list(enumerate($r, $start))"),
    fix("enumerate", "start=: int", "enumerated($r, $start)", gives="view", py="list(enumerate($r, start=$start))"),
    tip(
        "forEachIndexed mapIndexed each_with_index indexed items",
        "",
        "loop over the positions: `for i in 0..<$r.length { let x = $r[i] }`",
        "for loops",
    ),
    fix(
        "zip",
        "other: Array",
        "zipped($r, $other)",
        "each has `first` and `second`",
        gives="view",
        py="list(zip($r, $other))",
    ),
    fix("flat flatten", "r: arrays", "flattened($r)", js="$r.flat()"),
    fix(
        "flatten filterNotNull compact", "r: options", "presentValues($r)", rs="$r.iter().flatten().collect::<Vec<_>>()"
    ),
    fix("flatMap", "f: fn1", "$r.map($f).flatten()", js="$r.flatMap($f)"),
    fix(
        "filter_map mapNotNull compactMap",
        "f: fn1",
        "presentValues($r.map($f))",
        rs="$r.iter().filter_map(|&n| ($f)(n)).collect::<Vec<_>>()",
    ),
    fix(
        "fold foldLeft foldl inject aggregate",
        "initial: any, f: fn2",
        "$r.reduce($initial, $f)",
        py="functools.reduce($f, $r, $initial)",
    ),
    tip("reduceRight foldRight scan accumulate", "", "use `$r.reduce(initial, f)`, or a `for` loop"),
    fix("where findAll", "f: test", "$r.filter($f)", js="$r.filter($f)"),
    tip("select transform", "f: fn1", "`$r.map($f)` changes each element, and `$r.filter($f)` keeps some"),
    tip("reject filterNot", "f: fn1", "negate the test: `$r.filter(x => !test(x))`"),
    fix("reversed toReversed rev", "", "reversedCopy($r)", js="$r.toReversed()"),
    fix("repeat", "r: flat, n: int", "flattened(filled($n, $r))", py="$r * $n"),
    tip("repeat", "n: int", "build each element anew: `[for _ in 0..<$n => element]`", "Comprehensions"),
    fix("joined joinToString mkString", "sep: string", "$r.join($sep)", js="$r.join($sep)"),
    fix("joined", "separator=: string", "$r.join($separator)", js="$r.join($separator)"),
    fix("joined concat", "r: texts", '$r.join("")', rs="$r.concat()"),
    fix("joinToString", "", '$r.join(", ")', js='$r.join(", ")'),
    fix("groupBy", "f: fn1", "groupedBy($r, $f)", py="{k: [n for n in $r if ($f)(n) == k] for k in map($f, $r)}"),
    tip(
        "associateBy associate toMap counter partition",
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
)

_TOTALS = (
    fix("sum total", "r: ints", "sumOfInts($r)", py="sum($r)"),
    fix("sum total", "r: floats", "sumOfFloats($r)", js="$r.reduce((a, b) => a + b, 0)"),
    fix("sum", "r: bools", "$r.filter(each => each).length", py="sum($r)"),
    tip("sum total", "", "write `$r.reduce(0, (sum, x) => sum + x)`", _SUMS),
    fix("sumOf sumBy", "f: fn1", "$r.map($f).sum()", py="sum(map($f, $r))"),
    fix("product prod", "r: ints", "$r.reduce(1, (product, n) => product * n)", section=_SUMS, py="math.prod($r)"),
    fix(
        "product prod",
        "r: floats",
        "$r.reduce(1.0, (product, x) => product * x)",
        section=_SUMS,
        js="$r.reduce((a, b) => a * b, 1)",
    ),
    fix("average mean avg", "r: floats", "mean($r)", js="$r.reduce((a, b) => a + b) / $r.length"),
    fix("average mean avg", "r: ints", "mean($r.map(toFloat))", py="statistics.fmean($r)"),
    fix("max maxOrNull maximum", "", "$r.sorted().pop()", section=_SUMS, gives="Option", py="max($r)"),
    fix("min minOrNull minimum", "", "$r.sorted().get(0)", section=_SUMS, gives="Option", py="min($r)"),
    fix("max", "default=: T", "$r.sorted().pop() ?? $default", section=_SUMS, py="max($r, default=$default)"),
    fix("min", "default=: T", "$r.sorted().get(0) ?? $default", section=_SUMS, py="min($r, default=$default)"),
    fix("maxBy maxByOrNull", "f: fn1", "reversedCopy($r).sortedBy($f).pop()", gives="Option", py="max($r, key=$f)"),
    fix("max", "key=: fn1", "reversedCopy($r).sortedBy($key).pop()", gives="Option", py="max($r, key=$key)"),
    fix("max_by_key", "f: fn1", "$r.sortedBy($f).pop()", gives="Option", rs="$r.iter().max_by_key(|&&n| ($f)(n))"),
    fix("minBy minByOrNull min_by_key", "f: fn1", "$r.sortedBy($f).get(0)", gives="Option", py="min($r, key=$f)"),
    fix("min", "key=: fn1", "$r.sortedBy($key).get(0)", gives="Option", py="min($r, key=$key)"),
    fix("maxOf", "f: fn1", "$r.map($f).sorted().pop()", gives="Option", py="max(map($f, $r))"),
    fix("minOf", "f: fn1", "$r.map($f).sorted().get(0)", gives="Option", py="min(map($f, $r))"),
)

_SORTING = (
    fix("toSorted", "r: texts", "$r.sorted()", section="Sorting", js="$r.toSorted()"),
    guess("toSorted", "", "$r.sorted()", "it orders numbers by value", "Sorting"),
    fix("sort_unstable", "", "$r.sort()", section="Sorting", rs="$r.sort_unstable()"),
    fix(
        "sort_by_key sort_unstable_by_key",
        "f: fn1",
        "$r.sortBy($f)",
        section="Sorting",
        rs="$r.sort_by_key(|&n| ($f)(n))",
    ),
    fix("orderBy sortOn", "f: fn1", "$r.sortedBy($f)", section="Sorting", py="sorted($r, key=$f)"),
    fix("toSorted sortedWith", "f: compare", "sortedWith($r, $f)", _BY_KEY, js="$r.toSorted($f)"),
    fix("sortWith sort_unstable_by", "f: compare", "sortWith($r, $f)", _BY_KEY, gives="nothing", js="$r.sort($f)"),
    fix("sortedDescending", "", "reversedCopy($r.sorted())", py="sorted($r, reverse=True)"),
    fix(
        "sortedByDescending orderByDescending",
        "f: fn1",
        "reversedCopy(reversedCopy($r).sortedBy($f))",
        "for numbers, negating the key is shorter",
        py="sorted($r, key=$f, reverse=True)",
    ),
    tip(
        "sortDescending sortByDescending",
        "f: any",
        "sorting is ascending, by a key: `$r.sortBy(x => -x)` for numbers, or `sort()` and then `reverse()`",
        "Sorting",
    ),
)

_RANGE = table(
    "Ranges",
    fix("map", "f: fn1", "map($r, $f)", "a range has no members", py="list(map($f, $r))"),
    fix("filter", "f: test", "filter($r, $f)", "a range has no members", py="list(filter($f, $r))"),
    fix("reduce fold", "initial: any, f: fn2", "reduce($r, $initial, $f)", py="functools.reduce($f, $r, $initial)"),
    fix("sum", "", "reduce($r, 0, (sum, n) => sum + n)", py="sum($r)"),
    fix("contains includes has", "n: int", "$n in $r", py="$n in $r"),
    fix("toArray toList collect list to_vec iter into_iter", "", "[for i in $r => i]", py="list($r)"),
    fix(
        "rev reverse reversed",
        "",
        "reversedCopy([for i in $r => i])",
        "or count down, as in `9..0 by -1`",
        py="list(reversed($r))",
    ),
    tip("step_by step stride", "n: int", "give the step with `by`: `0..<10 by $n`"),
    tip("forEach each", "f: fn1", "write a loop: `for i in $r { ... }`"),
)

TABLES = {
    "Array": table("Array", *_SIZE, *_CHANGING, *_PARTS, *_SEARCHING, *_BUILDING, *_TOTALS, *_SORTING),
    "range": _RANGE,
}
