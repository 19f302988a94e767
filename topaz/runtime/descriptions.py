"""Types and declarations as plain data that `marshal` can carry, and the objects made from it on demand.

A type is `(kind, argument numbers, detail)`. A declaration is `(kind, name, fields, variants, JSON defaults)`, where
`variants` has the type numbers of each variant's parts, and `...` stands for `null` among the defaults.
"""

from __future__ import annotations

from topaz.runtime.values import NULL, Declaration, RuntimeType, Shape, Signature, Value


class Descriptions:
    def __init__(self, types: list[Value], declarations: list[Value]) -> None:
        self._described_types = types
        self._described_declarations = declarations
        self._types: dict[int, RuntimeType] = {}
        self._declarations: dict[int, Declaration] = {}

    def type(self, number: int) -> RuntimeType:
        if number not in self._types:
            kind, arguments, detail = self._described_types[number]
            found = self._types[number] = RuntimeType(kind, (), detail)
            found.arguments = tuple([self.type(argument) for argument in arguments])
            if kind == "nominal":
                found.detail = self.declaration(detail)
        return self._types[number]

    def declaration(self, number: int) -> Declaration:
        if number not in self._declarations:
            kind, name, fields, variants, defaults = self._described_declarations[number]
            found = self._declarations[number] = Declaration(kind, name)
            found.json_defaults = {field: NULL if value is ... else value for field, value in defaults.items()}
            for rank, (variant, parts) in enumerate(variants.items()):
                shape = found.shapes[variant] = Shape(kind, variant, fields, found, rank)
                found.parts[shape] = tuple([self.type(part) for part in parts])
        return self._declarations[number]

    def signature(self, described: Value) -> Signature:
        name, names, types, defaulted, variadic = described
        element = None if variadic is None else self.type(variadic)
        return Signature(name, names, tuple(map(self.type, types)), defaulted, element)
