"""Free functions, functions of namespaces, and constants that other languages have."""

from topaz.compiler.advice.tables.rows import fix, statement, table, tip
from topaz.compiler.advice.tables.scalars import FLOAT_TO_INT

_CONVERTING = "Converting between types"
_LITERALS = "Map and set literals"
_TO_INT = "int parseInt Number.parseInt Integer.parseInt Integer.valueOf Int.parse atoi strconv.Atoi parse_int stoi"
_TO_FLOAT = "float double parseFloat Number.parseFloat Double.parseDouble strconv.ParseFloat float64 atof"
_TO_ARRAY = "list Array.from Array vec tuple Vec.from toArray"
_TO_SET = "set Set Set.from Set.new HashSet HashSet.from Set.fromArray frozenset"
_NEW_ARRAY = (
    "list Array Array.new Array.empty Vec.new List List.new ArrayList vec listOf mutableListOf emptyList arrayOf"
)
_NEW_MAP = (
    "dict Map Map.empty Map.of HashMap HashMap.new BTreeMap.new Dict Dict.new mapOf mutableMapOf hashMapOf emptyMap"
)
_NEW_SET = "set Set Set.new Set.empty HashSet HashSet.new BTreeSet.new setOf mutableSetOf hashSetOf emptySet"
_QUEUE = "an Array is the queue: `push` adds at the back and `removeAt(0)` takes from the front"

FUNCTIONS = table(
    "Free functions",
    fix(
        "range xrange",
        "end: int",
        "write the range `0..<$end`; `..<` leaves out its end and `..` includes it",
        "Ranges",
    ),
    fix("range xrange", "start: int, end: int", "write `$start..<$end`; `..<` leaves out its end", "Ranges"),
    fix("range xrange", "start: int, end: int, step: int", "write `$start..<$end by $step`", "Ranges"),
    fix("range xrange", "end: unknown", "write the range `0..<$end`; `..<` leaves out its end", "Ranges"),
    fix("range xrange", "start: any, end: any", "write `$start..<$end`; `..<` leaves out its end", "Ranges"),
    fix("range xrange", "start: any, end: any, step: any", "write `$start..<$end by $step`", "Ranges"),
    tip("stride", "", "write a range with a step: `0..<10 by 2`", "Ranges"),
    fix(_TO_INT, "text: string", "write `toInt($text)`, which gives an Option; add `?? 0` for a default", _CONVERTING),
    fix(_TO_INT, "text: string, radix: =10", "write `toInt($text)`, which gives an Option", _CONVERTING),
    fix(_TO_INT, "text: string, radix: int", "write `toIntRadix($text, $radix)`, which gives an Option", _CONVERTING),
    tip(_TO_INT, "x: float", FLOAT_TO_INT.replace("$r", "$x"), "float to int"),
    tip("Number", "text: string", "`toInt($text)` gives an Option, and `Math.parseFloat($text)` a Result", _CONVERTING),
    fix("float", 'x: ="inf"', "infinity is `1.0 / 0.0`", "Math"),
    fix(_TO_FLOAT, "text: string", "write `Math.parseFloat($text)`, which gives a Result", _CONVERTING),
    fix(_TO_FLOAT, "n: int", "write `toFloat($n)`", _CONVERTING),
    fix(
        "str String toString String.valueOf String.from Integer.toString strconv.Itoa itoa repr fmt.Sprint",
        "value: any",
        'interpolate it: `"{$value}"`',
        "Interpolation",
    ),
    fix("String String.new str StringBuilder", "", 'an empty string is `""`, and `+=` adds to it', "string"),
    tip(
        "bool Boolean", "x: any", 'there is no truthiness: compare, as in `n != 0` or `s != ""`', "Comparison and logic"
    ),
    tip("chr String.fromCharCode String.fromCodePoint char", "n: int", 'write `fromCodePoint($n) ?? ""`'),
    fix(_NEW_ARRAY, "", "write `[]`, with the type on the binding: `let mut xs: Array<int> = []`", "Array"),
    tip(_TO_ARRAY, "items: unknown", "`[for x in $items => x]` makes an Array of an Array, a Set or a range", "Array"),
    fix(_TO_ARRAY, "text: string", "write `$text.scalars()`", "string"),
    fix(_TO_ARRAY, "items: Set", "write `$items.toArray()`", "Set"),
    fix(_TO_ARRAY, "items: Array", "copy it with a spread: `[...$items]`", "Array"),
    fix(_TO_ARRAY, "numbers: range", "write `[for i in $numbers => i]`", "Comprehensions"),
    fix("list", "table: Map", "write `$table.keys`", "Map"),
    tip(
        "Array Array.new Array.from Array.fill Array.filled Array.repeat Array.range Vec.with_capacity IntArray make",
        "n: int",
        "build it with a comprehension: `[for _ in 0..<$n => 0]`",
        "Comprehensions",
    ),
    fix(
        _NEW_MAP,
        "",
        "write `Map.new()` or `map {}`, with the type on the binding: `let mut m: Map<string, int> = map {}`",
        _LITERALS,
    ),
    tip("Map.from Map.fromEntries Object.fromEntries", "", 'write `Map.ofEntries([{ key: "a", value: 1 }])`', "Map"),
    fix(
        _NEW_SET,
        "",
        "write `Set.of()` or `set {}`, with the type on the binding: `let mut s: Set<int> = set {}`",
        _LITERALS,
    ),
    fix(_TO_SET, "items: Array", "write `Set.of(...$items)`", "Set"),
    fix(_TO_SET, "text: string", "write `Set.of(...$text.scalars())`", "Set"),
    tip(
        "defaultdict Counter collections.defaultdict collections.Counter",
        "",
        "use a Map: `counts.update(key, 1, n => n + 1)` counts, and `counts.getOr(key, 0)` reads with a default",
        "Counting and grouping",
    ),
    tip("deque collections.deque VecDeque.new ArrayDeque Queue Stack LinkedList", "", _QUEUE, "Stack and queue"),
    tip("BinaryHeap.new PriorityQueue heapq", "", "there is no heap; the manual has a short one", "priority queue"),
    tip("Pair Triple tuple", "", "there are no tuples: use a record, as in `{ first: 1, second: 2 }`", "tuples"),
    statement("append", "items: Array, x: any", "write `$items.push($x)`", "Array"),
    fix(
        "append",
        "items: Array, x: any",
        "write `[...$items, $x]`, or change it in place with `$items.push($x)`",
        "Array",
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
    fix("pow Math.pow", "base: any, exponent: any", "write `$base ** $exponent`", "Arithmetic"),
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
    fix("string.IsNullOrEmpty", "text: string", 'write `$text == ""`', "string"),
    fix("string.IsNullOrWhiteSpace", "text: string", 'write `$text.trim() == ""`', "string"),
    tip(
        "require",
        "path: string",
        "the library is built in; your own modules come by an import line at the top",
        "Imports",
    ),
    fix("require check precondition console.assert", "condition: bool", "write `assert($condition)`", "Assertions"),
    fix(
        "assertEq assertEqual assertEquals assert.equal assert.strictEqual Test.assertEqual "
        "Test.assertEquals Test.equal",
        "actual: any, expected: any",
        "write `Test.assertEq($actual, $expected)`",
        "Test",
    ),
    fix("assertTrue Test.assertTrue", "condition: bool", "write `assert($condition)`", "Assertions"),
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
        "write `Date.parseIso($text)`, which gives a Result",
        "Date",
    ),
    fix("json.loads json.parse parseJson", "text: string", "write `JSON.parse($text)`, which gives a Result", "JSON"),
    fix(
        "json.dumps json.Marshal JSON.encode JSON.serialize JSON.toString toJson",
        "value: any",
        "write `JSON.stringify($value)`, which gives a Result",
        "JSON",
    ),
    fix(
        "Regex RegExp Regex.new re.compile regexp.MustCompile regexp.Compile Pattern.compile",
        "pattern: string",
        "write `Regex.compile($pattern)`, which gives a Result",
        "Regex",
    ),
    tip(
        "re.match re.search re.findall re.sub re.split re.fullmatch Regex.match Regex.isMatch Regex.find Regex.findAll",
        "",
        "`Regex.compile(pattern)` gives a Result; the Regex in it has `isMatch`, `find`, `findAll`, "
        "`split`, `replaceAll`",
        "Regex",
    ),
    fix("BigInt BigInt.from BigInt.new BigInt.of", "n: int", "write `BigInt.fromInt($n)`", "BigInt"),
    fix("Decimal Decimal.from Decimal.new Decimal.of", "n: int", "write `Decimal.fromInt($n)`", "Decimal"),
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
    fix("Option.Some Optional.of Just", "value: any", "write `Some($value)`", "Optional values"),
    fix("Result.Ok Result.success Success", "value: any", "write `Ok($value)`", "Error handling with Result"),
    fix(
        "Result.Err Result.failure Result.error Failure",
        "error: any",
        "write `Err($error)`",
        "Error handling with Result",
    ),
    fix(
        "Box.new Rc.new Box",
        "value: any",
        "write just `$value`: a recursive type needs no box",
        "Recursive and generic types",
    ),
)

VALUES = table(
    "Math",
    fix("True", "", "write `true`", "Built-in types"),
    fix("False", "", "write `false`", "Built-in types"),
    fix(
        "nil undefined Nothing Option.None nullptr",
        "",
        "write `None`, the absent Option; `null` is for unions with it",
        "Optional values",
    ),
    fix("Null", "", "write `null`", "Nullable values"),
    fix("pass Unit void", "", "write `()`, or leave the block empty", "Blocks as values"),
    fix("Math.PI PI", "", "`3.141592653589793` has to be written out: `Math` has no constants"),
    fix("Math.E", "", "`2.718281828459045` has to be written out: `Math` has no constants"),
    fix(
        "Infinity Math.inf Float.infinity Double.infinity Number.POSITIVE_INFINITY f64.INFINITY",
        "",
        "infinity is the float `1.0 / 0.0`; the largest int is `9223372036854775807`",
    ),
    fix("NaN Math.nan", "", "write `0.0 / 0.0`, and test for it with `Math.isNaN(x)`"),
    fix(
        "Int.MAX Int.MAX_VALUE Integer.MAX_VALUE Long.MAX_VALUE i64.MAX sys.maxsize math.MaxInt math.MaxInt64 INT_MAX",
        "",
        "the largest int is `9223372036854775807`",
        "Integer overflow",
    ),
    tip(
        "Number.MAX_SAFE_INTEGER Number.MAX_VALUE i32.MAX usize.MAX",
        "",
        "the largest int is `9223372036854775807`",
        "Integer overflow",
    ),
    fix(
        "Int.MIN Int.MIN_VALUE Integer.MIN_VALUE Long.MIN_VALUE i64.MIN math.MinInt math.MinInt64 INT_MIN",
        "",
        "the least int is `-9223372036854775807 - 1`",
        "Integer overflow",
    ),
    tip("__name__", "", "the top level is the program: call `main()` on its last line", "getting-started"),
    tip("args argv", "", "the arguments are the first parameter of an exported `main`", "getting-started"),
    tip("it", "", "a lambda names its parameter: `it => it * 2`", "Lambdas"),
)

PRINTERS = frozenset(
    """println printf puts echo writeline console.log console.info console.error console.warn console.writeline
    fmt.println fmt.print fmt.printf system.out.println system.out.print system.out.printf io.println io.print
    eprintln log.println""".split()  # noqa: SIM905
)

NAMESPACES = frozenset(
    """math strings strconv slices maps sort object array arrays list string str number integer int float double
    collections itertools functools heapq statistics unicode character
    i64 i32 f64 cmp set map""".split()  # noqa: SIM905
)
"""Their functions take as first argument what Topaz would have as the receiver."""

ARRAY_LITERALS = frozenset(
    ("listof", "mutablelistof", "arrayof", "arraylistof", "intarrayof", "list.of", "arrays.aslist")
)
SET_LITERALS = frozenset(("setof", "mutablesetof", "hashsetof"))
