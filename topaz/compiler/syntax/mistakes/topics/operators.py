"""Operators, casts and paths."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Edit

_NO_BITS = "Topaz has no bit operators"
_UNWRAP = "give a default with `value ?? 0`, or unwrap with `if let Some(v) = value { ... }`"
_TYPE_TEST = "test a union's member with a typed pattern: `match value { case n: int => ...; case _ => ... }`"
_INT_TYPES = "int/Int/i32/i64/u32/u64/usize/isize"
_TO_INT = (
    'there is one int type; `toInt(text)` parses a string, and `toInt("{x}".split(".")[0]) ?? 0` truncates a float'
)
_NEW_ARRAY = "write `[]`, or to fill an array, `[for _ in 0..<n => 0]`"
_NO_PATHS = "there is no `::`"
_NO_PREFIX_STAR = "there is no prefix `*`"
_LOOSER_THAN_NOT = ("and", "or", "&&", "||", "{", ":", "=>", "if", "else", "for")
VALUE_STARTS = words("NAME INT FLOAT STR_OPEN true false null")


OPERATORS = under(
    sections.OPERATORS,
    Habit("START VALUE + ·+ •", "there is no `++`", "write `$0 += 1`", {"1-2": " += 1"}, at=1),
    Habit("START VALUE - ·- •", "there is no `--`", "write `$0 -= 1`", {"1-2": " -= 1"}, at=1),
    Habit(
        "VALUE + ·+ •", "there is no `++`", "write `$0 += 1` as a statement of its own (after `=>`, in braces)", at=1
    ),
    Habit(
        "VALUE - ·- •", "there is no `--`", "write `$0 -= 1` as a statement of its own (after `=>`, in braces)", at=1
    ),
    Habit("== • ·=", "there is no `===`", "write `==`, which compares by value and never converts", {"0-1": "=="}),
    Habit("!= • ·=", "there is no `!==`", "write `!=`, which compares by value and never converts", {"0-1": "!="}),
    Habit("< • ·>", "there is no `<>`", "write `!=`", {"0-1": "!="}),
    Habit("• = ·<", "there is no `=<`", "write `<=`", {"0-1": "<="}),
    Habit("START VALUE ** • ·= VALUE END", "there is no `**=`", "write `$0 = $0 ** $3`", {"1-2": "= $0 **"}),
    Habit("START VALUE &&/|| • ·=", "there is no `$1=`", "write `$0 = $0 $1 ...`; for a missing value, `??=`"),
    Habit("VALUE ** • ·=", "there is no `**=`", "write `$0 = $0 ** n`"),
    Habit("< • ·<", _NO_BITS, "to shift left, multiply: `a * 2 ** n`; to append to an array, `xs.push(x)`"),
    Habit("< • <=", _NO_BITS, "to shift left, multiply: `a *= 2 ** n`"),
    Habit("GT_JOINED > • =/>", _NO_BITS, "to shift right, divide: `a / 2 ** n`"),
    Habit(
        "• |",
        "a single `|` is not an operator",
        f"for bools write `||`, for sets `a.union(b)`, and to pipe, `|>`. {_NO_BITS}",
        when="after-value",
    ),
    Habit("• and/AND", "there is no `$0`", "write `&&`", {"0": "&&"}, "after-value"),
    Habit("• or/OR", "there is no `$0`", "write `||`; for a default value, `??`", {"0": "||"}, "after-value"),
    Habit("START and • ANY", "there is no `and`", "write `&&`", {"0": "&&"}, at=0),
    Habit("START or • ANY", "there is no `or`", "write `||`", {"0": "||"}, at=0),
    Habit("• mod/rem", "there is no `$0`", "write `%`", {"0": "%"}, "after-value"),
    Habit("• div", "there is no `div`", "write `/`, which truncates on ints", {"0": "/"}, "after-value"),
    Habit("• xor/shl/shr/ushr", _NO_BITS, "use arithmetic, or `!=` on bools", when="after-value"),
    Habit(
        "• is not None/null/true/false",
        "there is no `is`",
        "write `!= $2`; to use the value, `if let Some(v) = ...`",
        {"0-1": "!="},
        "after-value",
    ),
    Habit(
        "• is None/null/true/false",
        "there is no `is`",
        "write `== $1`, or `match` with `case None`",
        {"0": "=="},
        "after-value",
    ),
    Habit("• is/instanceof", "there is no `$0`", f"compare with `==`, or {_TYPE_TEST}", when="after-value"),
    Habit("typeof • NAME", "there is no `typeof`", _TYPE_TEST, at=0),
    Habit(
        "VALUE • as float/f64/f32/Double/Float/double",
        "there are no casts",
        "convert an int with `toFloat($0)`",
        {"0-2": "toFloat($0)"},
        "after-value",
    ),
    Habit("• as const", "there is no `as const`", "leave it out", {"0-1": ""}, "after-value"),
    Habit(f"• as {_INT_TYPES}", "there are no casts", _TO_INT, when="after-value", section=sections.FLOAT_TO_INT),
    Habit(
        "• as/satisfies",
        "there are no casts",
        'convert with `toFloat(n)`, `toInt(text)` or `"{x}"`; nothing turns a float into an int directly; '
        "narrow a union with `match v { case n: int => ... }`",
        when="after-value",
    ),
    Habit("( float/double ) • VALUE", "there are no casts", "write `toFloat($3)`", {"0-3": "toFloat($3)"}),
    Habit("( int/long ) • NAME/INT/FLOAT", "there are no casts", _TO_INT, section=sections.FLOAT_TO_INT),
    Habit("new • Map/HashMap ( )", "there is no `new`", "write `Map.new()`", {"0-1": "Map.new"}, at=0),
    Habit("new • Map/HashMap TYPE_OPEN", "there is no `new`", "write `Map.new<K, V>()`", {"0-1": "Map.new"}, at=0),
    Habit(
        "new • Map/HashMap/TreeMap/Dictionary",
        "there is no `new`",
        'write `map { "key": 1 }`, or `let mut m: Map<string, int> = map {}`',
        at=0,
    ),
    Habit(
        "new • Set/HashSet",
        "there is no `new`",
        "write `let mut seen: Set<int> = set {}`, or `set { for x in xs => x }`",
        at=0,
    ),
    Habit("new • Array/ArrayList/List/LinkedList/ArrayDeque/Stack/Queue", "there is no `new`", _NEW_ARRAY, at=0),
    Habit("new • StringBuilder", "there is no `new`", 'append to a string: `let mut text = ""`, `text += "a"`', at=0),
    Habit("new • Error/Exception", "there is no `new`", 'an error is a value: `Err("...")`', at=0),
    Habit("new • RegExp", "there is no `new`", 'write `Regex.compile("[0-9]+")`, which gives a `Result`', at=0),
    Habit("new • Date", "there is no `new`", "write `Date.parseIso(text)`; a program has no clock", at=0),
    Habit("new • int/float/double/bool/boolean/string/String [", "there is no `new`", _NEW_ARRAY, at=0),
    Habit("new • NAME", "there is no `new`", "build a record with `$1 { x: 1, y: 2 }`, naming each field", at=0),
    Habit("? • ·:", "there is no `?:`", "write `??`", {"0-1": "??"}, at=0),
    Habit("START • ?/:", "Topaz has no `? :` operator", "write `if c { a } else { b }`"),
    Habit(
        ". collect • : ·: ·< Vec < ANY > >",
        "`collect` needs no type",
        "`map` and `filter` already give an Array",
        {"2-9": ""},
    ),
    Habit(
        ". collect • : ·: ·< TYPE > ( )",
        "there is no `collect`",
        "`map` and `filter` already give an Array; for a Set, write `Set.of(...xs)`",
    ),
    Habit(
        "std • : ·: cmp : ·: max/min", _NO_PATHS, "for ints, `a.atLeast(b)` is the larger and `a.atMost(b)` the less"
    ),
    Habit("• : ·: ·< TYPE > (", "type arguments need no `::`", "write `f<int>(x)`", {"0-1": ""}),
    Habit(
        "• : ·: ·<", "type arguments need no `::`", "they stand directly before a call's `(`: `Map.new<string, int>()`"
    ),
    Habit("String • : ·: from ( VALUE )", _NO_PATHS, "there is one string type: write `$5`", {"0-6": "$5"}),
    Habit("String • : ·: new ( )", _NO_PATHS, 'an empty string is `""`', {"0-5": '""'}),
    Habit("Vec/VecDeque • : ·: new/with_capacity (…)", _NO_PATHS, "an empty Array is `[]`", {"0-4": "[]"}),
    Habit("HashMap/BTreeMap • : ·: new ( )", _NO_PATHS, "write `Map.new()`", {"0-2": "Map."}),
    Habit("HashSet/BTreeSet • : ·: new ( )", _NO_PATHS, "an empty Set is `set {}`", {"0-5": "set {}"}),
    Habit("Box/Rc • : ·: new (", _NO_PATHS, "write the value alone: recursive data needs no `$0`", {"0-3": ""}),
    Habit(
        f"{_INT_TYPES} • : ·: MAX/MIN",
        _NO_PATHS,
        "write the number: an int runs from `-9223372036854775807 - 1` to `9223372036854775807`",
    ),
    Habit("• : ·: NAME", _NO_PATHS, "select with a dot: `Color.Red`, `Map.new()`", {"0-1": "."}, "after-value"),
    Habit(": • ·: NAME", "there is no `::`", "select with a dot: `Color.Red`, `Map.new()`", {"0-1": "."}),
    Habit(
        "• : ·: NAME",
        "there is no `::`",
        "select with a dot; a function is passed by its bare name",
        when="wants-value after-type",
    ),
    Habit("• ·!", "there is no `!` after a value", _UNWRAP, when="after-value", section=sections.FAILURE),
    Habit("START • * NAME", _NO_PREFIX_STAR, "there are no pointers: write `$1` alone", {"0": ""}, "wants-value"),
    Habit(
        "• * NAME/[",
        _NO_PREFIX_STAR,
        "there are no pointers, so drop the `*`; to spread an array, write `...xs`",
        when="wants-value",
    ),
    Habit("• ** NAME", "there is no prefix `**`", "pass named arguments one by one: `f(size: 2)`", when="wants-value"),
    Habit(
        "• /",
        "there are no regular expression literals",
        'write `Regex.compile("[0-9]+")`, which gives a `Result`',
        when="wants-value",
    ),
    Habit(
        "STR_CLOSE • STR_OPEN", "strings side by side are not joined", "join them with `+`, or put a `,` between them"
    ),
    Habit(
        "Map/HashMap/dict • { STR_OPEN/INT", "a map literal starts with `map`", 'write `map { "key": 1 }`', {"0": "map"}
    ),
    Habit(
        "Set/HashSet • { ANY", "a set literal starts with `set`", "write `set { 1, 2 }`", {"0": "set"}, "after-value"
    ),
    Habit(
        "STR_CLOSE/INT • =>/=/->",
        "a colon stands between a key and its value",
        'write `map { "key": 1 }`',
        {"1": ":"},
        "map",
    ),
    Habit(". • INT", "Topaz has no tuples", "use a record with named fields, or index an array: `xs[$1]`"),
    Habit("?. • [/(", "`?.` takes a field or method name", "for an element that may be missing, write `xs.get(i)`"),
    Habit("|> • ?.", "there is no `|> ?.`", "write `value?.field`"),
    Habit("|> . NAME • ./(/[/?./?", "nothing can follow `|> .$2` directly", "use a lambda: `|> x => x.$2...`"),
    Habit("VALUE • ·-> NAME", "there is no `->` on a value", "select with a dot: `$0.$2`", {"1": "."}, "after-value"),
    Habit("• . NAME", "a variant needs its enum's name before the dot", "write `Color.$1`", when="wants-value"),
)


def word_not(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.text(at) in ("not", "!") and scene.kind(at + 1) == "in":
        first = scene.operand_start(at - 1)
        last = scene.expression_end(at + 2, *_LOOSER_THAN_NOT)
        is_certain = first is not None and scene.kind(first - 1) not in ("+", "-", "*", "/", "%") and last > at + 1
        edits = (scene.before(first or 0, "!("), Edit(scene[at].lo, scene[at + 1].lo, ""), scene.after(last, ")"))
        shown = (
            f"{scene.shown(first or 0, at - 1, 'x')} in {scene.shown(at + 2, last, 'xs')}" if is_certain else "x in xs"
        )
        return Remedy(
            f"there is no `{scene.written(at, at + 1)}`",
            f"write `!({shown})`",
            sections.OPERATORS,
            "use `!`",
            edits if is_certain else (),
        )
    if scene.text(at - 1) != "not" or scene.token.kind not in VALUE_STARTS:
        return None
    last = scene.expression_end(at, *_LOOSER_THAN_NOT)
    word = scene[at - 1].lo, scene.token.lo
    is_simple = scene.operand_end(at) == last
    negation = (Edit(*word, "!"),) if is_simple else (Edit(*word, "!("), scene.after(last, ")"))
    operand = scene.shown(at, last, "x") if is_simple else f"({scene.shown(at, last)})"
    advice = f"write `!{operand}`; only a bool can be negated"
    return Remedy("there is no `not`", advice, sections.OPERATORS, "use `!`", negation, scene.span(at - 1, at - 1))
