"""Free functions, functions of namespaces, and constants that other languages have."""

from topaz.compiler.advice.tables.rows import fix, guess, table, tip

_CONVERTING = "Converting between types"
_LITERALS = "Map and set literals"
_TO_INT = "int parseInt Number.parseInt Integer.parseInt Integer.valueOf Int.parse atoi strconv.Atoi stoi"
_TO_FLOAT = "float double parseFloat Number.parseFloat Double.parseDouble Float.parse strconv.ParseFloat atof"
_FILLED = "Array.filled Array.fill Array.new Array List.filled"
_TO_ARRAY = "list Array.from Array vec tuple Vec.from toArray"
_TO_SET = "set Set Set.from Set.new HashSet HashSet.from Set.fromArray frozenset"
_NEW_ARRAY = (
    "list Array Array.new Array.empty Vec.new List List.new ArrayList vec listOf mutableListOf emptyList arrayOf"
)
_NEW_MAP = "dict Map Map.empty Map.of HashMap HashMap.new Dict Dict.new mapOf mutableMapOf hashMapOf emptyMap"
_NEW_SET = "set Set Set.new Set.empty HashSet HashSet.new setOf mutableSetOf hashSetOf emptySet"
_QUEUE = "an Array is the queue: `push` adds at the back and `removeAt(0)` takes from the front"

FUNCTIONS = table(
    "Free functions",
    fix(
        "range xrange",
        "end: int",
        "0..<$end",
        "`..<` leaves out its end and `..` includes it",
        "Ranges",
        py="range($end)",
    ),
    fix(
        "range xrange",
        "start: int, end: int",
        "$start..<$end",
        "`..<` leaves out its end",
        "Ranges",
        py="range($start, $end)",
    ),
    fix(
        "range xrange",
        "start: int, end: int, step: int",
        "$start..<$end by $step",
        section="Ranges",
        py="range($start, $end, $step)",
    ),
    tip("stride", "", "write a range with a step: `0..<10 by 2`", "Ranges"),
    fix(_TO_INT, "text: string", "toInt($text)", section=_CONVERTING, gives="Option", py="int($text)"),
    fix(
        _TO_INT,
        "text: string, radix: =10",
        "toInt($text)",
        section=_CONVERTING,
        gives="Option",
        js="parseInt($text, 10)",
    ),
    fix(
        _TO_INT,
        "text: string, radix: int",
        "toIntRadix($text, $radix)",
        section=_CONVERTING,
        gives="Option",
        py="int($text, $radix)",
    ),
    fix(_TO_INT, "x: float", "truncate($x)", py="int($x)"),
    guess("Number", "text: string", "Math.parseFloat($text)", "`toInt($text)` parses an int", _CONVERTING, "Result"),
    fix("float", 'x: ="inf"', "1.0 / 0.0", "that is infinity", "Math", py='float("inf")'),
    fix(_TO_FLOAT, "text: string", "Math.parseFloat($text)", section=_CONVERTING, gives="Result", py="float($text)"),
    fix("float", "n: int", "real($n)", section=_CONVERTING, py="float($n)"),
    fix("double float64", "n: int", "toFloat($n)", section=_CONVERTING, rs="$n as f64"),
    fix("round", "x: float", "roundToEven($x)", gives="whole", py="round($x)"),
    fix(
        "str String toString String.valueOf String.from Integer.toString strconv.Itoa itoa fmt.Sprint",
        "value: scalar",
        '"{$value}"',
        section="Interpolation",
        py="str($value)",
    ),
    guess("str String toString repr", "value: any", '"{$value}"', section="Interpolation"),
    fix("String String.new str", "", '""', "`+=` adds to it", "string", py="str()"),
    tip("StringBuilder", "", 'an empty string is `""`, and `+=` adds to it', "string"),
    fix(
        "String String.repeat",
        "repeating=: string, count=: int",
        "repeated($repeating, $count)",
        py="$repeating * $count",
    ),
    tip(
        "bool Boolean", "x: any", 'there is no truthiness: compare, as in `n != 0` or `s != ""`', "Comparison and logic"
    ),
    fix(
        "chr String.fromCharCode String.fromCodePoint char char.from_u32",
        "n: int",
        "fromCodePoint($n)",
        gives="Option",
        py="chr($n)",
    ),
    fix(_NEW_ARRAY, "", "[]", "put the type on the binding, as in `let mut xs: Array<int> = []`", "Array", py="list()"),
    fix(_TO_ARRAY, "text: string", "$text.scalars()", section="string", py="list($text)"),
    fix(_TO_ARRAY, "items: Set", "$items.toArray()", section="Set", js="Array.from($items)"),
    fix(_TO_ARRAY, "items: Array", "[...$items]", section="Array", py="list($items)"),
    fix(_TO_ARRAY, "numbers: range", "[for i in $numbers => i]", section="Comprehensions", py="list($numbers)"),
    fix("list", "table: Map", "$table.keys", section="Map", py="list($table)"),
    tip(_TO_ARRAY, "items: unknown", "`[for x in $items => x]` makes an Array of an Array, a Set or a range", "Array"),
    # No one asks for zero copies, so a literal 0 is the value, in whichever place it stands.
    fix(f"Array.repeat {_FILLED}", "value: =0, n: int", "filled($n, 0)", js="Array($n).fill(0)"),
    fix("Array.filled List.filled", "n: int, value: scalar", "filled($n, $value)", js="Array($n).fill($value)"),
    fix(
        _FILLED,
        "n: int, value: fresh",
        "[for _ in 0..<$n => $value]",
        section="Comprehensions",
        rs="vec![$value; $n as usize]",
    ),
    fix(_FILLED, "n: int, value: =0", "filled($n, 0)", js="Array($n).fill(0)"),
    guess(_FILLED, "n: int, value: int", "filled($n, $value)", "the count is taken to come first"),
    fix(_FILLED, "n: int, value: scalar", "filled($n, $value)", js="Array($n).fill($value)"),
    fix(
        "Array.repeat",
        "value: fresh, n: int",
        "[for _ in 0..<$n => $value]",
        section="Comprehensions",
        rs="vec![$value; $n as usize]",
    ),
    guess("Array.repeat", "value: int, n: int", "filled($n, $value)", "the count is taken to come last"),
    fix("Array.repeat", "value: scalar, n: int", "filled($n, $value)", rs="vec![$value; $n as usize]"),
    fix("Array", "repeating=: scalar, count=: int", "filled($count, $repeating)", js="Array($count).fill($repeating)"),
    fix(
        "Array",
        "repeating=: fresh, count=: int",
        "[for _ in 0..<$count => $repeating]",
        rs="vec![$repeating; $count as usize]",
    ),
    tip(
        "Array Array.new Array.from Array.range Vec.with_capacity IntArray make",
        "n: int",
        "build it with a comprehension: `[for _ in 0..<$n => 0]`",
        "Comprehensions",
    ),
    fix(
        _NEW_MAP,
        "",
        "Map.new()",
        "or `map {}`, with the type on the binding: `let mut m: Map<string, int> = map {}`",
        _LITERALS,
        py="dict()",
    ),
    guess(
        "BTreeMap.new TreeMap",
        "",
        "Map.new()",
        "a Map keeps the order of insertion: go through `m.keys.sorted()`",
        _LITERALS,
    ),
    tip("Map.from Map.fromEntries Object.fromEntries", "", 'write `Map.ofEntries([{ key: "a", value: 1 }])`', "Map"),
    fix(
        _NEW_SET,
        "",
        "Set.of()",
        "or `set {}`, with the type on the binding: `let mut s: Set<int> = set {}`",
        _LITERALS,
        js="new Set()",
    ),
    guess("BTreeSet.new TreeSet", "", "Set.of()", "a Set keeps the order of insertion: sort `s.toArray()`", _LITERALS),
    fix(_TO_SET, "items: Array", "Set.of(...$items)", section="Set", js="new Set($items)"),
    fix(_TO_SET, "text: string", "Set.of(...$text.scalars())", section="Set", js="new Set($text)"),
    tip(
        "defaultdict Counter collections.defaultdict collections.Counter",
        "",
        "use a Map: `counts.update(key, 1, n => n + 1)` counts, and `counts.getOr(key, 0)` reads with a default",
        "Counting and grouping",
    ),
    tip("deque collections.deque VecDeque.new ArrayDeque Queue Stack LinkedList", "", _QUEUE, "Stack and queue"),
    tip("BinaryHeap.new PriorityQueue heapq", "", "there is no heap; the manual has a short one", "priority queue"),
    tip("Pair Triple tuple", "", "there are no tuples: use a record, as in `{ first: 1, second: 2 }`", "tuples"),
    fix("append", "items: Array, x: any", "$items.push($x)", section="Array", gives="nothing", py="$items.append($x)"),
    fix(
        "append",
        "items: Array, x: any",
        "[...$items, $x]",
        "`$items.push($x)` changes it in place",
        "Array",
        py="$items + [$x]",
    ),
    tip("len", "xs: unknown", "write `$xs.length`; for a string, `$xs.scalars().length`", "Array"),
    tip(
        "max Math.max",
        "a: unknown, b: any",
        "write `$a.atLeast($b)` for ints, and `Math.max($a, $b)` for floats",
        "int",
    ),
    tip(
        "min Math.min", "a: unknown, b: any", "write `$a.atMost($b)` for ints, and `Math.min($a, $b)` for floats", "int"
    ),
    tip("abs", "x: unknown", "write `$x.atLeast(-$x)` for an int, and `Math.abs($x)` for a float", "int"),
    tip("pow Math.pow", "base: unknown, exponent: any", "write `$base ** $exponent`", "Arithmetic"),
    tip("sum", "xs: unknown", "write `$xs.reduce(0, (sum, x) => sum + x)`", "Sum, minimum and maximum"),
    tip("sorted", "xs: unknown", "write `$xs.sorted()`, or `$xs.sortedBy(x => x.key)`", "Sorting"),
    tip(
        "reversed",
        "xs: unknown",
        "`xs.reverse()` reverses an Array in place; count down with `n - 1..0 by -1`",
        "Reversing",
    ),
    tip("enumerate", "xs: unknown", "loop over the positions: `for i in 0..<$xs.length { ... }`", "for loops"),
    tip(
        "format sprintf fmt.Sprintf String.format",
        "",
        'put the values in the string itself, by interpolation: `"{name} is {age}"`',
        "Interpolation",
    ),
    tip(
        "readLine readln read_line raw_input prompt gets scanf fmt.Scan fmt.Scanln stdin readStdin "
        "sys.stdin process.stdin "
        "io.stdin readAll",
        "",
        '`input()` gives the whole input; for its lines write `input().split("\\n")`',
    ),
    fix(
        "panic fatalError unreachable",
        "message: string",
        "assert(false, $message)",
        "or return `Err($message)` from a function that gives a Result",
        section="Faults",
        gives="nothing",
    ),
    tip(
        "panic error throw raise fail abort fatalError unreachable todo unimplemented Error Exception ValueError "
        "RuntimeError TypeError RuntimeException IllegalArgumentException errors.New fmt.Errorf Test.fail",
        "message: any",
        "there are no exceptions: return `Err($message)` from a function whose type is a Result, or stop with "
        "`assert(false, $message)`",
        "Error handling with Result",
    ),
    tip(
        "exit quit sys.exit os.Exit process.exit System.exit exitProcess",
        "",
        "the exit status is the `Ok(n)` that `export function main(args: Array<string>, stdin: string) -> "
        "Result<int, string> { ... }` returns",
        "getting-started",
    ),
    tip(
        "sys.argv process.argv os.Args env.args",
        "",
        "the arguments are the first parameter of an exported `main`",
        "Cli",
    ),
    fix("string.IsNullOrEmpty", "text: string", '$text == ""', section="string", py='$text == ""'),
    fix("string.IsNullOrWhiteSpace", "text: string", '$text.trim() == ""', section="string", py='$text.strip() == ""'),
    tip(
        "require",
        "path: string",
        "the library is built in; your own modules come by an import line at the top",
        "Imports",
    ),
    fix("require check precondition console.assert", "condition: bool", "assert($condition)", section="Assertions"),
    fix(
        "assertEq assertEqual assertEquals assert.equal assert.strictEqual Test.assertEqual "
        "Test.assertEquals Test.equal",
        "actual: any, expected: any",
        "Test.assertEq($actual, $expected)",
        section="Test",
    ),
    fix("assertTrue Test.assertTrue", "condition: bool", "assert($condition)", section="Assertions"),
    tip(
        "isinstance typeof typeOf Array.isArray Number.isInteger",
        "x: any",
        "test a union with typed patterns: `match $x { case n: int => ...; case _ => ... }`",
        "Union types",
    ),
    tip(
        "random rand randint randrange Math.random random.random random.randint random.choice random.shuffle rand.Intn",
        "",
        "a program has no source of randomness; the manual has a seeded generator",
        "Random numbers",
    ),
    tip(
        "now time Date Date.now Date.today time.time time.Now datetime.now Instant.now performance.now "
        "sleep time.sleep "
        "setTimeout Date.new",
        "",
        "a program has no clock: take the date as input, with `Date.parseIso(text)` or `Date.fromYmd(2024, 1, 31)`",
        "Date",
    ),
    fix(
        "Date.parse Date.fromIso Date.fromisoformat",
        "text: string",
        "Date.parseIso($text)",
        section="Date",
        gives="Result",
    ),
    fix("json.loads json.parse parseJson", "text: string", "JSON.parse($text)", section="JSON", gives="Result"),
    fix(
        "json.dumps json.Marshal JSON.encode JSON.serialize JSON.toString toJson",
        "value: any",
        "JSON.stringify($value)",
        section="JSON",
        gives="Result",
    ),
    fix(
        "Regex RegExp Regex.new re.compile regexp.MustCompile regexp.Compile Pattern.compile",
        "pattern: string",
        "Regex.compile($pattern)",
        section="Regex",
        gives="Result",
    ),
    tip(
        "re.match re.search re.findall re.sub re.split re.fullmatch Regex.match Regex.isMatch Regex.find Regex.findAll",
        "",
        "`Regex.compile(pattern)` gives a Result; the Regex in it has `isMatch`, `find`, `findAll`, "
        "`split`, `replaceAll`",
        "Regex",
    ),
    fix("BigInt BigInt.from BigInt.new BigInt.of", "n: int", "BigInt.fromInt($n)", section="BigInt"),
    fix("Decimal Decimal.from Decimal.new Decimal.of", "n: int", "Decimal.fromInt($n)", section="Decimal"),
    tip(
        "Decimal Decimal.from Decimal.new Decimal.fromFloat",
        "x: any",
        'write `Decimal.parse("1.50")`, which gives an Option',
        "Decimal",
    ),
    tip(
        "readFile fs.readFile fs.readFileSync fs.read_to_string os.ReadFile FS.read File.read",
        "path: any",
        "write `FS.readText($path)`, which gives a Result",
        "FS",
    ),
    tip("writeFile fs.writeFile fs.writeFileSync fs.write os.WriteFile", "", "write `FS.writeText(path, text)`", "FS"),
    fix("Option.Some Optional.of Just", "value: any", "Some($value)", section="Optional values"),
    fix("Result.Ok Result.success Success", "value: any", "Ok($value)", section="Error handling with Result"),
    fix(
        "Result.Err Result.failure Result.error Failure",
        "error: any",
        "Err($error)",
        section="Error handling with Result",
    ),
    fix(
        "Box.new Rc.new Box",
        "value: any",
        "$value",
        note="a recursive type needs no box",
        section="Recursive and generic types",
    ),
)

_LARGEST = "9223372036854775807"

VALUES = table(
    "Math",
    fix("True", "", "true", section="Built-in types", py="True"),
    fix("False", "", "false", section="Built-in types", py="False"),
    fix(
        "nil undefined Nothing Option.None nullptr",
        "",
        "None",
        "it is the absent Option; `null` is for unions with it",
        "Optional values",
    ),
    fix("Null", "", "null", section="Nullable values"),
    fix("pass Unit void", "", "()", "or leave the block empty", "Blocks as values"),
    fix("Math.PI", "", "3.141592653589793", "`Math` has no constants", py="math.pi"),
    guess("PI", "", "3.141592653589793", "`Math` has no constants"),
    fix("Math.E", "", "2.718281828459045", "`Math` has no constants", py="math.e"),
    fix(
        "Infinity Math.inf Float.infinity Double.infinity Number.POSITIVE_INFINITY f64.INFINITY",
        "",
        "1.0 / 0.0",
        f"that is the float; the largest int is `{_LARGEST}`",
        py="math.inf",
    ),
    fix("NaN Math.nan", "", "0.0 / 0.0", "test for it with `Math.isNaN(x)`", js="NaN"),
    fix(
        "Int.MAX Long.MAX_VALUE i64.MAX sys.maxsize math.MaxInt math.MaxInt64",
        "",
        _LARGEST,
        section="Integer overflow",
        rs="i64::MAX",
    ),
    fix(
        "Int.MIN Long.MIN_VALUE i64.MIN math.MinInt math.MinInt64",
        "",
        f"-{_LARGEST} - 1",
        section="Integer overflow",
        rs="i64::MIN",
    ),
    fix(
        "Int.MAX_VALUE Integer.MAX_VALUE i32.MAX INT_MAX",
        "",
        "2147483647",
        f"the largest int is `{_LARGEST}`",
        "Integer overflow",
        rs="i32::MAX",
    ),
    fix(
        "Int.MIN_VALUE Integer.MIN_VALUE i32.MIN INT_MIN", "", "-2147483648", section="Integer overflow", rs="i32::MIN"
    ),
    fix("Number.MAX_SAFE_INTEGER", "", "9007199254740991", section="Integer overflow", js="Number.MAX_SAFE_INTEGER"),
    guess("Number.MAX_VALUE usize.MAX u64.MAX", "", _LARGEST, "it is the largest int", "Integer overflow"),
    tip("__name__", "", "the top level is the program: call `main()` on its last line", "getting-started"),
    tip("args argv", "", "the arguments are the first parameter of an exported `main`", "getting-started"),
    tip("it", "", "a lambda names its parameter: `it => it * 2`", "Lambdas"),
)

LINE_PRINTERS = frozenset(
    """println puts echo writeline console.log console.info console.writeline fmt.println system.out.println
    io.println""".split()  # noqa: SIM905
)
FORMAT_PRINTERS = frozenset(("printf", "fmt.printf", "system.out.printf"))
OTHER_PRINTERS = {
    **dict.fromkeys(("fmt.print", "system.out.print", "io.print", "process.stdout.write"), "it always ends the line"),
    **dict.fromkeys(
        ("eprint", "eprintln", "console.error", "console.warn", "log.println", "system.err.println"),
        "it writes to the output, for there is no stream of errors",
    ),
}
"""How `print` differs from each of these."""

NAMESPACES = frozenset(
    """copy math strings strconv slices maps sort object array arrays list string str number integer int float double
    collections itertools functools heapq statistics unicode character
    i64 i32 f64 cmp set map""".split()  # noqa: SIM905
)
"""Their functions take as first argument what Topaz would have as the receiver."""

ARRAY_LITERALS = frozenset(
    ("listof", "mutablelistof", "arrayof", "arraylistof", "intarrayof", "list.of", "arrays.aslist")
)
SET_LITERALS = frozenset(("setof", "mutablesetof", "hashsetof"))
