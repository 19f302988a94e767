"""Expressions of any type: blocks, branches, loops, calls, pipelines, generics and Unknown values."""

from collections.abc import Callable

from fuzz.generator import patterns
from fuzz.generator.types import BOOL, INT, SCALARS, STRING, Type, array, function, result
from fuzz.generator.writer import Function, Loop, Writer, gives, integer, lambda_of


@gives("", "blocks", 4)
def _block(w: Writer, wanted: Type) -> str:
    with w.scope():
        return f"{{ {w.statements(2)}{w.exact(wanted)} }}"


@gives("", weight=2)
def _noted(w: Writer, wanted: Type) -> str:
    """Shows when it is evaluated, with no statement of its own."""
    note = w.helper("note", 'function note<T>(x: T) -> T { print("note {x}"); x }')
    return f"{note}({w.exact(wanted)})"


def if_chain(w: Writer, branch: Callable[[], str], needs_else: bool) -> str:
    links = []
    for _ in range(w.pick((1, 1, 1, 2, 3))):
        with w.scope():
            if "patterns" in w.features and w.chance(0.4):
                tried = w.any_type()
                subject = patterns.scrutinee(w, tried)
                links.append(f"if let {patterns.refutable(w, tried)} = {subject} {branch()}")
            else:
                links.append(f"if {w.operand(BOOL)} {branch()}")
    if "depth" in w.features and w.chance(0.3):
        subject, room, w.room = patterns.scrutinee(w, INT), w.room, 0
        links[:0] = [f"if {subject} == {value} {branch()}" for value in range(w.pick((23, 24, 30, 50)), 0, -1)]
        w.room = room - 5
    return " else ".join([*links, branch()] if needs_else or w.chance(0.4) else links)


@gives("", weight=2)
def _if(w: Writer, wanted: Type) -> str:
    return if_chain(w, lambda: w.block(wanted), needs_else=True)


def match(w: Writer, branch: Callable[[], str]) -> str:
    tried = w.any_type()
    subject, arms = patterns.scrutinee(w, tried), []
    for _ in range(w.random.randint(0 if patterns.constructors(tried) else 1, 2)):
        with w.scope():
            pattern = patterns.refutable(w, tried)
            arms.append(f"case {pattern}{f' if {w.operand(BOOL)}' if w.chance(0.3) else ''} => {branch()}")
    covering = patterns.constructors(tried) if w.chance(0.7) else []
    for name, payloads in covering:
        with w.scope():
            pattern = patterns.applied(name, [patterns.irrefutable(w, payload) for payload in payloads])
            arms.append(f"case {pattern} => {branch()}")
    if not covering and (tried != INT or w.chance(0.95)):
        arms.append(f"case _ => {branch()}")
    return f"match {subject} {{ {'; '.join(arms)} }}"


@gives("", "patterns", 3)
def _match(w: Writer, wanted: Type) -> str:
    return match(w, lambda: w.operand(wanted))


def iterable(w: Writer, element: Type) -> str:
    """Never of more than a few elements."""
    if element == INT and w.chance(0.6):
        return _range(w)
    keyed = [found for found in w.types if found.kind in ("Set", "Map") and found.parts[0] == element]
    if keyed and w.chance(0.5):
        collection = w.pick(keyed)
        return w.operand(collection) + (".keys" if collection.kind == "Map" else "")
    return w.operand(array(element))


def _range(w: Writer) -> str:
    dots = w.pick(("..", "..<"))
    match w.random.randrange(7):
        case 0:
            return f"({w.operand(INT)} % 4){dots}({w.operand(INT)} % 5) by {w.pick(('1', '2', '-1', '-2'))}"
        case 1:
            return f"({w.operand(INT)} % 3){dots}3 by ({w.operand(INT)} % 3 + {w.pick((0, 3))})"
        case 2:
            start = integer(w)
            return f"({start}){dots}({start} - 3) by -1" if w.chance(0.5) else f"({start} - 3){dots}({start})"
        case 3:
            return f"0{dots}{w.operand(INT)}.atMost(4)"
        case 4 if arrays := [path.name for path in w.paths() if path.type.kind == "Array"]:
            return f"0..<{w.pick(arrays)}.length"
    return f"{w.pick((0, 1))}{dots}{w.pick((2, 3))}"


def for_head(w: Writer) -> str:
    """Declares the pattern's names."""
    element = w.any_type()
    items = iterable(w, element)
    pattern = patterns.refutable(w, element) if w.chance(0.02) else patterns.irrefutable(w, element)
    return f"for {pattern} in {items}"


def clauses(w: Writer) -> str:
    written = [for_head(w)]
    while w.chance(0.3):
        written.append(for_head(w) if w.chance(0.4) else f"if {w.operand(BOOL)}")
    return " ".join(written)


@gives("Array", "loops", 2)
def _for(w: Writer, wanted: Type) -> str:
    with w.scope():
        return f"({for_head(w)} {w.block(wanted.parts[0], Loop(takes_jumps=False))})"


@gives("", "loops")
def _loop(w: Writer, wanted: Type) -> str:
    rounds, label = w.fresh(), w.fresh("l")
    with w.scope(Loop(takes_jumps=False)):
        last = w.exact(wanted)
    with w.scope(Loop(True, label, wanted)):
        body = f"{rounds} += 1; if {rounds} > 3 {{ break ({last}) }}; {w.statements()}"
    return f"{{ let mut {rounds} = 0; loop '{label} {{ {body} }} }}"


@gives("", "results", 4)
def _propagate(w: Writer, wanted: Type) -> str | None:
    return f"{w.operand(result(wanted))}?" if w.result and w.result.kind == "Result" else None


@gives("", "unsound")
def _propagate_from_lambda(w: Writer, wanted: Type) -> str:
    """The language lets this `Err` pass for a value of any type."""
    with w.body(None):
        return f"(() => {w.operand(result(wanted))}?)()"


def call(w: Writer, callee: Function) -> str:
    head = f"{w.operand(callee.receiver)}.{callee.name}" if callee.receiver else callee.name
    given = [parameter for parameter in callee.parameters if not parameter.has_default or w.chance(0.5)]
    in_place = next((at for at, parameter in enumerate(given) if parameter != callee.parameters[at]), len(given))
    count = w.random.randint(0, in_place) if w.chance(0.3) else in_place
    arguments = [w.hinted(parameter.type) for parameter in given[:count]]
    while callee.variadic and count == len(callee.parameters) and w.chance(0.6):
        arguments.append(f"...{w.operand(array(callee.variadic))}" if w.chance(0.4) else w.hinted(callee.variadic))
    named = w.random.sample(given[count:], len(given) - count)
    arguments += [f"{parameter.name}: {w.hinted(parameter.type)}" for parameter in named]
    if count and "pipes" in w.features and w.chance(0.4):
        return f"{w.operand(given[0].type)} |> {head}({', '.join(arguments[1:])})"
    if "unknown" in w.features and not callee.receiver and all(p.type in SCALARS for p in given) and w.chance(0.2):
        head = f"{_hide(w)}({head})" if callee.variadic in (None, *SCALARS) else head
    return f"{head}({', '.join(arguments)})"


@gives("", weight=7)
def _call(w: Writer, wanted: Type) -> str | None:
    callees = [callee for callee in w.functions if callee.result == wanted]
    return call(w, w.pick(callees)) if callees else None


@gives("", "closures", 4)
def _call_value(w: Writer, wanted: Type) -> str:
    known = [found for found in w.types if found.kind == "function" and found.parts[-1] == wanted]
    callee = w.pick(known) if known else function(w.any_type(), wanted)
    head = w.operand(callee) if known else f"({lambda_of(w, callee, has_hint=False)})"
    if len(callee.parts) == 2 and "pipes" in w.features and w.chance(0.4):
        return f"{w.operand(callee.parts[0])} |> {head}"
    return f"{head}({', '.join(map(w.hinted, callee.parts[:-1]))})"


def callback(w: Writer, type_: Type) -> str:
    declared = [
        found.name
        for found in w.functions
        if not (found.receiver or found.variadic) and (*(p.type for p in found.parameters), found.result) == type_.parts
    ]
    if declared and w.chance(0.5):
        return w.pick(declared)
    return w.exact(type_) if type_ in w.types and w.chance(0.4) else lambda_of(w, type_, has_hint=True)


@gives("", "pipes", 2)
def _placeholder(w: Writer, wanted: Type) -> str:
    second = w.helper("second", "function second<A, B>(a: A, b: B) -> B { b }")
    uses = [f"{w.operand(w.any_type())}, _", "_, (() => _)()"]
    return f"{w.operand(wanted)} |> {second}({w.pick(uses)})"


@gives("", "generics", 2)
def _generic(w: Writer, wanted: Type) -> str:
    if w.chance(0.5):
        twice = w.helper("twice", "function twice<T>(x: T, f: (T) -> T) -> T { f(f(x)) }")
        return f"{twice}({w.ascribed(wanted, w.exact(wanted))}, {callback(w, function(wanted, wanted))})"
    body = "{ let mut own = xs; own.push(x); own[0] }"
    put = w.helper("put", f"function put<T>(x: T, xs: Array<T>) -> T {body}")
    return f"{put}({w.ascribed(wanted, w.exact(wanted))}, {w.exact(array(wanted))})"


@gives("bool", "generics", 2)
def _generic_equality(w: Writer, wanted: Type) -> str:
    alike = w.helper("alike", "function alike<T>(a: T, b: T) -> bool { a == b || a in [b] }")
    compared = w.any_type()
    return f"{alike}({w.ascribed(compared, w.exact(compared))}, {w.exact(compared)})"


@gives("string", "records")
def _shown(w: Writer, wanted: Type) -> str | None:
    shown = w.any_type("record", "enum")
    if shown.kind not in ("record", "enum") or "modules" in w.features:
        return None
    show = w.helper("show", "function show<T: Show>(x: T) -> string { Show.show(x) }")
    return f"{w.pick((show, 'Show.show'))}({w.exact(shown)})"


def _hide(w: Writer) -> str:
    return w.helper("hide", "let hide = x => x")


@gives("", "unknown", 3)
def _unknown(w: Writer, wanted: Type) -> str:
    """Only a scalar is ever of the wrong type: an empty array would pass the guard, and then be shared."""

    def hidden(type_: Type) -> str:
        return f"{_hide(w)}({w.exact(w.pick(SCALARS) if w.chance(0.04) else type_)})"

    forms: list[Callable[[], str]] = [
        lambda: hidden(wanted),
        lambda: f"{hidden(array(wanted))}[{w.pick((hidden, w.operand))(INT)} * 0]",
        lambda: f"{hidden(Type('structural', (wanted,), ('f',)))}.f",
        lambda: f"{hidden(Type('Option', (wanted,)))} ?? {w.operand(wanted)}",
        lambda: f"{hidden(function(INT, wanted))}({w.exact(INT)})",
        lambda: f"if {hidden(BOOL)} {w.block(wanted)} else {w.block(wanted)}",
    ]
    if wanted == INT:
        forms += [lambda: f"{hidden(INT)} {w.pick('+-*/%')} {w.operand(INT)}", lambda: f"-{hidden(INT)}"]
        forms.append(lambda: f"{hidden(Type('Option', (array(INT),)))}?.length ?? 0")
    elif wanted == BOOL:
        compared = w.any_type()
        forms += [lambda: f"{hidden(compared)} {w.pick(('==', '!=', '<'))} {w.operand(compared)}"] * 4
    elif wanted.kind == "Array":
        forms.append(lambda: f"[...{hidden(wanted)}]")
        forms.append(lambda: f"{hidden(wanted)}.map(x => x)")
        forms.append(lambda: f"[for x in {hidden(wanted)} => x]")
    elif wanted.kind == "structural":
        forms.append(lambda: f"({hidden(wanted)}) {{ {wanted.names[0]}: {w.exact(wanted.parts[0])} }}")
    return w.ascribed(wanted, w.pick(forms)())


@gives("", "concurrent", 2)
def _concurrent(w: Writer, wanted: Type) -> str:
    """The language does not say how arms interleave, so only one of them does anything that can be seen."""
    if w.chance(0.25):
        spinning = "concurrent(timeout: 3ms) { a: { while true { }; 0 }; b: 1 }"
        return f"{{ ({spinning} else {{ {{ a: 0, b: 2 }} }}).b; {w.exact(wanted)} }}"
    with w.body(None):
        arm = w.operand(wanted)
    return f"(concurrent {{ counting: [for n in 0..9 => n]; main: {arm} }}).main"


@gives("()", weight=3)
def _print(w: Writer, wanted: Type) -> str:
    return f"print({w.exact(STRING)})"
