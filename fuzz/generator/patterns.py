"""Patterns, and what to try them on. A pattern's names are declared in the scope in hand."""

from fuzz.generator.types import INT, SCALARS, Type
from fuzz.generator.writer import Writer

_LITERALS = {
    "int": ("0", "1", "2", "-3..-1", "0..<3", "2..9223372036854775807"),
    "float": ("0.0", "1.0", "2.5"),
    "string": ('""', '"a"', '"ab"'),
    "bool": ("true", "false"),
    "null": ("null",),
}


def scrutinee(w: Writer, type_: Type) -> str:
    """A literal would keep its own type here, and rule out the patterns for other values."""
    names = [path.name for path in w.paths() if path.type == type_]
    if type_ in SCALARS:
        return w.pick(names) if names else f"({w.ascribed(type_, w.exact(type_))})"
    return w.operand(type_)


def irrefutable(w: Writer, type_: Type) -> str:
    if type_.kind in ("structural", "record", "Box") and w.chance(0.6):
        return _fields(w, type_, [irrefutable(w, part) for part in type_.parts])
    if type_.kind == "newtype" and w.chance(0.6):
        return f"{type_}({irrefutable(w, type_.parts[0])})"
    return w.declare(type_) if w.chance(0.9) else "_"


def _fields(w: Writer, type_: Type, parts: list[str]) -> str:
    head = "" if type_.kind == "structural" else type_.declared or type_.kind
    return f"{head} {{ {', '.join(f'{name}: {part}' for name, part in zip(type_.names, parts, strict=True))} }}"


def _part(w: Writer, type_: Type) -> str:
    return refutable(w, type_) if w.chance(0.35) else irrefutable(w, type_)


def constructors(type_: Type) -> list[tuple[str, tuple[Type, ...]]]:
    """All of an Option's, a Result's or an enum's, with their payloads."""
    if type_.kind == "Option":
        return [("Some", type_.parts), ("None", ())]
    if type_.kind == "Result":
        return [("Ok", type_.parts[:1]), ("Err", type_.parts[1:])]
    return [(name, payloads.parts) for name, payloads in type_.fields] if type_.kind == "enum" else []


def applied(name: str, parts: list[str]) -> str:
    return f"{name}({', '.join(parts)})" if parts else name


def refutable(w: Writer, type_: Type) -> str:
    kind = type_.kind
    if kind in _LITERALS:
        return " | ".join(w.pick(_LITERALS[kind]) for _ in range(w.pick((1, 1, 2))))
    if choices := constructors(type_):
        name, payloads = w.pick(choices)
        return applied(name, [_part(w, payload) for payload in payloads])
    if kind in ("structural", "record", "Box"):
        return _fields(w, type_, [_part(w, part) for part in type_.parts])
    if kind == "newtype":
        return f"{type_}({_part(w, type_.parts[0])})"
    if kind == "Array":
        return _list(w, type_)
    member = w.pick(type_.parts) if kind == "union" else type_
    if member.kind in ("null", *(scalar.kind for scalar in SCALARS)) and (member.kind == "null" or w.chance(0.4)):
        return w.pick(_LITERALS[member.kind])
    if kind == "union" and member.kind in ("structural", "record", "Array", "Option") and w.chance(0.5):
        return refutable(w, member)
    return f"{w.declare(member)}: {member}"


def _list(w: Writer, type_: Type) -> str:
    (element,) = type_.parts
    if element == INT and w.chance(0.3):
        name = w.declare(element)
        return f"[{name}] | [0, {name}, ..] | [.., {name}, _]"
    parts = [_part(w, element) for _ in range(w.random.randint(0, 2))]
    if w.chance(0.7):
        parts.insert(w.random.randint(0, len(parts)), f"..{w.declare(type_)}" if w.chance(0.6) else "..")
    return f"[{', '.join(parts)}]"
