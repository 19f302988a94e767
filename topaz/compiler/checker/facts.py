"""The checked tree is the syntax tree together with these tables, which say what each node turned out to mean."""

from __future__ import annotations

from collections import ChainMap
from typing import NamedTuple

from topaz.compiler.checker.latitude import LatitudeUse, Pardon
from topaz.compiler.checker.symbols import Alias, Binding, Namespace, Scope
from topaz.compiler.checker.types import Function, Nominal, Protocol, Type, parts_of
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member

VARIADIC, SPREAD = -1, -2

Arguments = list[tuple[tree.Expr, int]]
"""The arguments in written order, each with its parameter's position (not counting `self`), VARIADIC or SPREAD."""


class FunctionCall(NamedTuple):
    """The callee evaluates to a function that takes these arguments. Only a declared one can have some omitted."""

    function: Function
    arguments: Arguments


class MethodCall(NamedTuple):
    function: Function
    receiver: tree.Expr
    arguments: Arguments


class LibraryCall(NamedTuple):
    """`type_argument` is the `Row` of `JSON.parseAs<Row>(...)`, for a member that needs its type at run time.

    Its records keep their fields in the written order (`types.listed_structural`).
    """

    member: Member
    receiver: tree.Expr | None
    arguments: Arguments
    type_argument: Type | None = None


class ProtocolCall(NamedTuple):
    """The arguments are all positional."""

    protocol: Protocol
    method: str
    arguments: list[tree.Expr]


class Construction(NamedTuple):
    """Of an enum value, or of a newtype, whose `variant` is its own name."""

    nominal: Nominal
    variant: str
    arguments: list[tree.Expr]


class Unwrap(NamedTuple):
    """A newtype's `value()`."""

    receiver: tree.Expr


class DynamicCall(NamedTuple):
    """The arguments are bound at run time. If the callee is a `DynamicMember`, it may be an `impl` method."""

    reaches_methods: bool = True


class Field(NamedTuple):
    position: int


class LibraryMember(NamedTuple):
    """A property, a constant, or a method that is taken as a value."""

    member: Member


class DynamicMember(NamedTuple):
    """Looked up at run time. A mutator is a fault if the receiver's path begins at `immutable_root`."""

    immutable_root: str | None


CallPlan = FunctionCall | MethodCall | LibraryCall | ProtocolCall | Construction | Unwrap | DynamicCall
MemberPlan = Field | LibraryMember | DynamicMember | Construction


class Expansion(NamedTuple):
    """A pipeline or `?.`: `subject` is evaluated, it (or its payload) is bound, and `body` gives the result.

    The body is a call or member access that the checker built around the written parts. It reads the binding
    through `Placeholder` nodes.
    """

    subject: tree.Expr
    binding: Binding
    body: tree.Expr


class Place(NamedTuple):
    """Where something is declared."""

    module: Module
    name: tree.Ident


class Facts:
    def __init__(self) -> None:
        self.types: dict[tree.Node, Type] = {}
        """Of an expression; of the value that a pattern is tried on; of a written type; of a parameter."""
        self.names: dict[tree.Expr, Binding] = {}
        """For a name, a `_` and a module's `namespace.member`."""
        self.built_ins: dict[tree.Name, Member] = {}
        """A name in neither this table nor `names` is `None`, or the head of a construction or call."""
        self.definitions: dict[tree.Ident, Binding] = {}
        """The alternatives of an or-pattern share their bindings."""
        self.functions: dict[tree.FunctionDecl | tree.Lambda, Function] = {}
        self.calls: dict[tree.Call, CallPlan] = {}
        self.members: dict[tree.Member, MemberPlan] = {}
        self.expansions: dict[tree.Expr, Expansion] = {}
        self.nominals: dict[tree.Node, Nominal] = {}
        """For a type's declaration, a record's construction, and a pattern that is known to name the type or its
        variant. Any other name or constructor pattern is compared with the value's own variants at run time."""
        self.jumps: dict[tree.Break | tree.Continue, tree.Node] = {}
        """The loop that each is aimed at."""
        self.exhaustive: set[tree.Match] = set()
        """Those whose unguarded arms are known to cover the scrutinee's type."""
        self.escapes: set[tree.Node] = set()
        """Each `return`, `?`, `break` and `continue` that would leave a deferred action or a `concurrent` arm."""
        self.guards: dict[tree.Node, Type] = {}
        """Where a value that the checker could not vouch for enters typed code: the type that it must conform to.
        On a compound assignment, that value is the operation's result."""
        self.faults: dict[tree.Node, tuple[str, str]] = {}
        """Accepted nodes that can only fault: the code and message. A `let`, assignment or call first runs its
        operands."""
        self.distrusted: dict[tree.Node, str] = {}
        """Where a value can get past the guards, as when `?` returns an `Err` from a lambda of type `int`, and why."""
        self.type_arguments: dict[Type, list[Type]] = {}
        """What the calls of a generic function have given for each of its type parameters."""
        self.taken_as: dict[tree.Node, Type] = {}
        """The type that is expected where a function of partly unknown type is passed or stored."""
        self.assignments: dict[tree.Assign, None] = {}
        self.is_sharpened = False
        """Whether `sharpening` has made these. It is not tried again, so the tree may be changed afterwards."""
        self.main: Binding | None = None
        self.latitude: list[LatitudeUse] = []
        """Where a form that the language rejects was accepted on the spot."""
        self.pardons: list[Pardon] = []

        self.namespaces: dict[Module, Namespace] = {}
        self.scopes: dict[tree.Node, Scope] = {}
        """For each node that opens one; a module's is under its `Program`."""
        self.mentions: dict[tree.Node, Place] = {}
        """The declaration of each mentioned type, field, variant, method, protocol and selected import."""
        self.aliases: dict[tree.NamedType, Alias] = {}

    def overlay(self) -> Facts:
        """Facts whose tables show these, and keep their own entries to themselves."""
        layer = Facts()
        vars(layer).update((name, ChainMap({}, table)) for name, table in vars(self).items() if isinstance(table, dict))
        return layer

    def own_version_of(self, type_: Type) -> Type | None:
        """A type from another check of the same unit. None if it names a type that is not declared yet."""
        own: dict[Type, Type] = {}
        for part in sorted(parts_of(type_), key=lambda part: part.depth):
            arguments = tuple(own[argument] for argument in part.arguments)
            if part.kind != "nominal":
                own[part] = part.with_arguments(arguments)
            elif nominal := self.nominals.get(part.nominal.declaration):
                own[part] = nominal.type.with_arguments(arguments)
            else:
                return None
        return own[type_]

    def bindings_by_name(self, module: Module) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        for name, binding in self.definitions.items():
            if binding.module is module:
                found.setdefault(name.text, []).append(binding)
        return found
