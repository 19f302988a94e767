"""Comparisons and logic give a bool or fault, whatever their operands are.

The language still calls `cell != None` Unknown, because `None` alone does not say what Option it is. Left at that,
each `if cell != None` would test that its condition is a bool.
"""

from copy import copy

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.types import BOOL, UNKNOWN
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_GIVE_A_BOOL = ("==", "!=", "<", "<=", ">", ">=", "in", "&&", "||", "!")


def with_truth_values_known(facts: Facts) -> Facts:
    tests = {node for node, found in facts.types.items() if found is UNKNOWN and _is_a_test(node)}
    if not tests:
        return facts
    known = copy(facts)
    known.types = facts.types | dict.fromkeys(tests, BOOL)
    known.guards = {node: wanted for node, wanted in facts.guards.items() if wanted is not BOOL or node not in tests}
    return known


def _is_a_test(node: tree.Node) -> bool:
    bare = without_parens(node) if isinstance(node, tree.Paren) else node
    return isinstance(bare, tree.Binary | tree.Unary) and bare.operator in _GIVE_A_BOOL
