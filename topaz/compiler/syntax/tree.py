"""The syntax tree. `lo..hi` index the source string.

Nodes compare and hash by identity, so later phases keep what they learn in tables keyed by node. No node appears twice.
"""

from __future__ import annotations

import types
from functools import cache
from typing import ClassVar, TypeVar, cast, dataclass_transform

_N = TypeVar("_N", bound="Node")

# The annotations of fields that hold no node.
_PLAIN_DATA = ("bool", "int", "float", "str", "str | None", "list[str]")


@cache
def _initialiser(count: int) -> types.CodeType:
    """Of `def __init__(self, a0, a1): self.a0 = a0; self.a1 = a1`. Renaming these is far quicker than compiling."""
    names = [f"a{place}" for place in range(count)]
    defined: dict[str, types.FunctionType] = {}
    exec(f"def __init__(self, {', '.join(names)}): " + "; ".join(f"self.{name} = {name}" for name in names), defined)
    return defined["__init__"].__code__


@dataclass_transform(eq_default=False)
def _node(cls: type[_N]) -> type[_N]:
    """As `dataclass(slots=True, eq=False)`, which would take a fifth of the time of a whole `topaz check`."""
    own = {name: written for name, written in cls.__annotations__.items() if not written.startswith("ClassVar")}
    fields = (*getattr(cls, "__match_args__", ()), *own)
    initialiser = _initialiser(len(fields)).replace(co_varnames=("self", *fields), co_names=fields)
    members = {
        "__init__": types.FunctionType(initialiser, {}),
        "__doc__": cls.__doc__,
        "__annotations__": cls.__annotations__,
        "__slots__": tuple(own),
        "__match_args__": fields,
        "child_fields": (*cls.child_fields, *(name for name in own if own[name] not in _PLAIN_DATA)),
    }
    return cast("type[_N]", type(cls.__name__, cls.__bases__, members))


@_node
class Node:
    lo: int
    hi: int
    child_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that hold a node, a list of nodes, or None."""


@_node
class Ident(Node):
    """A name that is declared or selected, not looked up as a value."""

    text: str


# Types as written
class TypeExpr(Node):
    __slots__ = ()


@_node
class NamedType(TypeExpr):
    namespace: Ident | None
    name: Ident
    arguments: list[TypeExpr]


@_node
class UnionType(TypeExpr):
    members: list[TypeExpr]


@_node
class FieldType(Node):
    name: Ident
    type: TypeExpr


@_node
class RecordType(TypeExpr):
    fields: list[FieldType]


@_node
class ParameterType(Node):
    type: TypeExpr
    variadic: bool


@_node
class FunctionType(TypeExpr):
    parameters: list[ParameterType]
    result: TypeExpr


@_node
class LiteralType(TypeExpr):
    """A literal as a type, `null` and `()` included."""

    literal: Literal


# Expressions
class Expr(Node):
    __slots__ = ()


class Literal(Expr):
    __slots__ = ()


@_node
class IntLiteral(Literal):
    """Every literal beyond 64 bits has the value 2**63, which the checker rejects."""

    value: int


@_node
class FloatLiteral(Literal):
    value: float
    text: str


@_node
class BoolLiteral(Literal):
    value: bool


class NullLiteral(Literal):
    __slots__ = ()


class UnitLiteral(Literal):
    __slots__ = ()


@_node
class StringLiteral(Literal):
    """A string with no tag and no interpolation. `raw` is the text between its quotes."""

    value: str
    raw: str


@_node
class Interpolation(Expr):
    """A tagged or interpolated string: n values between n + 1 decoded parts."""

    tag: str | None
    parts: list[str]
    values: list[Expr]


@_node
class Name(Expr):
    text: str


class Placeholder(Expr):
    __slots__ = ()


@_node
class Paren(Expr):
    inner: Expr


@_node
class Block(Expr):
    """`tail` is a last expression with no `;` after it, and is not among the statements."""

    statements: list[Statement]
    tail: Expr | None


@_node
class Spread(Node):
    value: Expr


@_node
class ArrayLiteral(Expr):
    elements: list[Expr | Spread]


@_node
class SetLiteral(Expr):
    elements: list[Expr]


@_node
class MapEntry(Node):
    key: Expr
    value: Expr


@_node
class MapLiteral(Expr):
    entries: list[MapEntry]


@_node
class FieldValue(Node):
    """`name: value` in a record, a named argument or a `concurrent` arm."""

    name: Ident
    value: Expr


@_node
class RecordLiteral(Expr):
    fields: list[FieldValue]


@_node
class Update(Expr):
    """`base { ... }`: builds a declared record or updates a value, as name lookup decides."""

    base: Expr
    spread: Expr | None
    fields: list[FieldValue]


@_node
class ForClause(Node):
    pattern: Pattern
    iterable: Expr


@_node
class Comprehension(Expr):
    """`kind` is Array, Set or Map; only a Map has a `key`. An `if` clause is its condition."""

    kind: str
    clauses: list[ForClause | Expr]
    key: Expr | None
    value: Expr


@_node
class If(Expr):
    """`otherwise` is a block, or the `If` or `Match` of an `else if`."""

    condition: Expr
    then: Block
    otherwise: Expr | None


@_node
class Arm(Node):
    """`case p => return e` has a block of one `Return` as its body, both with the span of `return e`."""

    pattern: Pattern
    guard: Expr | None
    body: Expr


@_node
class Match(Expr):
    """`form` is `match`, or `if let` or `while let` where the parser wrote the arm `_` itself."""

    scrutinee: Expr
    arms: list[Arm]
    form: str


@_node
class For(Expr):
    pattern: Pattern
    iterable: Expr
    body: Block


@_node
class Loop(Expr):
    """A label's text has no leading quote."""

    label: Ident | None
    body: Block


@_node
class Duration(Node):
    """Every duration beyond 64 bits has the value 2**64, which the checker rejects."""

    millis: int


@_node
class Concurrent(Expr):
    timeout: Duration | None
    arms: list[FieldValue]
    otherwise: Block | None


@_node
class Parameter(Node):
    """Only a lambda's parameters and `self` lack an annotation."""

    name: Ident
    annotation: TypeExpr | None
    default: Expr | None
    variadic: bool


@_node
class Lambda(Expr):
    parameters: list[Parameter]
    body: Expr


@_node
class Unary(Expr):
    operator: str
    operand: Expr


@_node
class Binary(Expr):
    """Every infix operator but ranges and `|>`, as it is spelled at `operator_lo`."""

    operator: str
    left: Expr
    right: Expr
    operator_lo: int


@_node
class Range(Expr):
    low: Expr
    high: Expr
    inclusive: bool
    step: Expr | None


@_node
class Pipe(Expr):
    value: Expr
    stage: Expr


@_node
class Call(Expr):
    callee: Expr
    type_arguments: list[TypeExpr]
    arguments: list[Expr | Spread | FieldValue]


@_node
class Index(Expr):
    array: Expr
    index: Expr


@_node
class Member(Expr):
    """`a.m`, `a?.m` (optional) or `a |> .m` (piped)."""

    receiver: Expr
    name: Ident
    optional: bool
    piped: bool


@_node
class Propagate(Expr):
    """`value?`"""

    value: Expr


# Patterns
class Pattern(Node):
    __slots__ = ()


class WildcardPattern(Pattern):
    __slots__ = ()


@_node
class NamePattern(Pattern):
    """Binds the name, unless the checker finds a variant of that name."""

    name: Ident


@_node
class TypedPattern(Pattern):
    name: Ident
    type: TypeExpr


@_node
class LiteralPattern(Pattern):
    literal: Literal | Interpolation


@_node
class RangePattern(Pattern):
    low: Expr
    high: Expr
    inclusive: bool


@_node
class ConstructorPattern(Pattern):
    """`Name(p, ...)`; also a bare `None`, with no arguments."""

    name: Ident
    arguments: list[Pattern]


@_node
class FieldPattern(Node):
    """The shorthand `{ f }` has a `NamePattern` with an `Ident` of its own."""

    name: Ident
    pattern: Pattern
    shorthand: bool


@_node
class RecordPattern(Pattern):
    head: Ident | None
    fields: list[FieldPattern]


@_node
class ListPattern(Pattern):
    """A bare `..` is a wildcard `rest`. Without a rest, `after` is empty."""

    before: list[Pattern]
    rest: Pattern | None
    after: list[Pattern]


@_node
class OrPattern(Pattern):
    alternatives: list[Pattern]


# Statements
class Statement(Node):
    __slots__ = ()


@_node
class ExprStatement(Statement):
    expr: Expr


@_node
class Assign(Statement):
    """`operator` is `=`, `+=`, `??=` and so on."""

    target: Expr
    operator: str
    value: Expr


@_node
class Return(Statement):
    value: Expr | None


@_node
class Break(Statement):
    label: Ident | None
    value: Expr | None


@_node
class Continue(Statement):
    label: Ident | None


@_node
class Defer(Statement):
    action: Expr


@_node
class While(Statement):
    """`while let` is a `while true` whose one statement is a `Match`."""

    condition: Expr
    body: Block


@_node
class Using(Statement):
    name: Ident
    value: Expr
    body: Block


@_node
class Exportable(Statement):
    """The span of an exported declaration begins at `export`."""

    exported: bool


@_node
class Let(Exportable):
    """`let x: T` is a `NamePattern` with an annotation."""

    mutable: bool
    pattern: Pattern
    annotation: TypeExpr | None
    value: Expr


@_node
class Const(Exportable):
    name: Ident
    annotation: TypeExpr | None
    value: Expr


@_node
class TypeParameter(Node):
    name: Ident
    bounds: list[Ident]


@_node
class Signature(Node):
    name: Ident
    type_parameters: list[TypeParameter]
    parameters: list[Parameter]
    result: TypeExpr | None


@_node
class FunctionDecl(Exportable):
    signature: Signature
    body: Block


@_node
class TypeDecl(Exportable):
    name: Ident
    type_parameters: list[Ident]


@_node
class AliasDecl(TypeDecl):
    type: TypeExpr


@_node
class NewtypeDecl(TypeDecl):
    base: TypeExpr


@_node
class Variant(Node):
    name: Ident
    payloads: list[TypeExpr]


@_node
class EnumDecl(TypeDecl):
    derives: list[Ident]
    variants: list[Variant]


@_node
class FieldDecl(Node):
    name: Ident
    type: TypeExpr
    default: Expr | None


@_node
class RecordDecl(TypeDecl):
    derives: list[Ident]
    fields: list[FieldDecl]


@_node
class ImplDecl(Statement):
    """`impl target` or `impl protocol<target>`."""

    protocol: Ident | None
    target: Ident
    methods: list[FunctionDecl]


@_node
class ProtocolDecl(Statement):
    name: Ident
    type_parameters: list[Ident]
    methods: list[Signature]


@_node
class ImportName(Node):
    name: Ident
    alias: Ident | None


@_node
class Import(Statement):
    """`names` is None for a namespace import."""

    path: list[Ident]
    alias: Ident | None
    names: list[ImportName] | None


@_node
class Program(Node):
    """Every top-level item is a statement; there is no tail."""

    items: list[Statement]
