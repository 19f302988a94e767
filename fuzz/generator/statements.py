"""Statements and function declarations."""

from fuzz.generator import patterns
from fuzz.generator.composites import call, callback, for_head, if_chain, iterable, match
from fuzz.generator.types import BOOL, FLOAT, INT, NULL, SCALARS, STRING, UNIT, Type, array, function, option, result
from fuzz.generator.writer import Function, Loop, Parameter, Writer, constructed, integer, states

_COMPOUND = {INT: ("+=", "+=", "-=", "*=", "/=", "%="), FLOAT: ("+=", "-=", "*=", "/="), STRING: ("+=",)}


@states(weight=7)
def let(w: Writer, type_: Type | None = None) -> str:
    type_ = type_ or w.any_type()
    is_annotated = w.chance(0.4)
    value = w.hinted(type_) if is_annotated else w.exact(type_)
    is_mutable = w.chance(0.7)
    return f"let {'mut ' * is_mutable}{w.declare(type_, is_mutable)}{f': {type_}' * is_annotated} = {value}"


@states("blocks")
def _shadowing(w: Writer) -> str | None:
    if not w.variables:
        return None
    outer = w.pick(w.variables)
    with w.scope():
        value = w.exact(outer.type)
        return f"{{ let mut {w.declare(outer.type, True, outer.name)} = {value}; {w.statements()} }}"


@states("patterns")
def _destructuring(w: Writer) -> str:
    type_ = w.any_type("structural", "record", "newtype")
    value = w.exact(type_)
    return f"let {patterns.irrefutable(w, type_)} = {value}"


@states(weight=6)
def _print(w: Writer) -> str:
    return f'print("{{{w.exact(w.any_type())}}}")'


@states(weight=2)
def _call(w: Writer) -> str:
    return call(w, w.pick(w.functions)) if w.functions and w.chance(0.7) else w.operand(w.any_type())


def index_into(w: Writer, items: str) -> str:
    if items.replace(".", "").isalnum() and w.chance(0.5):
        return w.pick((f"{items}.length - 1", f"{w.operand(INT)}.atLeast(0).atMost({items}.length - 1)"))
    return "0" if w.chance(0.6) else w.operand(INT) + w.pick((" % 2", " % 2", ".atMost(1)", ""))


def assignable(w: Writer) -> tuple[str, Type] | None:
    roots = [variable for variable in w.variables if variable.is_mutable]
    if not roots:
        return None
    text, type_, _ = w.pick(roots)
    while w.chance(0.6):
        if type_.kind == "Array":
            text, type_ = f"{text}[{index_into(w, text)}]", type_.parts[0]
        elif type_.kind == "structural" or (type_.kind == "record" and w.chance(0.1)):
            name, type_ = w.pick(type_.fields)
            text += f".{name}"
    return text, type_


@states(weight=12)
def _assignment(w: Writer) -> str | None:
    if (place := assignable(w)) is None:
        return None
    target, type_ = place
    if type_ in _COMPOUND and w.chance(0.6):
        operator = w.pick(_COMPOUND[type_])
        is_small_step = type_ == INT and w.chance(0.6 if operator in ("/=", "%=") else 0.3)
        return f"{target} {operator} {w.pick((1, 2, 1024)) if is_small_step else w.exact(type_)}"
    may_be_absent = type_.kind == "Option" or (type_.kind == "union" and NULL in type_.parts)
    return f"{target} {'??=' if may_be_absent and w.chance(0.5) else '='} {w.hinted(type_)}"


@states(weight=6)
def _mutation(w: Writer) -> str | None:
    paths = [path for path in w.paths(mutable_only=True) if path.type.kind in ("Array", "Map", "Set")]
    if not paths:
        return None
    name, type_, _ = w.pick(paths)
    first, last = type_.parts[0], type_.parts[-1]
    if type_.kind == "Set":
        return f"{name}.{w.pick(('add', 'add', 'remove'))}({w.hinted(first)})"
    if type_.kind == "Map":
        entry = f"{w.hinted(first)}, {w.hinted(last)}"
        updates = w.chance(0.4)
        return f"{name}.update({entry}, {callback(w, function(last, last))})" if updates else f"{name}.insert({entry})"
    match w.random.randrange(12):
        case 0:
            return f"{name}.{w.pick(('pop', 'reverse', 'reverse', 'clear'))}()"
        case 1 if first.is_orderable:
            return f"{name}.sort()"
        case 2:
            return f"{name}.insert({index_into(w, name)}, {w.hinted(first)})"
        case 3:
            return f"{name}.retain({callback(w, function(first, BOOL))})"
        case 4:
            return f"{name}.sortBy({callback(w, function(first, INT))})"
        case 5 if "closures" in w.features:
            return f"{{ let add = {name}.push; add({w.exact(first)}) }}"
        case 6 if "options" in w.features:
            return f"Some({name})?.push({w.hinted(first)})"
    return f"{name}.push({w.hinted(first)})"


@states(weight=3)
def _if(w: Writer) -> str:
    return if_chain(w, w.block, needs_else=False)


@states("patterns", 2)
def _match(w: Writer) -> str:
    return match(w, w.block)


@states("loops", 5)
def _for(w: Writer) -> str:
    with w.scope():
        return f"{for_head(w)} {w.block(loop=Loop(True))}"


@states("loops", 2)
def _while(w: Writer) -> str:
    with w.scope():
        if w.chance(0.25):
            element, stack = w.any_type(), w.fresh()
            items = w.operand(array(element))
            head = f"let mut {stack} = [...{items}]; while let Some({w.declare(element)}) = {stack}.pop()"
            return f"{{ {head} {w.block(loop=Loop(True))} }}"
        start = integer(w) if w.chance(0.3) else "0"
        counter = w.declare(INT)
        test = f"{counter} - ({start}) < 3" if start != "0" else f"{counter} < 3"
        test += f" && {w.operand(BOOL)}" if w.chance(0.2) else ""
        with w.scope(Loop(True)):
            return f"{{ let mut {counter} = {start}; while {test} {{ {counter} += 1; {w.statements()} }} }}"


@states("depth")
def _tower(w: Writer) -> str:
    """More loops than Python lets one function nest."""
    heads = []
    with w.scope():
        for _ in range(w.pick((17, 19, 22, 40))):
            if w.chance(0.3):
                rounds, label = w.fresh(), w.fresh("l")
                heads.append(f"let mut {rounds} = 0; loop '{label} {{ {rounds} += 1; if {rounds} > 1 {{ break }}; ")
                w.loops = [*w.loops, Loop(True, label)]
            else:
                heads.append(f"for {w.declare(INT)} in 0..{int(w.chance(0.08))} {{ ")
                w.loops = [*w.loops, Loop(True)]
            heads[-1] += w.statements(1) if w.chance(0.1) else ""
        body = w.statements(4)
        w.room -= 20
    return f"{{ {''.join(heads)}{body}{'}; ' * len(heads)}}}"


@states("jumps", 8)
def _jump(w: Writer) -> str | None:
    jumps = [] if w.result is None else [lambda: f"return {w.operand(w.result or UNIT)}"]
    labelled = [loop for loop in w.loops if loop.label]
    if labelled:
        loop = w.pick(labelled)
        jumps += [lambda: f"continue '{loop.label}", lambda: f"break '{loop.label} {w.operand(loop.result)}"]
    if w.loops and w.loops[-1].takes_jumps:
        jumps += [lambda: "continue", lambda: f"break {w.operand(w.loops[-1].result)}"]
    return f"if {w.operand(BOOL)} {{ {w.pick(jumps)()} }}" if jumps else None


@states("defer", 4)
def _defer(w: Writer) -> str:
    with w.scope():
        if w.chance(0.8):
            w.loops, w.result = [], None
        return f"defer {w.block(result(INT) if w.chance(0.2) else None)}"


@states("closures", 3)
def _kept_closures(w: Writer) -> str:
    """Closures that outlive the rounds that made them."""
    made, kept = function(w.any_type()), w.fresh()
    with w.scope():
        element = w.any_type()
        items = iterable(w, element)
        head = f"for {w.declare(element)} in {items}"
        with w.scope(Loop(True)):
            body = f"{let(w)}; {w.statements(1)}{kept}.push({constructed(w, made, has_hint=True)}); {w.statements(1)}"
    calls = f'for f in [...{kept}, ...{kept}] {{ print("{{f()}}") }}'
    return f"{{ let mut {kept}: Array<{made}> = []; {head} {{ {body} }}; {calls}; }}"


@states("closures", 2)
def function_declaration(w: Writer, receiver: Type | None = None) -> str:
    name = w.fresh("f")
    outcome = w.any_type()
    outcome = result(outcome) if "results" in w.features and w.chance(0.4) else outcome
    parameters, written = [], ["self"] if receiver else []
    for _ in range(w.random.randint(0, 3)):
        type_ = w.any_type()
        default = _default(w, type_) if "arguments" in w.features and w.chance(0.4) else None
        parameters.append(Parameter(w.fresh(), type_, default is not None))
        written.append(f"{parameters[-1].name}: {type_}{f' = {default}' if default else ''}")
    variadic = w.any_type() if "arguments" in w.features and w.chance(0.3) else None
    with w.body(outcome):
        for parameter in parameters:
            w.declare(parameter.type, name=parameter.name)
        if variadic:
            written.append(f"...{w.declare(array(variadic))}: {variadic}")
        if receiver:
            w.declare(receiver, name="self")
        statements = w.statements()
        runs_off_its_end = "unsound" in w.features and w.chance(0.1)
        body = f"{{ {statements}{'' if runs_off_its_end else w.hinted(outcome)} }}"
    w.functions = [*w.functions, Function(name, parameters, variadic, outcome, receiver)]
    return f"function {name}({', '.join(written)}) -> {outcome} {body}"


def _default(w: Writer, type_: Type) -> str | None:
    names = [variable.name for variable in w.variables if variable.type == type_]
    if names and w.chance(0.5):
        return w.pick(names)
    return "None" if type_.kind == "Option" else w.pick(("1", "0", "2 * 3")) if type_ == INT else None


@states("recursion", 3)
def _recursion(w: Writer) -> str:
    """Some go just as deep as the language allows, and some one call deeper."""
    name, rounds = w.fresh("f"), w.pick((2, 3, 5, 5, 70) if w.chance(0.9) else (997, 998, 999, 1000))
    carried = w.pick([found for found in w.types if found in SCALARS])
    with w.body(carried):
        left, total = w.declare(INT), w.declare(carried)
        last = w.exact(carried)
        room, w.room = w.room, min(w.room, 2 if rounds > 5 else 6)
        step = w.exact(carried) if carried != STRING else total
        w.room = room - 6
    onward = f"{name}({left} - 1, {step})"
    onward = w.pick((onward, onward, f"[0].map(z => {onward})[0]")) if rounds < 70 else onward
    body = f"if {left} <= 0 {{ {last} }} else {{ {onward} }}"
    declaration = f"function {name}({left}: int, {total}: {carried}) -> {carried} {{ {body} }}"
    return f'{declaration}; print("{{{name}({rounds}, {w.exact(carried)})}}")'


@states("options")
def _option_match(w: Writer) -> str:
    payload = w.any_type()
    subject = w.operand(option(payload))
    with w.scope():
        present = f"Some({patterns.irrefutable(w, payload)}) => {w.block()}"
    return f"match {subject} {{ case {present}; case None => {w.block()} }}"
