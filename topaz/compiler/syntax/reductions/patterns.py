"""Patterns."""

from typing import NamedTuple

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import BaseReductions, ident
from topaz.compiler.syntax.reductions.precedence import Chain, fold_chain
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code


class _Rest(NamedTuple):
    dots: Token
    pattern: tree.Pattern


def one_of(alternatives: list[tree.Pattern]) -> tree.Pattern:
    if len(alternatives) == 1:
        return alternatives[0]
    return tree.OrPattern(alternatives[0].lo, alternatives[-1].hi, alternatives)


class PatternReductions(BaseReductions):
    def or_pattern(self, alternatives: list[tree.Pattern]) -> tree.Pattern:
        return one_of(alternatives)

    def typed_pattern(
        self, others: list[tree.Pattern] | None, _bar: Token | None, name: Token, _colon: Token, written: tree.TypeExpr
    ) -> tree.Pattern:
        return one_of([*(others or ()), tree.TypedPattern(name.lo, written.hi, self.bound(name), written)])

    def wildcard_pattern(self, token: Token) -> tree.Pattern:
        return tree.WildcardPattern(token.lo, token.hi)

    def name_pattern(self, name: Token) -> tree.Pattern:
        if name.text == "None":
            return tree.ConstructorPattern(name.lo, name.hi, ident(name), [])
        return tree.NamePattern(name.lo, name.hi, ident(name))

    def literal_pattern(self, literal: tree.Literal | tree.Interpolation) -> tree.Pattern:
        return tree.LiteralPattern(literal.lo, literal.hi, literal)

    def unit_pattern(self, opener: Token, closer: Token) -> tree.Pattern:
        return self.literal_pattern(tree.UnitLiteral(opener.lo, closer.hi))

    def constructor_pattern(
        self, name: Token, _opener: Token, arguments: list[tree.Pattern] | None, closer: Token
    ) -> tree.Pattern:
        return tree.ConstructorPattern(name.lo, closer.hi, ident(name), arguments or [])

    def record_pattern(
        self, head: Token | None, opener: Token, fields: list[tree.FieldPattern], closer: Token
    ) -> tree.Pattern:
        return tree.RecordPattern((head or opener).lo, closer.hi, ident(head) if head else None, fields)

    def field_pattern(self, name: Token, _colon: Token, pattern: tree.Pattern) -> tree.FieldPattern:
        return tree.FieldPattern(name.lo, pattern.hi, ident(name), pattern, False)

    def shorthand_pattern(self, name: Token) -> tree.FieldPattern:
        return tree.FieldPattern(
            name.lo, name.hi, ident(name), tree.NamePattern(name.lo, name.hi, self.bound(name)), True
        )

    def rest_pattern(self, dots: Token, pattern: tree.Pattern | None) -> _Rest:
        return _Rest(dots, pattern or tree.WildcardPattern(dots.lo, dots.hi))

    def list_pattern(self, opener: Token, elements: list[tree.Pattern | _Rest] | None, closer: Token) -> tree.Pattern:
        pattern = tree.ListPattern(opener.lo, closer.hi, [], None, [])
        for element in elements or ():
            if not isinstance(element, _Rest):
                (pattern.after if pattern.rest else pattern.before).append(element)
            elif pattern.rest:
                advice = "keep one, as in `[first, ..middle, last]`"
                self.report(Code.UNEXPECTED_TOKEN, element.dots, "a list pattern has only one `..`", advice)
            else:
                pattern.rest = element.pattern
        return pattern

    def range_pattern(self, low: Chain, operator: Token, high: Chain) -> tree.Pattern:
        # The bounds hold arithmetic only, so there is no `by` to report.
        start, end = (fold_chain(bound, lambda _: None) for bound in (low, high))
        return tree.RangePattern(start.lo, end.hi, start, end, operator.kind == "..")
