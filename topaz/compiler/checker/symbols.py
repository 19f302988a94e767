"""What names stand for. Symbols compare by identity."""

from __future__ import annotations

from typing import Literal

from topaz.compiler.checker import types
from topaz.compiler.checker.types import Function, Nominal, NominalKind, Protocol, Type, TypeVariable
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree

RESERVED_METHOD_NAMES = frozenset(
    """add addDays asArray asBool asInt asString at atLeast atMost byteLength clear close codePointAt contains
    containsKey copy day decodeUtf8 difference div end endsWith entries extension fileName fill filter find findAll
    flatMap fragment get getOr groups host indexOf insert intersection isEmpty isMatch isNull join keys kind
    lastIndexOf length map mapValues mod month named normalize numberText okOr okOrElse parent parts path pop push
    query read reduce remove removeAt replace replaceAll retain reverse round scalars scale scheme set slice sort
    sortBy sorted sortedBy split start startsWith tag text toArray toBase64 toBytes toHex toInt toIso toString trim
    trimEnd trimStart union update value values withExtension write year""".split()  # noqa: SIM905
)
"""Every built-in member of every type. It is spelled out so that checking an `impl` need not load the library;
a test compares the two."""


BindingKind = Literal["let", "mut", "const", "function", "parameter", "pattern", "loop", "using", "temporary"]
"""A `temporary` is the value of a pipeline or the payload of a `?.`, which has no name in the source."""


class Binding:
    __slots__ = ("declaration", "function", "item", "kind", "module", "name", "reached", "type")

    def __init__(
        self, name: tree.Ident, kind: BindingKind, type_: Type, module: Module, declaration: tree.Node
    ) -> None:
        self.name = name
        self.kind = kind
        self.type = type_
        self.module = module
        self.declaration = declaration
        self.function: Function | None = None
        """For a function, and for `let g = f`."""
        self.item: int | None = None
        """For a top-level binding, the position of its statement."""
        self.reached = True
        """False while checking is still above the statement that declares it."""


def new_variable(name: str) -> Type:
    return types.make("variable", (), TypeVariable(name))


SELF = new_variable("Self")


def _built_in(name: str, method: str, arity: int, result: Type) -> Protocol:
    protocol = Protocol(name)
    protocol.methods[method] = Function(method, (SELF,) * arity, result)
    return protocol


BUILT_IN_PROTOCOLS = {
    "Show": _built_in("Show", "show", 1, types.STRING),
    "Eq": _built_in("Eq", "equals", 2, types.BOOL),
    "Order": _built_in("Order", "compare", 2, types.INT),
    "JSON": Protocol("JSON"),
}


def nominal_of(type_: Type, kind: NominalKind | None = None) -> Nominal | None:
    if type_.kind != "nominal" or (kind and type_.nominal.kind != kind):
        return None
    return type_.nominal


class Alias:
    """`body` is listed, and None until the alias is first needed."""

    def __init__(self, declaration: tree.AliasDecl, scope: Scope, module: Module) -> None:
        self.name = declaration.name.text
        self.declaration = declaration
        self.scope = scope
        self.module = module
        self.variables: tuple[Type, ...] = ()
        self.body: Type | None = None
        self.resolving = False


class Namespace:
    """A module's top level, as its importers see it. `exported` says which of the names they may use."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.values: dict[str, Binding] = {}
        self.types: dict[str, Nominal | Alias] = {}
        self.exported: set[str] = set()


class Scope:
    __slots__ = ("aliases", "parent", "values", "variables")

    def __init__(self, parent: Scope | None) -> None:
        self.parent = parent
        self.values: dict[str, Binding | Namespace] = {}
        self.aliases: dict[str, Alias] = {}
        self.variables: dict[str, Type] = {}

    def value(self, name: str) -> Binding | Namespace | None:
        scope: Scope | None = self
        while scope:
            if name in scope.values:
                return scope.values[name]
            scope = scope.parent
        return None

    def outward(self) -> list[Scope]:
        """This scope and those around it, innermost first."""
        scopes = [self]
        while scopes[-1].parent:
            scopes.append(scopes[-1].parent)
        return scopes
