"""Types that the language leaves Unknown and the compiler works out, and values that are not of their types."""

from fuzz.generator.statements import index_into
from fuzz.generator.types import INT, SCALARS, Type, array
from fuzz.generator.writer import Writer, gives, states


@gives("", "untyped", 5)
def _untyped_lambda(w: Writer, wanted: Type) -> str:
    """Its uses mostly agree on the parameter's type. Its body was written for that type."""
    name, taken = w.fresh("f"), w.pick([found for found in w.types if found in (*SCALARS, array(INT))])
    forms = {"int": "x * 2 - 1", "float": "x / 2.0", "string": "x.trim()", "bool": "!x", "Array": "x.slice(0, 2)"}
    with w.body(None):
        body = f'{{ print("{{{forms[taken.kind]}}}"); {w.exact(wanted)} }}'
    uses = [f"{name}({w.exact(taken)})", f"{w.operand(taken)} |> {name}", f"{w.operand(array(taken))}.map({name})"]
    other = f"{name}({w.exact(w.pick(SCALARS))})" if w.chance(0.1) else w.pick(uses)
    return f"{{ let {name} = x => {body}; {other}; {w.ascribed(wanted, uses[0])} }}"


def later_let(w: Writer) -> list[str]:
    """Top-level items: a function that reads and changes a table, and then the table."""
    w.room = 3
    element, table, user = w.any_type(), w.fresh(), w.fresh("f")
    stored = w.exact(w.pick(SCALARS) if w.chance(0.1) else element)
    change = w.pick((f"{table}.push({stored})", f"{table}[0] = {stored}", f"{table}.reverse()", "0"))
    declared = f"function {user}() -> {element} {{ {change}; {table}[{table}.length - 1] }}"
    value = w.exact(array(element))
    return [declared, f"let mut {w.declare(array(element), True, table)} = {value}", f'print("{{{user}()}}")']


@gives("", "unsound", 2)
def _pretence(w: Writer, wanted: Type) -> str:
    """An Unknown passes for a type parameter with no test."""
    w.helper("hide", "let hide = x => x")
    pretend = w.helper("pretend", "function pretend<T, U>(x: T, other: U) -> T { hide(other) }")
    return f"{pretend}({w.ascribed(wanted, w.exact(wanted))}, {w.exact(w.any_type() if w.chance(0.3) else wanted)})"


@states("unsound", 2)
def _unchecked_store(w: Writer) -> str | None:
    paths = [path for path in w.paths() if path.type.kind == "Array"]
    if not paths:
        return None
    name, type_, _ = w.pick(paths)
    hidden = f"{w.helper('hide', 'let hide = x => x')}({name})"
    value = w.exact(w.any_type() if w.chance(0.5) else type_.parts[0])
    return w.pick((f"{hidden}.push({value})", f"{hidden}[{index_into(w, name)}] = {value}"))
