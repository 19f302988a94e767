"""`new`, and paths with `::`."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under

_INT_TYPES = "int/Int/i32/i64/u32/u64/usize/isize"
_NEW_ARRAY = "write `[]`, or to fill an array, `[for _ in 0..<n => 0]`"
_CONSTRUCTORS = {"Map": "Map.new", "Set": "Set.of", "Array": "Array.of"}
_NO_PATHS = "there is no `::`"

PATHS = under(
    sections.OPERATORS,
    Habit("new • Map/HashMap ( )", "there is no `new`", "write `Map.new()`", {"0-1": "Map.new"}, at=0),
    Habit("new • Map/HashMap TYPE_OPEN", "there is no `new`", "write `Map.new<K, V>()`", {"0-1": "Map.new"}, at=0),
    Habit(
        "new • Map/HashMap/TreeMap/Dictionary",
        "there is no `new`",
        'write `map { "key": 1 }`, or `let mut m: Map<string, int> = map {}`',
        at=0,
    ),
    Habit("new • Set/HashSet ( )", "there is no `new`", "an empty Set is `set {}`", {"0-3": "set {}"}, at=0),
    Habit(
        "new • Set/HashSet TYPE_OPEN TYPE > ( )", "there is no `new`", "write `Set.of<$3>()`", {"0-1": "Set.of"}, at=0
    ),
    Habit("new • Set/HashSet ( VALUE )", "there is no `new`", "write `Set.of(...$3)`", {"0-2": "Set.of(..."}, at=0),
    Habit("new • Array (…) . fill", "there is no `new`", _NEW_ARRAY, {"0": ""}, at=0),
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
    Habit(
        "new • NAME", "there is no `new`", "build a record with `$1 { ... }`, naming each field", at=0, guess={"0": ""}
    ),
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
    Habit("HashMap • : ·: new ( )", _NO_PATHS, "write `Map.new()`", {"0-2": "Map."}),
    Habit("HashSet • : ·: new ( )", _NO_PATHS, "an empty Set is `set {}`", {"0-5": "set {}"}),
    Habit("BTreeMap • : ·: new ( )", _NO_PATHS, "write `Map.new()`, and sort its keys", guess={"0-2": "Map."}),
    Habit("BTreeSet • : ·: new ( )", _NO_PATHS, "write `set {}`, and sort its elements", guess={"0-5": "set {}"}),
    Habit("i32 • : ·: MAX", _NO_PATHS, "write the number, `2147483647`", {"0-3": "2147483647"}),
    Habit("i64/int/Int • : ·: MAX", _NO_PATHS, f"write the number, `{2**63 - 1}`", {"0-3": f"{2**63 - 1}"}),
    Habit("Box/Rc • : ·: new (", _NO_PATHS, "write the value alone: recursive data needs no `$0`", {"0-3": ""}),
    Habit(
        f"{_INT_TYPES} • : ·: MAX/MIN",
        _NO_PATHS,
        "write the number: an int runs from `-9223372036854775807 - 1` to `9223372036854775807`",
    ),
    Habit("NAME • : ·: NAME", _NO_PATHS, "select with a dot: `$0.$3`", {"1-2": "."}, "after-value"),
    Habit("• : ·: NAME", _NO_PATHS, "select `$2` with a dot", {"0-1": "."}, "after-value"),
    Habit("ANY : • ·: NAME", _NO_PATHS, "select with a dot: `$0.$3`", {"1-2": "."}),
    Habit(
        "• : ·: NAME",
        "there is no `::`",
        "select with a dot; a function is passed by its bare name",
        when="wants-value after-type",
    ),
)


def generic_constructor(scene: Scene) -> Remedy | None:
    """`Map<string, int>.new()`, which the parser reads as comparisons."""
    if scene.token.kind not in (",", "."):
        return None
    first = scene.expression_start(scene.at)
    end = scene.type_end(first) if scene.text(first) in _CONSTRUCTORS else None
    if end is None or not first < scene.at <= end + 1 or scene.written(end + 1, end + 4) != ".new()":
        return None
    call = _CONSTRUCTORS[scene.text(first)]
    edits = (scene.replace(first, first, call), scene.replace(end + 1, end + 2, ""))
    advice = f"write `{call}{scene.shown(first + 1, end, '<...>')}()`"
    return Remedy("type arguments stand directly before a call's `(`", advice, sections.COLLECTIONS, advice, edits)
