"""Whether two expressions may give the very same collection. It errs towards yes."""

from functools import cached_property

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.relations import is_plain, overlap
from topaz.compiler.checker.retesting import tested_groups
from topaz.compiler.checker.types import Type
from topaz.compiler.checker.value_flow import Holder, ValueFlow
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree


class Aliases:
    def __init__(self, unit: Unit, facts: Facts) -> None:
        self._unit = unit
        self._facts = facts

    @cached_property
    def _flow(self) -> ValueFlow:
        return ValueFlow(self._unit, self._facts)

    @cached_property
    def _tested(self) -> set[Holder]:
        """An empty array passes a test for any element type, so one in these groups may be held under two types."""
        return tested_groups(self._facts, self._flow)

    def may_be_one(self, one: tree.Expr, other: tree.Expr) -> bool:
        a, b = self._facts.types[one], self._facts.types[other]
        are_collections = {a.kind, b.kind} <= {"Array", "Map", "Set"}
        if are_collections and a.kind != b.kind:
            return False
        group = self._flow.group_of(one)
        if group != self._flow.group_of(other):
            return False
        return not (are_collections and _share_no_element(a, b)) or group in self._tested


def _share_no_element(a: Type, b: Type) -> bool:
    return is_plain(a) and is_plain(b) and not overlap(a.arguments[0], b.arguments[0])
