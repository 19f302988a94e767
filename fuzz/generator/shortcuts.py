"""The forms that the code generator has a quicker way for, among statements that may spoil it."""

from fuzz.generator.statements import assignable
from fuzz.generator.types import BOOL, INT, STRING, Type, array
from fuzz.generator.writer import Loop, Writer, gives, states


def _appended(w: Writer, head: str) -> str:
    first, second = w.operand(STRING), w.operand(STRING)
    joined = w.pick((f"{head} + {first}", f"{head} + {first} + {second}", f'"{{{head}}}-{{{w.exact(w.any_type())}}}"'))
    return w.pick((joined, joined, f"if {w.operand(BOOL)} {{ {joined} }} else {w.block(STRING)}"))


@states("appends", 6)
def _append(w: Writer) -> str:
    for _ in range(4):
        target, type_ = assignable(w) or ("", INT)
        if type_ == STRING:
            return w.pick((f"{target} = {_appended(w, target)}", f"{target} += {w.exact(STRING)}"))
        texts = (
            [name for name, part in type_.fields if part == STRING] if type_.kind in ("record", "structural") else []
        )
        if texts:
            name = w.pick(texts)
            other, its_type = w.pick(type_.fields)
            changes = {other: w.hinted(its_type), name: _appended(w, f"{target}.{name}")}
            fields = ", ".join(
                f"{field}: {value}" for field, value in w.random.sample([*changes.items()], len(changes))
            )
            update = f"{type_} {{ ...{target}, {fields} }}" if type_.declared else f"{target} {{ {fields} }}"
            return f"{target} = {update}"
    value = w.exact(STRING)
    return f"let mut {w.declare(STRING, True)} = {value}"


@states("appends", 2)
def _append_to_entry(w: Writer) -> str:
    with w.scope():
        key = w.operand(INT)
        entries = w.declare(Type("Map", (INT, STRING)), True)
        insert = f"{entries}.insert({w.operand(INT)}, {_appended(w, f'{entries}.getOr(1, {w.exact(STRING)})')})"
        with w.body(None):
            text = w.declare(STRING)
            update = f'{entries}.update(1, "", {text} => {_appended(w, text)})'
    return f'{{ let mut {entries} = map {{ {key} % 2: "a" }}; {insert}; {update}; print("{{{entries}}}") }}'


@gives("string", "appends", 3)
def _append_in_reduce(w: Writer, wanted: Type) -> str:
    initial = w.ascribed(STRING, w.exact(STRING))
    with w.body(None):
        text, number = w.declare(STRING), w.declare(INT)
        return f"[1, 2].reduce({initial}, ({text}, {number}) => {_appended(w, text)})"


@gives("int", "protocols", 8)
def _through_a_protocol(w: Writer, wanted: Type) -> str:
    w.helper("Rank", "record Rank derives Eq, Order, Show { level: int, name: string }")
    w.helper("Size", "enum Size derives Eq, Order, Show { Small, Large(int) }")
    w.helper("rank", "function rank<T: Order>(a: T, b: T) -> int { Order.compare(a, b) }")
    w.helper("same", "function same<T: Eq>(a: T, b: T) -> int { if Eq.equals(a, b) { 1 } else { 0 } }")
    hide = w.helper("hide", "let hide = x => x")

    def value(kind: int) -> str:
        if w.chance(0.08):
            return f"{hide}({value(1 - kind) if w.chance(0.5) else w.exact(INT)})"
        if kind:
            return f"Rank {{ level: {w.operand(INT)} % 2, name: {w.exact(STRING)} }}"
        return w.pick(("Size.Small", f"Size.Large({w.operand(INT)} % 2)"))

    kind = w.pick((0, 1))
    pair = f"{value(kind)}, {value(kind)}"
    if "modules" in w.features or w.chance(0.5):
        compared = f"if Order.compare({pair}) {w.pick(('<', '<=', '==', '>'))} 0 {{ 1 }} else {{ 2 }}"
        return w.pick((compared, f"rank({pair})", f"same({pair})", f"Order.compare({pair})"))
    w.helper("Mix", "protocol Mix { function mix(a: Self, b: Self, n: int) -> int }")
    w.helper("mixRank", "impl Mix<Rank> { function mix(a: Rank, b: Rank, n: int) -> int { a.level + b.level * n } }")
    w.helper("mixSize", "impl Mix<Size> { function mix(a: Size, b: Size, n: int) -> int { 7 / n } }")
    w.helper("mixed", "function mixed<T: Mix>(a: T, b: T, n: int) -> int { Mix.mix(a, b, n) }")
    return f"{w.pick(('mixed', 'mixed', 'Mix.mix'))}({pair}, {w.exact(INT)})"


@states("crowds", 2)
def _crowd_of_closures(w: Writer) -> str:
    """Enough to make every closure of the program take copies of what it captures."""
    count = w.fresh()
    closures = ", ".join([f"() => {{ {count} += 1 }}"] * 101)
    return f'{{ let mut {count} = 0; for f in [{closures}] {{ f() }}; print("{{{count}}}") }}'


def _mostly_small(w: Writer) -> str:
    # The sum keeps a union that is expected here from becoming the operand's own type.
    return f"({w.operand(INT)} + 0)" if w.chance(0.1) else w.pick("0012")


def _some_of(w: Writer, forms: tuple[str, ...], name: str) -> str:
    """A few statements, in which `@` is the name and each `#` is an int, mostly a small one."""
    chosen = "; ".join(w.pick(forms) for _ in range(w.random.randint(2, 6))).replace("@", name)
    first, *pieces = chosen.split("#")
    return first + "".join(_mostly_small(w) + piece for piece in pieces)


_READS = (
    'print("{@.length} {@.get(#)}")',
    'if @.length > 2 { print("{@[#]} {@[@.length - 1]}") }',
    'print("{@.slice(#, 2)}")',
    'for x in @ { print("{x}") }',
    'print("{firstOf(@)}")',
    'match @ { case [a, .., b] => print("{a} {b}"); case _ => {} }',
)
_ESCAPES = (
    'print("{@} {[@]}")',
    'print("{hide(@).length}")',
    'match @ { case [_, ..a] => print("{a}"); case _ => {} }',
)
_QUEUE_USES = (
    *('print("{@.removeAt(0)}")', "@.insert(0, #)", "@.push(#)") * 4,
    'print("{@} {@.map(x => x)} {[...@]} {@.pop()} {@.sorted()}")',
    "for x in @ { @.removeAt(0); }",
    "@.reverse()",
    "@ = [#, #]",
    "if @.length > 0 { @[0] += 1 }",
    "@.sort()",
    "@ = [...@, #]",
    '{ let was = @; @ = [...@, @.length, ...[#]]; print("{was}") }',
    "@ = [...@, @.pop() ?? #]",
    "@ = @.slice(1, @.length)",
    'for x in @ { @ = @.slice(1, @.length); @ = [...@, x]; if x == # { break } }; print("{@}")',
    "takeFirst(@)",
    'print("{@.indexOf(@.removeAt(0) ?? #)}")',
    'print("{@.slice(0, @.removeAt(0) ?? #)}")',
    'print(@.join("{@.removeAt(0)}"))',
)


def _again(w: Writer, statements: str) -> str:
    """In a loop, or in a closure, where its variables are no locals."""
    return w.pick((f"for _ in 0..1 {{ {statements}; }}", f"for f in [() => {{ {statements}; }}] {{ f(); f() }}"))


def _stand_in_helpers(w: Writer) -> None:
    w.helper("hide", "let hide = x => x")
    w.helper("firstOf", "function firstOf<T>(xs: Array<T>) -> Option<T> { xs.get(0) }")
    w.helper("takeFirst", "function takeFirst(xs: Array<int>) { let mut own = xs; own.removeAt(0); }")


@states("stand-ins", 3)
def _queue(w: Writer) -> str:
    _stand_in_helpers(w)
    name, start = w.fresh(), w.pick(("[1, 2, 3]", "[for n in 0..3 => n]", w.operand(array(INT))))
    uses = _QUEUE_USES + _READS[:1] + _READS[3:] + (_READS + _ESCAPES if w.chance(0.2) else ())
    if w.chance(0.5):
        return f"{{ let mut {name} = {start}; {_again(w, _some_of(w, uses, name))}; }}"
    whole = w.pick(("0", "0", "0", name, f"{name} == {name}", f"JSON.stringify({name})", f"set {{ {name} }}"))
    changes = _again(w, _some_of(w, uses, f"{name}.line"))
    return f'{{ let mut {name} = {{ line: {start} }}; {changes}; print("{{{whole}}}") }}'


_INTS_IN = (
    "function intsIn(text: string) -> Array<int> "
    "{ match JSON.parseAs<Array<int>>(text) { case Ok(found) => found; case _ => [] } }"
)
_WHOLE_QUEUE_USES = (
    "{ let take = @.removeAt; take(0); hide(@).removeAt(0); }",
    'print("{@ == [2, 3]} {[[2, 3], @].indexOf(@)} {set { @ }} {JSON.stringify(@)} {# in @} {@.indexOf(#)}")',
    'print("{Bytes.fromArray(@)} {hide(@)[0]} {[...hide(@)]} {# in hide(@)} {map(hide(@), x => x)}")',
    'match hide(@) { case [a, ..b] => print("{a} {b}"); case t: Array<int> => print("{t}") }',
    'for x in @ { print("{x in @} {@.slice(1, 3)}"); if x == # { break } }',
    "@.retain(x => x != #); @.sortBy(x => -x)",
    'if @.length > 1 { @.insert(1, #); print("{@.removeAt(#)}") }',
    "@.clear()",
)


@states("stand-ins", 4)
def _queue_that_escapes(w: Writer) -> str:
    _stand_in_helpers(w)
    name = w.fresh()
    forms = _QUEUE_USES + _READS + _ESCAPES + _WHOLE_QUEUE_USES * 2
    uses = _some_of(w, forms, f"{name}[0]")
    rounds = f"for _ in 0..2 {{ {name}[0].removeAt(0); {uses}; }}"
    start = w.pick(
        ("[1, 2, 3, 4, 5, 6]", "(for n in 1..6 { n })", f'{w.helper("intsIn", _INTS_IN)}("[1, 2, 3, 4, 5]")')
    )
    return f'{{ let mut {name} = [{start}]; {rounds}; print("{{{name}}}") }}'


@states("stand-ins", 3)
def _view(w: Writer) -> str:
    _stand_in_helpers(w)
    name, json = w.fresh(), w.pick(("[1, [2], null]", "[]", "7"))
    text = w.operand(STRING)
    made = w.pick((f"{text}.scalars()", f"Bytes.encodeUtf8({text}).toArray()", "(json.asArray() ?? [])"))
    uses = _READS + (_ESCAPES if w.chance(0.2) else ()) + ('print("{@[#]}")',)
    body = f"let {name} = {made}; {_some_of(w, uses, name if w.chance(0.7) else made)};"
    return f'for _ in 0..1 {{ if let Ok(json) = JSON.parse("{json}") {{ {body} }}; }}'


_KEYED_USES = (
    *("@.insert(#, #)", "@.insert(@.length + 5, 1)", "@.remove(#)") * 2,
    "if @.length > 0 { @.remove(@.keys[0]); }",
    'print("{@.keys.get(#)} {@.values.get(#)} {@.entries.get(#)} {@.entries.length} {# in @.keys}")',
    'print("{@.keys.get(0)} {@.keys.get(1)}")',
    "for k in @.keys { if k == # { @.remove(k); break } }",
    "for e in @.entries { @.remove(e.key + 1); if e.value == # { break } }",
    "@.clear()",
    '{ let mut copy = Map.ofEntries(@.entries); copy.insert(9, 9); print("{copy} {@}") }',
)


@states("stand-ins", 3)
def _listings(w: Writer) -> str:
    name = w.fresh()
    uses = "; ".join(_some_of(w, _KEYED_USES, name) for _ in range(3))
    return f"{{ let mut {name} = map {{ for n in 0..4 => n: n % 2 }}; {uses}; }}"


@states("stand-ins", 3)
def _for_that_leaves_early(w: Writer) -> str | None:
    paths = [path for path in w.paths(mutable_only=True) if path.type.kind in ("Array", "Set")]
    if not paths:
        return None
    name, type_, _ = w.pick(paths)
    alias, change = w.fresh(), w.pick(("@.clear()", "{ let f = @.clear; f() }", "(() => @.clear())()", "0"))
    with w.scope(Loop(True)):
        x = w.declare(type_.parts[0])
        with w.scope():
            leaving = f"if {w.operand(BOOL)} {{ {w.statements(1)}break }}"
        body = f'print("{{{x}}}"); {w.statements(1)}{change.replace("@", alias)}; {leaving};'
    return f"{{ let mut {alias} = {name}; for {x} in {name} {{ {body} }}; }}"


_RETESTED_USES = (
    *('print(match hide(@) { case t: Array<Array<int>> => "ints"; case _ => "mixed" })', 'print("{ints(hide(@[0]))}")')
    * 2,
    *("@[0].push(#)", '@[0].push("a")', "@[0][0] = #", '@[0][0] = "b"', "@[0] = [#]", '@.insert(0, ["c"])'),
    *("@[0].pop(); @[0].push(#)", "@.reverse()", '{ let add = @[0].push; add("d") }', 'putLast(@[0], "e")'),
)


@states("retests", 5)
def _retests(w: Writer) -> str:
    """A collection is tested, changed through another type, and tested again."""
    w.helper("hide", "let hide = x => x")
    w.helper("ints", 'let ints = x => match x { case t: Array<int> => "yes"; case _ => "no" }')
    w.helper("putLast", "function putLast<T>(xs: Array<T>, x: T) { let mut own = xs; own.push(x) }")
    name = w.fresh()
    uses = "; ".join(_some_of(w, _RETESTED_USES, name) for _ in range(2))
    return f"{{ let mut {name}: Array<Array<int | string>> = [[1], [2, 3]]; {uses}; }}"


_RETESTED_MAP_USES = (
    *('print(match hide(@) { case t: Map<int, int> => "ints"; case _ => "mixed" })',) * 3,
    *("@.insert(#, #)", '@.insert(#, "a")', "@.update(#, #, old => #)", '@.update(#, 0, old => "b")', "@.remove(#)"),
)


@states("retests", 2)
def _retests_of_a_map(w: Writer) -> str:
    w.helper("hide", "let hide = x => x")
    name = w.fresh()
    uses = "; ".join(_some_of(w, _RETESTED_MAP_USES, name) for _ in range(2))
    return f"{{ let mut {name}: Map<int, int | string> = map {{ 0: 1 }}; {uses}; }}"


_FRESH = {
    "Array<Array<int>>": ("[for _ in 0..1 => []]", "for n in 0..1 { if n > 0 { [#] } else { [] } }", "[[], hide([#])]"),
    "Array<Array<int | string>>": ("[for _ in 0..1 => []]", "[for _ in 0..1 => [hide(#)]]"),
    "Map<int, Array<int>>": ("map { for n in 0..1 => n: [] }", "map { for n in 0..1 => n: hide([# > 0]) }"),
    "Array<{ a: Array<int>, b: Option<int> }>": ("[for _ in 0..1 => { b: None, a: [] }]",),
}
_ROW_OF = {"Array<A": "@[0]", "Map<int": "@.getOr(0, [])", "Array<{": "@[0].a"}


@states("retests", 4)
def _fresh_collection(w: Writer) -> str:
    """It has a loose type, and is tested as it enters its variable."""
    w.helper("hide", "let hide = x => x")
    type_ = w.pick([*_FRESH])
    uses = 'row.push(#); print("{@}")' + ("" if "string" in type_ else '; print("{row[0] % 3 - row[0] * 2}")')
    start = f"let mut @: {type_} = {w.pick(_FRESH[type_])}; let mut row = {_ROW_OF[type_[:7]]}"
    first, *pieces = f"{{ {start}; {uses} }}".replace("@", w.fresh()).split("#")
    return first + "".join(_mostly_small(w) + piece for piece in pieces)


@states("field-runs", 5)
def _field_run(w: Writer) -> str:
    name, index = w.fresh(), w.fresh()
    forms = tuple(
        f"{target}.{field} {operator}= {value}"
        for target in ("@[0]", f"@[{index}]", f"@[{index}]", "@One")
        for field in "ab"
        for operator, value in (("+", "@[0].a"), ("-", "@[#].b * 2"), ("*", "@One.c"), ("/", "#"), ("+", "# + 1"))
    )
    made = f"{{ a: {w.exact(INT)}, b: {w.exact(INT)}, c: 3 }}"
    start = f"let mut {name}One = {made}; let mut {name} = [{name}One, {name}One]; let {index} = {w.pick('00112')}"
    return f'{{ {start}; {_some_of(w, forms, name)}; print("{{{name}}} {{{name}One}}") }}'


@gives("int", "generics", 2)
def _generic_keys(w: Writer, wanted: Type) -> str | None:
    """A function that one call may make ready for just its own type."""
    counted = w.any_type()
    body = (
        'let mut seen: Map<T, int> = map {}; for x in xs { seen.update(x, 1, n => n + 1); print("{x} {x == xs[0]}") }'
    )
    distinct = w.helper("distinct", f"function distinct<T>(xs: Array<T>) -> int {{ {body}; seen.length }}")
    return f"{distinct}({w.ascribed(array(counted), w.exact(array(counted)))})" if counted.is_comparable else None


@states("appends", 2)
def _append_deep_within(w: Writer) -> str:
    w.helper("Noted", "enum Noted { Note(int, string) }")
    name = w.fresh()
    text = w.pick((f"{name}.head.text", f'({name}.last ?? "")'))
    head, last, note = (w.pick((_appended(w, text), w.exact(STRING))) for _ in range(3))
    start = '{ head: { text: "a" }, last: Some("b"), note: Noted.Note(0, "") }'
    changed = f"{{ last: Some({last}), head: {{ text: {head} }}, note: Noted.Note({w.exact(INT)}, {note}) }}"
    step = f'let before = {w.pick((name, "0"))}; {name} = {changed}; print("{{before}} {{{name}}}")'
    return f"{{ let mut {name} = {start}; for _ in 0..1 {{ {step} }}; }}"


@states("appends", 2)
def _append_to_a_parameter(w: Writer) -> str:
    """Through a copy of it, which may or may not be its last use."""
    function, text = w.fresh("f"), w.fresh()
    with w.body(STRING):
        old = w.declare(STRING)
        before = w.statements(1)
        copy = w.declare(STRING, True)
        body = f"{before}let mut {copy} = {old}; {w.statements(1)}{copy} = {_appended(w, copy)}; {copy}"
    declaration = f"function {function}({old}: string, n: int) -> string {{ {body} }}"
    uses = f'let mut {text} = [1, 2].reduce("a", {function}); {text} = {function}({text}, 3); print({text})'
    return f"{{ {declaration}; {uses} }}"


@states("appends", 2)
def _append_through_a_call(w: Writer) -> str:
    text, page, longer, turned = w.fresh(), w.fresh(), w.fresh("f"), w.fresh("f")
    with w.body(STRING):
        old = w.declare(STRING)
        first = f"function {longer}({old}: string, n: int) -> string {{ {w.statements(1)}{_appended(w, old)} }}"
    with w.body(None):
        body = _appended(w, "old.body")
    second = f"function {turned}(old: {{ body: string, was: string }}) {{ {{ body: {body}, was: old.body }} }}"
    with w.scope(Loop(True)):
        w.declare(STRING, True, text)
        calls = f"{text} = {longer}({text}, {w.exact(INT)}); {page} = {turned}({page}); {w.statements(1)}"
    start = f'let mut {text} = "a"; let mut {page} = {{ body: "b", was: "" }}'
    return f'{{ {first}; {second}; {start}; for _ in 0..1 {{ {calls} }}; print("{{{text}}} {{{page}}}") }}'
