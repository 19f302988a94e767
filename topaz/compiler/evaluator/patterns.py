"""Trying a pattern on a value."""

from topaz.compiler.checker.constants import literal_value, range_bound
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.evaluator.machine import Machine, Scope, blaming
from topaz.compiler.syntax import tree
from topaz.runtime import members
from topaz.runtime.compare import equal
from topaz.runtime.conformance import conforms
from topaz.runtime.operators import no_fit
from topaz.runtime.values import ERR, NOTHING, OK, SOME, Value

_BUILT_IN_SHAPES = {shape.name: shape for shape in (SOME, NOTHING, OK, ERR)}


def matches(m: Machine, pattern: tree.Pattern, value: Value, scope: Scope) -> bool:
    """Defines the pattern's names in the scope if it fits."""
    attempt = _Attempt(m, scope)
    if not attempt.fits(pattern, value):
        return False
    for binding, part in attempt.bound.items():
        m.define(binding, scope, part)
    return True


def destructure(m: Machine, pattern: tree.Pattern, value: Value, scope: Scope) -> None:
    if not matches(m, pattern, value, scope):
        blaming(pattern, scope, no_fit, value)


class _Attempt:
    def __init__(self, m: Machine, scope: Scope) -> None:
        self.m = m
        self.scope = scope
        self.bound: dict[Binding, Value] = {}

    def fits(self, node: tree.Pattern, value: Value) -> bool:
        facts = self.m.facts
        blaming(node, self.scope, self.m.refuse, node)
        match node:
            case tree.NamePattern(name=name):
                return members.fits_name(value, name.text) and self.bind(name, value)
            case tree.TypedPattern(name=name, type=written):
                return conforms(value, self.m.type(facts.types[written])) and self.bind(name, value)
            case tree.LiteralPattern(literal=tree.Literal() as literal):
                return equal(literal_value(literal), value)
            case tree.RangePattern():
                low, high = range_bound(node.low) or 0, range_bound(node.high) or 0
                return type(value) is int and low <= value < high + node.inclusive
            case tree.ConstructorPattern():
                return self.is_built_by(node, value) and self.all_fit(node.arguments, value[1:])
            case tree.RecordPattern():
                names = [field.name.text for field in node.fields]
                if not (self.is_declared_by(node, value) if node.head else members.has_fields(value, names)):
                    return False
                parts = [value[value[0].positions[name]] for name in names]
                return self.all_fit([field.pattern for field in node.fields], parts)
            case tree.ListPattern():
                return type(value) is list and self.array_fits(node, value)
            case tree.OrPattern():
                return any(self.fits(alternative, value) for alternative in node.alternatives)
        return True

    def bind(self, name: tree.Ident, value: Value) -> bool:
        """A name that the checker took for a variant has no binding."""
        if binding := self.m.facts.definitions.get(name):
            self.bound[binding] = value
        return True

    def all_fit(self, patterns: list[tree.Pattern], values: Value) -> bool:
        return all(self.fits(pattern, value) for pattern, value in zip(patterns, values, strict=True))

    def is_declared_by(self, node: tree.Pattern, value: Value) -> bool:
        return type(value) is tuple and value[0].declaration is self.m.declaration(self.m.facts.nominals[node])

    def is_built_by(self, node: tree.ConstructorPattern, value: Value) -> bool:
        name, count = node.name.text, len(node.arguments)
        if name in _BUILT_IN_SHAPES:
            return type(value) is tuple and value[0] is _BUILT_IN_SHAPES[name]
        nominal = self.m.facts.nominals.get(node)
        if nominal and nominal.kind == "newtype":  # it may be imported under another name
            return self.is_declared_by(node, value) and count == 1
        return members.is_constructed(value, name, count)

    def array_fits(self, node: tree.ListPattern, items: list[Value]) -> bool:
        start, end = len(node.before), len(items) - len(node.after)
        if node.rest is None:
            return len(items) == start and self.all_fit(node.before, items)
        parts = [*items[:start], items[start:end], *items[end:]]
        return start <= end and self.all_fit([*node.before, node.rest, *node.after], parts)
