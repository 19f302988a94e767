"""What an engine needs to know about types at run time, in the form that `runtime.descriptions` reads."""

from topaz.compiler.checker.constants import value_without_names
from topaz.compiler.checker.types import UNKNOWN, Function, Nominal, Type
from topaz.runtime.values import NULL, Value


class Reflection:
    """Numbers each type and declaration as it is first asked for, and adds its description to the lists."""

    def __init__(self) -> None:
        self.types: list[Value] = []
        self.declarations: list[Value] = []
        self._numbers: dict[object, int] = {}

    def type(self, type_: Type, parameters: tuple[Type, ...] = ()) -> int:
        """`parameters` are those of the declaration that the type is a part of. Any other always matches."""
        key = (type_, parameters)
        if key not in self._numbers:
            arguments = tuple([self.type(argument, parameters) for argument in type_.arguments])
            described: Value = (type_.kind, arguments, type_.run_time_detail)
            if type_ in parameters:
                described = ("parameter", (), parameters.index(type_))
            elif type_.is_rigid or type_.is_unknown:
                described = ("any", (), None)
            elif type_.kind == "literal":
                described = ("literal", (), type_.constant.value)
            elif type_.kind == "nominal":
                described = ("nominal", arguments, self.declaration(type_.nominal))
            self._numbers[key] = len(self.types)
            self.types.append(described)
        return self._numbers[key]

    def declaration(self, nominal: Nominal) -> int:
        if nominal not in self._numbers:
            self._numbers[nominal] = len(self.declarations)
            variants: dict[str, tuple[int, ...]] = {}
            defaults = {
                name: ... if value is NULL else value
                for name, field in nominal.fields.items()
                for value in (value_without_names(field.default) if field.default else ())
            }
            self.declarations.append((nominal.kind, nominal.name, tuple(nominal.fields), variants, defaults))
            for variant, parts in nominal.variants.items():
                variants[variant] = tuple([self.type(part, nominal.variables) for part in parts])
        return self._numbers[nominal]

    def signature(self, function: Function) -> Value:
        """A method's begins with `self`."""
        names, types, defaulted = function.names, function.parameters, function.defaulted
        if function.receiver:
            names, types, defaulted = ("self", *names), (UNKNOWN, *types), (False, *defaulted)
        variadic = self.type(function.variadic) if function.variadic else None
        return function.name, names, tuple(map(self.type, types)), defaulted, variadic
