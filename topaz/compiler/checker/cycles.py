"""Declarations that lead back to themselves, as the default does in `record R { next: Option<R> = Some(R {}) }`."""

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from topaz.compiler.checker.facts import Facts
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_T = TypeVar("_T")


def leading_to_a_cycle(needs: dict[_T, set[_T]]) -> set[_T]:
    sorter, rest = TopologicalSorter(needs), set(needs)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        sorter.done(*ready)
        rest.difference_update(ready)
    return rest


def recursive_defaults(facts: Facts) -> set[tree.FieldDecl]:
    """Evaluating a default is not a call, but these count as calls, or nothing would stop them."""
    needs: dict[tree.FieldDecl, set[tree.FieldDecl]] = {}
    for declaration in facts.nominals:
        for field in declaration.fields if isinstance(declaration, tree.RecordDecl) else ():
            needs[field] = set()
            for node in descendants(field.default) if field.default else ():
                if isinstance(node, tree.Update) and node in facts.nominals and not node.spread:
                    given = {written.name.text for written in node.fields}
                    needs[field] |= {other for name, other in facts.nominals[node].fields.items() if name not in given}
    return leading_to_a_cycle(needs)
