"""A value of any type, built from its parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fuzz.generator.types import Type

if TYPE_CHECKING:
    from fuzz.generator.writer import Writer

# Around each bound that the generated code or its analysis of ranges treats specially.
_EDGES = [2**power + offset for power in (10, 30, 31, 32, 48, 60, 61, 62) for offset in (-1, 0, 1)]
_EDGES += [2**63 - 1, 2**63 - 1, 2**63 - 2, 2**63 - 5, 2**63 - 1025, 3037000499, 3037000500]
_FLOATS = ("0.0", "-0.0", "1.0", "2.5", "-1.5", "0.1", "1000000000000000.0", "0.0 / 0.0", "1.0 / 0.0")
_STRINGS = ('""', '"a"', '"b"', '"ab"', '"a,b, c"', '" é🙂 "', '"12"')


def integer(w: Writer) -> str:
    if "edges" in w.features and w.chance(0.2):
        return w.pick(("{}", "{}", "-{}", "-{} - 1") if "negatives" in w.features else ("{}",)).format(w.pick(_EDGES))
    return str(w.random.randint(-4 if "negatives" in w.features else 0, 7))


def lambda_of(w: Writer, type_: Type, has_hint: bool) -> str:
    *parameters, result = type_.parts
    with w.body(result):
        names = [w.declare(part) + ("" if has_hint else f": {part}") for part in parameters]
        return f"({', '.join(names)}) => {w.block(result) if w.chance(0.4) else w.operand(result)}"


def constructed(w: Writer, wanted: Type, has_hint: bool) -> str:
    kind, parts = wanted.kind, wanted.parts
    part = w.hinted if has_hint else w.exact
    match kind:
        case "int":
            return integer(w)
        case "float" | "string" | "bool":
            return w.pick({"float": _FLOATS, "string": _STRINGS, "bool": ("true", "false")}[kind])
        case "()" | "null":
            return kind
        case "Array" | "Set" | "Map":
            return _collection(w, wanted, has_hint)
        case "structural":
            return "{ " + ", ".join(f"{name}: {part(field)}" for name, field in _shuffled(w, wanted.fields)) + " }"
        case "record":
            given = [(name, field) for name, field in wanted.fields if not name.startswith("opt") or w.chance(0.4)]
            return f"{wanted} {{ {', '.join(f'{name}: {w.hinted(field)}' for name, field in _shuffled(w, given))} }}"
        case "enum":
            name, payloads = w.pick(wanted.fields)
            return f"{wanted}.{name}" + (f"({', '.join(map(w.hinted, payloads.parts))})" if payloads.parts else "")
        case "newtype":
            return f"{wanted}({w.hinted(parts[0])})"
        case "function" if has_hint or not w.chance(0.7):
            text = lambda_of(w, wanted, has_hint=True)
        case "function":
            text = lambda_of(w, wanted, has_hint=False)
        case "Option" if w.chance(0.7):
            return f"Some({part(parts[0])})"
        case "Option":
            text = "None"
        case "Result":
            text = f"Ok({w.hinted(parts[0])})" if w.chance(0.75) else f"Err({w.hinted(parts[1])})"
        case "Box":
            text = f"Box {{ item: {w.hinted(parts[0])} }}"
        case _:
            # The union's hint must not reach a generic call, which would take it for its type argument.
            member = w.pick(parts)
            text = w.exact(member)
            text = w.ascribed(member, text) if "=>" in text or "generics" in w.features else text
    return text if has_hint else w.ascribed(wanted, text)


def _shuffled(w: Writer, fields: list[tuple[str, Type]]) -> list[tuple[str, Type]]:
    return w.random.sample(fields, len(fields))


def _collection(w: Writer, wanted: Type, has_hint: bool) -> str:
    count = w.pick((0, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4)) if w.room > -10 else 1
    if wanted.kind == "Array":
        elements = [(w.hinted if has_hint else w.exact)(wanted.parts[0]) for _ in range(count)]
        text = f"[{', '.join(f'({element})' if element.startswith('for ') else element for element in elements)}]"
    elif wanted.kind == "Set":
        text = f"set {{ {', '.join(w.operand(wanted.parts[0]) for _ in range(count))} }}"
    else:
        keys = dict.fromkeys(w.operand(wanted.parts[0]) for _ in range(min(count, w.pick((1, 1, 2)))))
        text = f"map {{ {', '.join(f'{key}: {w.exact(wanted.parts[1])}' for key in keys)} }}"
    return text if count or has_hint else w.ascribed(wanted, text)
