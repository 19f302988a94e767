"""Expressions."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import ident, label
from topaz.compiler.syntax.reductions.literals import LiteralReductions, duration
from topaz.compiler.syntax.reductions.precedence import Chain, fold_chain
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Edit, Fix

_Clauses = list[tree.ForClause | tree.Expr]
_Fields = list[tree.FieldValue]


class ExpressionReductions(LiteralReductions):
    def fold(self, chain: Chain) -> tree.Expr:
        expr: tree.Expr = chain[0] if len(chain) == 1 else fold_chain(chain, self._stray_by)
        return expr

    def _stray_by(self, token: Token) -> None:
        advice = "a step follows a range directly, with no parentheses between them: `0..10 by 2`"
        self.report(Code.UNEXPECTED_TOKEN, token, "`by` does not follow a range here", advice)

    def extend_chain(self, chain: Chain, operator: Token, operand: tree.Expr) -> Chain:
        chain += (operator, operand)
        return chain

    def fold_with_lambda(self, chain: Chain, operator: Token, operand: tree.Expr) -> tree.Expr:
        return self.fold(self.extend_chain(chain, operator, operand))

    def pipe_field(self, chain: Chain, _pipe: Token, _dot: Token, name: Token) -> Chain:
        receiver = self.fold(chain)
        return [tree.Member(receiver.lo, name.hi, receiver, ident(name), False, True)]

    def compose(self, first: Token, second: Token) -> Token:
        return Token(">>", ">>", first.lo, second.hi)

    def prefixed(self, operator: Token, operand: tree.Expr) -> tree.Expr:
        if operator.kind == "~":
            advice = "use `!` on a bool; for an int, `~n` is `-n - 1`"
            edits = (Edit(operator.lo, operator.hi, "("), Edit(operand.hi, operand.hi, ").__invert__()"))
            message = "Topaz has no bit operators, and `~` is reserved"
            self.report(Code.BIT_OPERATOR, operator, message, advice, Fix("use arithmetic", edits))
        return tree.Unary(operator.lo, operand.hi, operator.kind, operand)

    def power(self, base: tree.Expr, operator: Token, exponent: tree.Expr) -> tree.Expr:
        return tree.Binary(base.lo, exponent.hi, "**", base, exponent, operator.lo)

    def bare_lambda(self, name: Token, _arrow: Token, body: tree.Expr) -> tree.Expr:
        return tree.Lambda(name.lo, body.hi, [self.lambda_param(name, None, None)], body)

    def listed_lambda(
        self, opener: Token, parameters: list[tree.Parameter] | None, _closer: Token, _arrow: Token, body: tree.Expr
    ) -> tree.Expr:
        return tree.Lambda(opener.lo, body.hi, parameters or [], body)

    def lambda_param(self, name: Token, _colon: Token | None, annotation: tree.TypeExpr | None) -> tree.Parameter:
        return tree.Parameter(name.lo, (annotation or name).hi, self.bound(name), annotation, None, False)

    def name(self, token: Token) -> tree.Expr:
        return tree.Name(token.lo, token.hi, token.text)

    def placeholder(self, token: Token) -> tree.Expr:
        return tree.Placeholder(token.lo, token.hi)

    def paren(self, opener: Token, inner: tree.Expr | None, closer: Token) -> tree.Expr:
        return tree.Paren(opener.lo, closer.hi, inner) if inner else tree.UnitLiteral(opener.lo, closer.hi)

    def call(
        self,
        callee: tree.Expr,
        type_arguments: list[tree.TypeExpr] | None,
        _opener: Token,
        arguments: list[tree.Expr | tree.Spread | tree.FieldValue] | None,
        closer: Token,
    ) -> tree.Expr:
        return tree.Call(callee.lo, closer.hi, callee, type_arguments or [], arguments or [])

    def index(self, array: tree.Expr, _opener: Token, index: tree.Expr, closer: Token) -> tree.Expr:
        return tree.Index(array.lo, closer.hi, array, index)

    def member(self, receiver: tree.Expr, selector: Token, name: Token) -> tree.Expr:
        return tree.Member(receiver.lo, name.hi, receiver, ident(name), selector.kind == "?.", False)

    def propagate(self, value: tree.Expr, mark: Token) -> tree.Expr:
        return tree.Propagate(value.lo, mark.hi, value)

    def spread(self, dots: Token, value: tree.Expr) -> tree.Spread:
        return tree.Spread(dots.lo, value.hi, value)

    def field_init(self, name: Token, _colon: Token, value: tree.Expr) -> tree.FieldValue:
        return tree.FieldValue(name.lo, value.hi, ident(name), value)

    def record_literal(self, opener: Token, fields: _Fields, closer: Token) -> tree.Expr:
        return tree.RecordLiteral(opener.lo, closer.hi, fields)

    def update(self, base: tree.Expr, _opener: Token, fields: _Fields | None, closer: Token) -> tree.Expr:
        return tree.Update(base.lo, closer.hi, base, None, fields or [])

    def spread_update(
        self,
        base: tree.Expr,
        _opener: Token,
        _dots: Token,
        spread: tree.Expr,
        _comma: Token | None,
        fields: _Fields | None,
        closer: Token,
    ) -> tree.Expr:
        return tree.Update(base.lo, closer.hi, base, spread, fields or [])

    def array_literal(self, opener: Token, elements: list[tree.Expr | tree.Spread] | None, closer: Token) -> tree.Expr:
        return tree.ArrayLiteral(opener.lo, closer.hi, elements or [])

    def set_literal(self, word: Token, _opener: Token, elements: list[tree.Expr] | None, closer: Token) -> tree.Expr:
        return tree.SetLiteral(word.lo, closer.hi, elements or [])

    def map_literal(self, word: Token, _opener: Token, entries: list[tree.MapEntry] | None, closer: Token) -> tree.Expr:
        return tree.MapLiteral(word.lo, closer.hi, entries or [])

    def map_entry(self, key: tree.Expr, _colon: Token, value: tree.Expr) -> tree.MapEntry:
        return tree.MapEntry(key.lo, value.hi, key, value)

    def first_clause(self, word: Token, pattern: tree.Pattern, _in: Token, iterable: tree.Expr) -> _Clauses:
        return self.for_clause([], word, pattern, _in, iterable)

    def for_clause(
        self, clauses: _Clauses, word: Token, pattern: tree.Pattern, _in: Token, iterable: tree.Expr
    ) -> _Clauses:
        clauses.append(tree.ForClause(word.lo, iterable.hi, pattern, iterable))
        return clauses

    def array_comprehension(
        self, opener: Token, clauses: _Clauses, _arrow: Token, value: tree.Expr, closer: Token
    ) -> tree.Expr:
        return tree.Comprehension(opener.lo, closer.hi, "Array", clauses, None, value)

    def set_comprehension(
        self, word: Token, _opener: Token, clauses: _Clauses, _arrow: Token, value: tree.Expr, closer: Token
    ) -> tree.Expr:
        return tree.Comprehension(word.lo, closer.hi, "Set", clauses, None, value)

    def map_comprehension(
        self, word: Token, _opener: Token, clauses: _Clauses, _arrow: Token, entry: tree.MapEntry, closer: Token
    ) -> tree.Expr:
        return tree.Comprehension(word.lo, closer.hi, "Map", clauses, entry.key, entry.value)

    def if_expr(
        self, word: Token, condition: tree.Expr, then: tree.Block, _else: Token | None, otherwise: tree.Expr | None
    ) -> tree.Expr:
        return tree.If(word.lo, (otherwise or then).hi, condition, then, otherwise)

    def if_let(
        self,
        word: Token,
        _let: Token,
        pattern: tree.Pattern,
        _equals: Token,
        scrutinee: tree.Expr,
        then: tree.Block,
        _else: Token | None,
        otherwise: tree.Expr | None,
    ) -> tree.Expr:
        rest = otherwise or tree.Block(then.hi, then.hi, [], None)
        arms = [
            tree.Arm(pattern.lo, then.hi, pattern, None, then),
            tree.Arm(rest.lo, rest.hi, tree.WildcardPattern(rest.lo, rest.lo), None, rest),
        ]
        return tree.Match(word.lo, rest.hi, scrutinee, arms, "if let")

    def match_expr(
        self, word: Token, scrutinee: tree.Expr, _opener: Token, arms: list[tree.Arm | None], closer: Token
    ) -> tree.Expr:
        return tree.Match(word.lo, closer.hi, scrutinee, [arm for arm in arms if arm], "match")

    def case_arm(
        self,
        word: Token,
        pattern: tree.Pattern,
        _if: Token | None,
        guard: tree.Expr | None,
        _arrow: Token,
        body: tree.Expr | tree.Return,
    ) -> tree.Arm:
        if isinstance(body, tree.Return):
            body = tree.Block(body.lo, body.hi, [body], None)
        return tree.Arm(word.lo, body.hi, pattern, guard, body)

    def for_expr(
        self, word: Token, pattern: tree.Pattern, _in: Token, iterable: tree.Expr, body: tree.Block
    ) -> tree.Expr:
        return tree.For(word.lo, body.hi, pattern, iterable, body)

    def loop_expr(self, word: Token, name: Token | None, body: tree.Block) -> tree.Expr:
        return tree.Loop(word.lo, body.hi, label(name), body)

    def timeout(self, _opener: Token, name: Token, _colon: Token, value: Token, _closer: Token) -> tree.Duration:
        if name.text != "timeout":
            fix = Fix("write `timeout`", (Edit(name.lo, name.hi, "timeout"),))
            message = "the only option of `concurrent` is `timeout`"
            self.report(Code.INVALID_CONCURRENT, name, message, "write `concurrent(timeout: 2s)`", fix)
        return duration(value)

    def concurrent_expr(
        self,
        word: Token,
        timeout: tree.Duration | None,
        _opener: Token,
        arms: list[tree.FieldValue | None],
        closer: Token,
        else_word: Token | None,
        otherwise: tree.Block | None,
    ) -> tree.Expr:
        expr = tree.Concurrent(word.lo, (otherwise or closer).hi, timeout, [arm for arm in arms if arm], otherwise)
        advice = "the two go together: `concurrent(timeout: 2s) { a: f() } else { { a: 0 } }`"
        if else_word and not timeout:
            self.report(Code.INVALID_CONCURRENT, else_word, "this `concurrent` has an `else` but no timeout", advice)
        elif timeout and not else_word:
            self.report(Code.INVALID_CONCURRENT, expr, "this `concurrent` has a timeout but no `else`", advice)
        return expr
