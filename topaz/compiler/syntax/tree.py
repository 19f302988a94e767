"""The syntax tree. `lo..hi` index the source string.

Nodes compare and hash by identity, so later phases keep what they learn in tables keyed by node. No node appears twice.
"""

from __future__ import annotations

from typing import ClassVar

from topaz.compiler.syntax.node_classes import node_class


@node_class
class Node:
    lo: int
    hi: int
    child_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that hold a node, a list of nodes, or None."""


@node_class
class Ident(Node):
    """A name that is declared or selected, not looked up as a value."""

    text: str


# Types as written
class TypeExpr(Node):
    __slots__ = ()


@node_class
class NamedType(TypeExpr):
    namespace: Ident | None
    name: Ident
    arguments: list[TypeExpr]


@node_class
class UnionType(TypeExpr):
    members: list[TypeExpr]


@node_class
class FieldType(Node):
    name: Ident
    type: TypeExpr


@node_class
class RecordType(TypeExpr):
    fields: list[FieldType]


@node_class
class ParameterType(Node):
    type: TypeExpr
    variadic: bool


@node_class
class FunctionType(TypeExpr):
    parameters: list[ParameterType]
    result: TypeExpr


@node_class
class LiteralType(TypeExpr):
    """A literal as a type, `null` and `()` included."""

    literal: Literal


# Expressions
class Expr(Node):
    __slots__ = ()


class Literal(Expr):
    __slots__ = ()


@node_class
class IntLiteral(Literal):
    """Every literal beyond 64 bits has the value 2**63, which the checker rejects."""

    value: int


@node_class
class FloatLiteral(Literal):
    value: float
    text: str


@node_class
class BoolLiteral(Literal):
    value: bool


class NullLiteral(Literal):
    __slots__ = ()


class UnitLiteral(Literal):
    __slots__ = ()


@node_class
class StringLiteral(Literal):
    """A string with no tag and no interpolation. `raw` is the text between its quotes."""

    value: str
    raw: str


@node_class
class Interpolation(Expr):
    """A tagged or interpolated string: n values between n + 1 decoded parts."""

    tag: str | None
    parts: list[str]
    values: list[Expr]


@node_class
class Name(Expr):
    text: str


class Placeholder(Expr):
    __slots__ = ()


@node_class
class Paren(Expr):
    inner: Expr


@node_class
class Block(Expr):
    """`tail` is a last expression with no `;` after it, and is not among the statements."""

    statements: list[Statement]
    tail: Expr | None


@node_class
class Spread(Node):
    value: Expr


@node_class
class ArrayLiteral(Expr):
    elements: list[Expr | Spread]


@node_class
class SetLiteral(Expr):
    elements: list[Expr]


@node_class
class MapEntry(Node):
    key: Expr
    value: Expr


@node_class
class MapLiteral(Expr):
    entries: list[MapEntry]


@node_class
class FieldValue(Node):
    """`name: value` in a record, a named argument or a `concurrent` arm."""

    name: Ident
    value: Expr


@node_class
class RecordLiteral(Expr):
    fields: list[FieldValue]


@node_class
class Update(Expr):
    """`base { ... }`: builds a declared record or updates a value, as name lookup decides."""

    base: Expr
    spread: Expr | None
    fields: list[FieldValue]


@node_class
class ForClause(Node):
    pattern: Pattern
    iterable: Expr


@node_class
class Comprehension(Expr):
    """`kind` is Array, Set or Map; only a Map has a `key`. An `if` clause is its condition."""

    kind: str
    clauses: list[ForClause | Expr]
    key: Expr | None
    value: Expr


@node_class
class If(Expr):
    """`otherwise` is a block, or the `If` or `Match` of an `else if`."""

    condition: Expr
    then: Block
    otherwise: Expr | None


@node_class
class Arm(Node):
    """`case p => return e` has a block of one `Return` as its body, both with the span of `return e`."""

    pattern: Pattern
    guard: Expr | None
    body: Expr


@node_class
class Match(Expr):
    """`form` is `match`, or `if let` or `while let` where the parser wrote the arm `_` itself."""

    scrutinee: Expr
    arms: list[Arm]
    form: str


@node_class
class For(Expr):
    pattern: Pattern
    iterable: Expr
    body: Block


@node_class
class Loop(Expr):
    """A label's text has no leading quote."""

    label: Ident | None
    body: Block


@node_class
class Duration(Node):
    """Every duration beyond 64 bits has the value 2**64, which the checker rejects."""

    millis: int


@node_class
class Concurrent(Expr):
    timeout: Duration | None
    arms: list[FieldValue]
    otherwise: Block | None


@node_class
class Parameter(Node):
    """Only a lambda's parameters and `self` lack an annotation."""

    name: Ident
    annotation: TypeExpr | None
    default: Expr | None
    variadic: bool


@node_class
class Lambda(Expr):
    parameters: list[Parameter]
    body: Expr


@node_class
class Unary(Expr):
    operator: str
    operand: Expr


@node_class
class Binary(Expr):
    """Every infix operator but ranges and `|>`, as it is spelled at `operator_lo`."""

    operator: str
    left: Expr
    right: Expr
    operator_lo: int


@node_class
class Range(Expr):
    low: Expr
    high: Expr
    inclusive: bool
    step: Expr | None


@node_class
class Pipe(Expr):
    value: Expr
    stage: Expr


@node_class
class Call(Expr):
    callee: Expr
    type_arguments: list[TypeExpr]
    arguments: list[Expr | Spread | FieldValue]


@node_class
class Index(Expr):
    array: Expr
    index: Expr


@node_class
class Member(Expr):
    """`a.m`, `a?.m` (optional) or `a |> .m` (piped)."""

    receiver: Expr
    name: Ident
    optional: bool
    piped: bool


@node_class
class Propagate(Expr):
    """`value?`"""

    value: Expr


# Patterns
class Pattern(Node):
    __slots__ = ()


class WildcardPattern(Pattern):
    __slots__ = ()


@node_class
class NamePattern(Pattern):
    """Binds the name, unless the checker finds a variant of that name."""

    name: Ident


@node_class
class TypedPattern(Pattern):
    name: Ident
    type: TypeExpr


@node_class
class LiteralPattern(Pattern):
    literal: Literal | Interpolation


@node_class
class RangePattern(Pattern):
    low: Expr
    high: Expr
    inclusive: bool


@node_class
class ConstructorPattern(Pattern):
    """`Name(p, ...)`; also a bare `None`, with no arguments."""

    name: Ident
    arguments: list[Pattern]


@node_class
class FieldPattern(Node):
    """The shorthand `{ f }` has a `NamePattern` with an `Ident` of its own."""

    name: Ident
    pattern: Pattern
    shorthand: bool


@node_class
class RecordPattern(Pattern):
    head: Ident | None
    fields: list[FieldPattern]


@node_class
class ListPattern(Pattern):
    """A bare `..` is a wildcard `rest`. Without a rest, `after` is empty."""

    before: list[Pattern]
    rest: Pattern | None
    after: list[Pattern]


@node_class
class OrPattern(Pattern):
    alternatives: list[Pattern]


# Statements
class Statement(Node):
    __slots__ = ()


@node_class
class ExprStatement(Statement):
    expr: Expr


@node_class
class Assign(Statement):
    """`operator` is `=`, `+=`, `??=` and so on."""

    target: Expr
    operator: str
    value: Expr


@node_class
class Return(Statement):
    value: Expr | None


@node_class
class Break(Statement):
    label: Ident | None
    value: Expr | None


@node_class
class Continue(Statement):
    label: Ident | None


@node_class
class Defer(Statement):
    action: Expr


@node_class
class While(Statement):
    """`while let` is a `while true` whose one statement is a `Match`."""

    condition: Expr
    body: Block


@node_class
class Using(Statement):
    name: Ident
    value: Expr
    body: Block


@node_class
class Exportable(Statement):
    """The span of an exported declaration begins at `export`."""

    exported: bool


@node_class
class Let(Exportable):
    """`let x: T` is a `NamePattern` with an annotation."""

    mutable: bool
    pattern: Pattern
    annotation: TypeExpr | None
    value: Expr


@node_class
class Const(Exportable):
    name: Ident
    annotation: TypeExpr | None
    value: Expr


@node_class
class TypeParameter(Node):
    name: Ident
    bounds: list[Ident]


@node_class
class Signature(Node):
    name: Ident
    type_parameters: list[TypeParameter]
    parameters: list[Parameter]
    result: TypeExpr | None


@node_class
class FunctionDecl(Exportable):
    signature: Signature
    body: Block


@node_class
class TypeDecl(Exportable):
    name: Ident
    type_parameters: list[Ident]


@node_class
class AliasDecl(TypeDecl):
    type: TypeExpr


@node_class
class NewtypeDecl(TypeDecl):
    base: TypeExpr


@node_class
class Variant(Node):
    name: Ident
    payloads: list[TypeExpr]


@node_class
class EnumDecl(TypeDecl):
    derives: list[Ident]
    variants: list[Variant]


@node_class
class FieldDecl(Node):
    name: Ident
    type: TypeExpr
    default: Expr | None


@node_class
class RecordDecl(TypeDecl):
    derives: list[Ident]
    fields: list[FieldDecl]


@node_class
class ImplDecl(Statement):
    """`impl target` or `impl protocol<target>`."""

    protocol: Ident | None
    target: Ident
    methods: list[FunctionDecl]


@node_class
class ProtocolDecl(Statement):
    name: Ident
    type_parameters: list[Ident]
    methods: list[Signature]


@node_class
class ImportName(Node):
    name: Ident
    alias: Ident | None


@node_class
class Import(Statement):
    """`names` is None for a namespace import."""

    path: list[Ident]
    alias: Ident | None
    names: list[ImportName] | None


@node_class
class Program(Node):
    """Every top-level item is a statement; there is no tail."""

    items: list[Statement]
