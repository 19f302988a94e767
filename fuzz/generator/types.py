"""The generator's own idea of a type. It borrows nothing from the checker that it helps to test."""

from __future__ import annotations

from typing import NamedTuple


class Type(NamedTuple):
    """`names` are a record's fields; an enum's variants, whose payloads are `parts`; or a newtype's one name."""

    kind: str
    parts: tuple[Type, ...] = ()
    names: tuple[str, ...] = ()
    declared: str = ""

    def __str__(self) -> str:
        parts = [f"({part})" if part.kind == "function" else str(part) for part in self.parts]
        if self.declared:
            return self.declared
        if self.kind == "structural":
            return "{ " + ", ".join(f"{name}: {part}" for name, part in zip(self.names, parts, strict=True)) + " }"
        if self.kind == "union":
            return " | ".join(parts)
        if self.kind == "function":
            return f"({', '.join(parts[:-1])}) -> {parts[-1]}"
        return f"{self.kind}<{', '.join(parts)}>" if parts else self.kind

    @property
    def fields(self) -> list[tuple[str, Type]]:
        return list(zip(self.names, self.parts, strict=True))

    @property
    def is_comparable(self) -> bool:
        """Such a type can be a key too."""
        return self.kind not in ("Map", "Set", "function") and all(part.is_comparable for part in self.parts)

    @property
    def is_orderable(self) -> bool:
        if self.kind in ("record", "enum", "newtype", "payloads"):
            return all(part.is_orderable for part in self.parts)
        return self in (INT, FLOAT, STRING)


INT, FLOAT, STRING, BOOL, UNIT, NULL = map(Type, ("int", "float", "string", "bool", "()", "null"))
SCALARS = (INT, FLOAT, STRING, BOOL)


def array(element: Type) -> Type:
    return Type("Array", (element,))


def option(payload: Type) -> Type:
    return Type("Option", (payload,))


def result(payload: Type) -> Type:
    return Type("Result", (payload, STRING))


def function(*parameters_and_result: Type) -> Type:
    return Type("function", parameters_and_result)
