"""What names stand for. Symbols compare by identity."""

from __future__ import annotations

from topaz.compiler.checker import types
from topaz.compiler.checker.types import UNKNOWN, Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member

RESERVED_METHOD_NAMES = frozenset(
    """add addDays asArray asBool asInt asString at atLeast atMost byteLength clear close codePointAt contains
    containsKey copy day decodeUtf8 difference div end endsWith entries extension fileName fill filter find findAll
    flatMap fragment get getOr groups host indexOf insert intersection isEmpty isMatch isNull join keys kind
    lastIndexOf length map mapValues mod month named normalize numberText okOr okOrElse parent parts path pop push
    query read reduce remove removeAt replace replaceAll retain reverse round scalars scale scheme set slice sort
    sortBy sorted sortedBy split start startsWith tag text toArray toBase64 toBytes toHex toInt toIso toString trim
    trimEnd trimStart union update value values withExtension write year""".split()  # noqa: SIM905
)
"""Every built-in member of every type. It is spelled out so that checking an `impl` need not load the library."""


class Function:
    """What a call knows of its callee. `names` is empty for a function that is known only by its type.

    `parameters` leaves out a method's `self` and the variadic parameter, whose element type is `variadic`.
    `result` is None until the body of a function with no declared result has been checked.
    """

    def __init__(
        self,
        name: str,
        parameters: tuple[Type, ...],
        result: Type | None,
        *,
        variadic: Type | None = None,
        names: tuple[str, ...] = (),
        defaulted: tuple[bool, ...] = (),
        variables: tuple[Type, ...] = (),
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.result = result
        self.variadic = variadic
        self.names = names
        self.defaulted = defaulted or (False,) * len(parameters)
        self.variables = variables
        self.declaration: tree.FunctionDecl | None = None
        self.module: Module | None = None
        self.receiver: Type | None = None
        self.member: Member | None = None

    @classmethod
    def of_type(cls, function: Type) -> Function:
        variadic = function.arguments[-2] if function.detail else None
        return cls("", function.fixed_parameters, function.arguments[-1], variadic=variadic)

    @property
    def type(self) -> Type:
        rest = (self.variadic,) if self.variadic else ()
        return types.function((*self.parameters, *rest), self.result or UNKNOWN, bool(rest))

    def __str__(self) -> str:
        if self.member:
            return self.member.text
        labels = [f"{name}: " for name in self.names] or [""] * len(self.parameters)
        shown = [
            f"{label}{parameter}{' = ...' if defaulted else ''}"
            for label, parameter, defaulted in zip(labels, self.parameters, self.defaulted, strict=True)
        ]
        if self.variadic:
            shown.append(f"...{self.variadic}")
        variables = f"<{', '.join(map(str, self.variables))}>" if self.variables else ""
        return f"{self.name}{variables}({', '.join(shown)}) -> {self.result or UNKNOWN}"


class Binding:
    """`kind` is `let`, `mut`, `const`, `function`, `parameter`, `pattern`, `loop` or `using`; or `temporary` for the
    value of a pipeline or the payload of a `?.`, which has no name in the source.
    """

    __slots__ = ("declaration", "function", "item", "kind", "module", "name", "reached", "type")

    def __init__(self, name: tree.Ident, kind: str, type_: Type, module: Module, declaration: tree.Node) -> None:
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


class Protocol:
    """In `methods`, `SELF` stands for the conforming type."""

    def __init__(self, name: str, declaration: tree.ProtocolDecl | None = None, module: Module | None = None) -> None:
        self.name = name
        self.declaration = declaration
        self.module = module
        self.methods: dict[str, Function] = {}


class TypeVariable:
    def __init__(self, name: str) -> None:
        self.name = name
        self.bounds: list[Protocol] = []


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


class Nominal:
    """A `record`, `enum` or `newtype` (`kind`).

    `variants` maps each variant of an enum to its payloads. A record or newtype has one entry, under its own name:
    the field types in declaration order, or the base. Structural types in them are listed (`types.listed_structural`).
    """

    def __init__(self, kind: str, declaration: tree.TypeDecl, module: Module) -> None:
        self.kind = kind
        self.name = declaration.name.text
        self.declaration = declaration
        self.module = module
        self.variables: tuple[Type, ...] = ()
        self.variants: dict[str, tuple[Type, ...]] = {}
        self.variant_names: dict[str, tree.Ident] = {}
        self.fields: dict[str, tree.FieldDecl] = {}
        self.positions: dict[str, int] = {}
        """Where each field is in a value's tuple."""
        self.methods: dict[str, Function] = {}
        self.derived: set[Protocol] = set()
        self.implemented: dict[Protocol, dict[str, Function]] = {}

    @property
    def type(self) -> Type:
        return types.make("nominal", self.variables, self)

    def instantiate(self, part: Type, instance: Type) -> Type:
        """One of the declared parts, as an instance of this type has it."""
        return types.substitute(types.unlisted(part), dict(zip(self.variables, instance.arguments, strict=True)))

    def parts(self, instance: Type, variant: str | None = None) -> list[Type]:
        return [self.instantiate(part, instance) for part in self.variants[variant or self.name]]

    def field_type(self, instance: Type, name: str) -> Type:
        return self.instantiate(self.variants[self.name][self.positions[name] - 1], instance)


def nominal_of(type_: Type, kind: str | None = None) -> Nominal | None:
    if type_.kind != "nominal" or (kind and type_.detail.kind != kind):
        return None
    nominal: Nominal = type_.detail
    return nominal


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
