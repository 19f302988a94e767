"""A whole program: its features, its types, and its top level."""

from collections.abc import Collection
from random import Random

from fuzz.generator.gradual import later_let
from fuzz.generator.statements import function_declaration, let
from fuzz.generator.types import BOOL, FLOAT, INT, NULL, STRING, UNIT, Type, array, function, option, result
from fuzz.generator.writer import Writer, integer

# How often each feature is on. The rare ones are costly, or switch optimisations off for the whole program.
FEATURES = {
    **dict.fromkeys(("loops", "negatives", "arrays", "blocks", "jumps", "conditions"), 0.6),
    **dict.fromkeys(("edges", "callbacks", "closures", "patterns", "options", "records"), 0.4),
    **dict.fromkeys(("strings", "floats", "maps", "results", "defer", "pipes", "arguments", "unions"), 0.25),
    **dict.fromkeys(("unknown", "generics", "recursion", "modules", "early", "contained", "corners", "library"), 0.12),
    **dict.fromkeys(
        ("untyped", "unsound", "concurrent", "appends", "protocols", "stand-ins", "field-runs", "retests"), 0.1
    ),
    **dict.fromkeys(("depth", "main"), 0.05),
    "inlining": 0.1,
    "crowds": 0.02,
}


def generate(seed: int, required: Collection[str] = (), excluded: Collection[str] = ()) -> dict[str, str]:
    """The texts by path. The entry is `main.tpz`."""
    random = Random(seed)
    drawn = {feature for feature, share in FEATURES.items() if random.random() < share}
    w = Writer(random, drawn.difference(excluded).union(required))
    types = _choose_types(w)
    declarations = _declarations(w)
    has_library = "modules" in w.features
    if has_library:
        declarations.append(f"let {w.declare(INT)} = 1")
    if has_library:
        w.variables = [variable for variable in w.variables if not variable.is_mutable]
    exported = [v.name for v in w.variables] + [f.name for f in w.functions if not f.receiver]
    statements = _statements(w)
    # A function's helpers have to be declared before anything calls it.
    declarations = [*types, *w.helpers.values(), *declarations]
    if not has_library:
        return {"main.tpz": "\n".join([*declarations, *statements, ""])}
    exported += [
        *w.helpers,
        *{found.declared or "Box": None for found in w.types if found.declared or found.kind == "Box"},
    ]
    library = [line if line.startswith(("let mut", "impl")) else f"export {line}" for line in declarations]
    selection = f"import lib {{ {', '.join(exported)} }}"
    if w.chance(0.5):
        selection += "\nimport std.math"
        statements.insert(0, 'print("{math.abs(-1.5)}")')
    return {"main.tpz": "\n".join([selection, *statements, ""]), "lib.tpz": "\n".join([*library, ""])}


def _choose_types(w: Writer) -> list[str]:
    """Returns the declarations of those that need one."""
    w.types += [INT, *([STRING] * bool(w.features & {"strings", "appends"})), *([FLOAT] * ("floats" in w.features))]
    w.types += [BOOL] * w.chance(0.3) + [UNIT] * w.chance(0.04)
    kinds = {"arrays": "Array Array", "maps": "Map Set Map", "options": "Option", "results": "Result"}
    kinds |= {"records": "structural record enum newtype", "unions": "union", "closures": "function", "generics": "Box"}
    declarations: list[str] = []
    if "arrays" in w.features:
        w.types += [array(INT)] * 2
    wanted = [w.pick(names.split()) for feature, names in kinds.items() if feature in w.features for _ in range(2)]
    for kind in w.random.sample(wanted, min(len(wanted), 4)):
        w.types.append(_new_type(w, kind, declarations))
    return list(dict.fromkeys(declarations))


def _new_type(w: Writer, kind: str, declarations: list[str]) -> Type:
    def part() -> Type:
        return w.pick([found for found in w.types if len(str(found)) < 30])

    key = w.pick([found for found in (*w.types, STRING) if found.is_comparable])
    name = w.fresh("T")
    match kind:
        case "Array" | "Option" | "Result":
            return {"Array": array, "Option": option, "Result": result}[kind](part())
        case "Set" | "Map":
            return Type(kind, (key,) if kind == "Set" else (key, part()))
        case "function":
            return function(*(part() for _ in range(w.pick((1, 2, 2, 3)))))
        case "structural":
            return Type(kind, (part(), part()), ("z", "a"))
        case "union":
            first = w.pick([found for found in w.types if found.kind not in ("union", "enum", "Option", "function")])
            return Type(kind, (first, w.pick([found for found in (NULL, NULL, FLOAT, BOOL, STRING) if found != first])))
        case "Box":
            declarations.append("record Box<T> { item: T }")
            return Type(kind, (part(),), ("item",))
        case "newtype":
            made = Type(kind, (part(),), (name,), name)
            declarations.append(f"newtype {name} = {made.parts[0]}")
            return made
        case "enum":
            payloads = [Type("payloads", tuple(part() for _ in range(count))) for count in (1, 0, 2)]
            made = Type(kind, tuple(payloads), ("One", "Bare", "Two"), name)
            members = [f"{label}({', '.join(map(str, p.parts))})" if p.parts else label for label, p in made.fields]
        case _:
            made = Type(kind, (part(), INT, part()), ("z", "opt", "a"), name)
            default = w.pick(("7", '{ print("default"); 8 }', integer(w)))
            members = [f"{label}: {field}{f' = {default}' * (label == 'opt')}" for label, field in made.fields]
    is_derived = "modules" in w.features or w.chance(0.5)
    declarations.append(f"{kind} {name}{' derives Show' * is_derived} {{ {', '.join(members)} }}")
    if not is_derived:
        declarations.append(f'impl Show<{name}> {{ function show(x: {name}) -> string {{ "<{{x}}>" }} }}')
    return made


def _declarations(w: Writer) -> list[str]:
    written = []
    if w.chance(0.2):
        value = w.pick((integer(w), "2 * 3 - 1"))
        written.append(f"const {w.declare(INT)}: int = {value}")
    for type_ in w.random.sample(w.types, min(len(w.types), 3)):
        w.room = 1
        written.append(let(w, type_))
    for _ in range(w.pick((0, 0, 1, 1, 2))):
        w.room = 8
        receiver = w.any_type("record", "enum", "newtype")
        if receiver.declared and w.chance(0.5):
            export = "export " * ("modules" in w.features)
            written.append(f"impl {receiver} {{ {export}{function_declaration(w, receiver)} }}")
        else:
            written.append(function_declaration(w))
    return written


def _statements(w: Writer) -> list[str]:
    written = _early_use(w) if "early" in w.features else []
    written += later_let(w) if "untyped" in w.features else []
    for _ in range(w.random.randint(2, 4)):
        w.room = w.pick((4, 8, 14))
        if "contained" in w.features:
            # A fault in a deferred action lets the program go on, and shows what it had changed by then.
            with w.scope():
                written.append(f"{{ defer {{ {w.statement()}; }} }}")
        else:
            written.append(w.statement())
    shown = " ".join(f"{{{variable.name}}}" for variable in w.variables)
    w.room = 3
    if "main" in w.features:
        with w.body(result(INT)):
            body = f'{w.statements()}print("{shown}"); {w.hinted(result(INT))}'
        return [*written, f"export function main(args: Array<string>, stdin: string) -> {result(INT)} {{ {body} }}"]
    return [*written, f'print("{shown}")', w.operand(w.any_type())]


def _early_use(w: Writer) -> list[str]:
    """A function that uses a variable declared after it, and is called before or after that declaration has run."""
    w.room = 2
    name, user = w.fresh(), w.fresh("f")
    use = w.pick((f"{name} = {integer(w)}", f"{name} += 1", f'print("{{{name}}}")', f"{name}Limit = 1"))
    early = [f"{user}()"] * w.chance(0.2)
    value = w.exact(INT)
    declared = [f"let mut {w.declare(INT, True, name)} = {value}", f"let {name}Limit = 0"]
    return [f"function {user}() {{ {use} }}", *early, *declared, f"{user}()"]
