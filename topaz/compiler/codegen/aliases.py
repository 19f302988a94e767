"""Whether two expressions may give the very same collection. It errs towards yes."""

from functools import cached_property

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.relations import is_plain, overlap
from topaz.compiler.checker.types import Type
from topaz.compiler.checker.value_flow import ValueFlow
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree


class Aliases:
    def __init__(self, unit: Unit, facts: Facts) -> None:
        self._unit = unit
        self._facts = facts

    @cached_property
    def _flow(self) -> ValueFlow:
        return ValueFlow(self._unit, self._facts)

    def may_be_one(self, one: tree.Expr, other: tree.Expr) -> bool:
        types = self._facts.types
        return not _are_apart(types[one], types[other]) and self._flow.group_of(one) == self._flow.group_of(other)


def _are_apart(a: Type, b: Type) -> bool:
    """Whether no collection that has an element can be of both types."""
    if not {a.kind, b.kind} <= {"Array", "Map", "Set"}:
        return False
    return a.kind != b.kind or (is_plain(a) and is_plain(b) and not overlap(a.arguments[0], b.arguments[0]))
