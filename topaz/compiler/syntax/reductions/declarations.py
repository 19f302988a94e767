"""Functions, types, `impl` and `protocol`."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import BaseReductions, ident, idents
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Edit, Fix

# A default that is one of these says what its parameter's type is. A whole number may be meant as a float.
_LITERAL_TYPES: dict[type, str] = {tree.FloatLiteral: "float", tree.BoolLiteral: "bool", tree.StringLiteral: "string"}


class DeclarationReductions(BaseReductions):
    def function_decl(self, signature: tree.Signature, body: tree.Block) -> tree.Statement:
        self._require_types(signature, may_take_self=True)
        return tree.FunctionDecl(signature.lo, body.hi, False, signature, body)

    def _require_types(self, signature: tree.Signature, may_take_self: bool) -> None:
        untyped = [parameter for parameter in signature.parameters if parameter.annotation is None]
        for parameter in untyped:
            name = parameter.name.text
            is_receiver = name == "self" and parameter is signature.parameters[0] and not parameter.variadic
            if is_receiver and may_take_self:
                continue
            advice = f"write `{name}: T`, where T is `int`, `float`, `string`, `bool`, `Array<int>` or another type"
            if is_receiver:
                advice = "in a protocol, write `value: Self`; a method is then called as `Protocol.method(value)`"
            fix = None
            if written := _LITERAL_TYPES.get(type(parameter.default)):
                advice = f"write `{name}: {written}`"
                fix = Fix(advice, (Edit(parameter.name.hi, parameter.name.hi, f": {written}"),))
            self.report(Code.UNEXPECTED_TOKEN, parameter.name, f"the parameter `{name}` needs a type", advice, fix)

    def signature(
        self,
        word: Token,
        name: Token,
        type_parameters: list[tree.TypeParameter] | None,
        _opener: Token,
        parameters: list[tree.Parameter] | None,
        closer: Token,
        _arrow: Token | None,
        result: tree.TypeExpr | None,
    ) -> tree.Signature:
        end = (result or closer).hi
        return tree.Signature(word.lo, end, ident(name), type_parameters or [], parameters or [], result)

    def bounded_param(self, name: Token, _colon: Token | None, bounds: list[Token] | None) -> tree.TypeParameter:
        return tree.TypeParameter(name.lo, (bounds[-1] if bounds else name).hi, ident(name), idents(bounds))

    def param(
        self,
        dots: Token | None,
        name: Token,
        _colon: Token | None,
        annotation: tree.TypeExpr | None,
        _equals: Token | None,
        default: tree.Expr | None,
    ) -> tree.Parameter:
        end = (default or annotation or name).hi
        return tree.Parameter((dots or name).lo, end, self.bound(name), annotation, default, dots is not None)

    def alias_decl(
        self, word: Token, name: Token, parameters: list[Token] | None, _equals: Token, written: tree.TypeExpr
    ) -> tree.Statement:
        return tree.AliasDecl(word.lo, written.hi, False, ident(name), idents(parameters), written)

    def newtype_decl(
        self, word: Token, name: Token, parameters: list[Token] | None, _equals: Token, base: tree.TypeExpr
    ) -> tree.Statement:
        return tree.NewtypeDecl(word.lo, base.hi, False, ident(name), idents(parameters), base)

    def derives(self, _word: Token, names: list[Token]) -> list[Token]:
        return names

    def enum_decl(
        self,
        word: Token,
        name: Token,
        parameters: list[Token] | None,
        derives: list[Token] | None,
        _opener: Token,
        variants: list[tree.Variant] | None,
        closer: Token,
    ) -> tree.Statement:
        return tree.EnumDecl(
            word.lo, closer.hi, False, ident(name), idents(parameters), idents(derives), variants or []
        )

    def variant(
        self, name: Token, _opener: Token | None, payloads: list[tree.TypeExpr] | None, closer: Token | None
    ) -> tree.Variant:
        return tree.Variant(name.lo, (closer or name).hi, ident(name), payloads or [])

    def record_decl(
        self,
        word: Token,
        name: Token,
        parameters: list[Token] | None,
        derives: list[Token] | None,
        _opener: Token,
        fields: list[tree.FieldDecl] | None,
        closer: Token,
    ) -> tree.Statement:
        if name.text in ("map", "set"):
            message = f"a record cannot be called `{name.text}`: `{name.text} {{ ... }}` is a collection literal"
            self.report(Code.RESERVED_NAME, name, message, "choose another name")
        return tree.RecordDecl(
            word.lo, closer.hi, False, ident(name), idents(parameters), idents(derives), fields or []
        )

    def field_decl(
        self, name: Token, _colon: Token, written: tree.TypeExpr, _equals: Token | None, default: tree.Expr | None
    ) -> tree.FieldDecl:
        return tree.FieldDecl(name.lo, (default or written).hi, ident(name), written, default)

    def impl_decl(
        self,
        word: Token,
        name: Token,
        _angle: Token | None,
        target: Token | None,
        _close_angle: Token | None,
        _opener: Token,
        members: list[object] | None,
        closer: Token,
    ) -> tree.Statement:
        methods = [member for member in members or () if isinstance(member, tree.FunctionDecl)]
        return tree.ImplDecl(word.lo, closer.hi, ident(name) if target else None, ident(target or name), methods)

    def protocol_decl(
        self,
        word: Token,
        name: Token,
        parameters: list[Token] | None,
        _opener: Token,
        members: list[object] | None,
        closer: Token,
    ) -> tree.Statement:
        methods = [member for member in members or () if isinstance(member, tree.Signature)]
        for method in methods:
            self._require_types(method, may_take_self=False)
        return tree.ProtocolDecl(word.lo, closer.hi, ident(name), idents(parameters), methods)
