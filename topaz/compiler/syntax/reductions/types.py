"""Types as written."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import BaseReductions, ident
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code


class TypeReductions(BaseReductions):
    def union_type(self, members: list[tree.TypeExpr]) -> tree.TypeExpr:
        if len(members) == 1:
            return members[0]
        flat: list[tree.TypeExpr] = []
        for member in members:
            flat += member.members if isinstance(member, tree.UnionType) else [member]
        return tree.UnionType(members[0].lo, members[-1].hi, flat)

    def union_with_function(self, members: list[tree.TypeExpr], _bar: Token, last: tree.TypeExpr) -> tree.TypeExpr:
        return self.union_type([*members, last])

    def named_type(
        self,
        first: Token,
        _dot: Token | None,
        second: Token | None,
        _opener: Token | None,
        arguments: list[tree.TypeExpr] | None,
        closer: Token | None,
    ) -> tree.TypeExpr:
        name = second or first
        return tree.NamedType(
            first.lo, (closer or name).hi, ident(first) if second else None, ident(name), arguments or []
        )

    def record_type(self, opener: Token, fields: list[tree.FieldType], closer: Token) -> tree.TypeExpr:
        return tree.RecordType(opener.lo, closer.hi, fields)

    def field_type(self, name: Token, _colon: Token, written: tree.TypeExpr) -> tree.FieldType:
        return tree.FieldType(name.lo, written.hi, ident(name), written)

    def paren_type(self, opener: Token, inner: tree.TypeExpr | None, closer: Token) -> tree.TypeExpr:
        if inner is None:
            return tree.LiteralType(opener.lo, closer.hi, tree.UnitLiteral(opener.lo, closer.hi))
        # There is no node for the parentheses, and a span that ended inside them would cut its parent's short.
        inner.lo, inner.hi = opener.lo, closer.hi
        return inner

    def literal_type(self, literal: tree.Literal | tree.Interpolation) -> tree.TypeExpr:
        if isinstance(literal, tree.Interpolation):
            message = "an interpolated or tagged string is not allowed in a type"
            self.report(Code.UNEXPECTED_TOKEN, literal, message, "use `string`, or write a literal brace as `\\{`")
            literal = tree.StringLiteral(literal.lo, literal.hi, "", "")
        return tree.LiteralType(literal.lo, literal.hi, literal)

    def simple_function_type(
        self, opener: Token, parameter: tree.TypeExpr | None, _closer: Token, _arrow: Token, result: tree.TypeExpr
    ) -> tree.TypeExpr:
        parameters = [self.parameter_type(None, parameter)] if parameter else []
        return tree.FunctionType(opener.lo, result.hi, parameters, result)

    def function_type(
        self, opener: Token, parameters: list[tree.ParameterType], _closer: Token, _arrow: Token, result: tree.TypeExpr
    ) -> tree.TypeExpr:
        return tree.FunctionType(opener.lo, result.hi, parameters, result)

    def lone_variadic_type(self, dots: Token, written: tree.TypeExpr) -> list[tree.ParameterType]:
        return [self.parameter_type(dots, written)]

    def parameter_types(
        self, dots: Token | None, written: tree.TypeExpr, _comma: Token, rest: list[tree.ParameterType] | None
    ) -> list[tree.ParameterType]:
        return [self.parameter_type(dots, written), *(rest or ())]

    def parameter_type(self, dots: Token | None, written: tree.TypeExpr) -> tree.ParameterType:
        return tree.ParameterType((dots or written).lo, written.hi, written, dots is not None)
