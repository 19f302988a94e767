"""Drops the guard from a collection that is built on the spot out of parts that surely fit.

The language gives `[for _ in 0..<n => []]` the type `Array<Array<Unknown>>`, so it is tested as it enters a variable of
the type `Array<Array<int>>`. The test is cheap, but every later store into such an array would have to be reported
(`checker.retesting`), and no bounds could be found for the elements of any array.
"""

from collections.abc import Iterable
from copy import copy

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.types import Type, primitive_of
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import branch_values

_Parts = Iterable[tuple[tree.Node | None, Type]]

_SCALARS = ("int", "float", "string", "bool")


def with_fresh_collections_typed(facts: Facts) -> Facts:
    typed: dict[tree.Node, Type] = {}
    for node, wanted in facts.guards.items():
        if not wanted.loose and wanted.kind in ("Array", "Map", "Set", "structural", "Option"):
            typed |= _types_that_fit(facts, node, wanted)
    if not typed:
        return facts
    known = copy(facts)
    known.types = facts.types | typed
    known.guards = {node: wanted for node, wanted in facts.guards.items() if node not in typed}
    return known


def _types_that_fit(facts: Facts, whole: tree.Node, wanted: Type) -> dict[tree.Node, Type]:
    """The type to give each part that builds something. Empty unless the whole surely has the wanted type."""
    typed: dict[tree.Node, Type] = {}
    pending: list[tuple[tree.Node | None, Type]] = [(whole, wanted)]
    for node, type_ in pending:
        if node is None or not isinstance(node, tree.Expr) or (node is not whole and node in facts.guards):
            return {}
        found = facts.types[node]
        if node is not whole and (found is type_ or (type_.kind in _SCALARS and primitive_of(found) is type_)):
            continue
        parts = _parts_of(facts, node, type_)
        if parts is None:
            return {}
        typed[node] = type_
        pending += parts
    return typed


def _parts_of(facts: Facts, node: tree.Expr, wanted: Type) -> _Parts | None:
    """Each with the type that it must have. None unless the node makes a new value of the wanted kind."""
    kind, arguments = wanted.kind, wanted.arguments
    if branches := branch_values(node):
        return [(branch, wanted) for branch in branches]
    if (isinstance(node, tree.ArrayLiteral) and kind == "Array") or (
        isinstance(node, tree.SetLiteral) and kind == "Set"
    ):
        return [(element, arguments[0]) for element in node.elements]
    if isinstance(node, tree.MapLiteral) and kind == "Map":
        return [pair for entry in node.entries for pair in zip((entry.key, entry.value), arguments, strict=True)]
    if isinstance(node, tree.Comprehension) and kind == node.kind:
        return zip([node.key, node.value] if node.key else [node.value], arguments, strict=True)
    if isinstance(node, tree.For) and kind == "Array":
        return [(node.body, arguments[0])]
    if isinstance(node, tree.RecordLiteral) and kind == "structural":
        given = {field.name.text: field.value for field in node.fields}
        is_whole = len(node.fields) == len(given) == len(arguments)
        return zip(map(given.get, wanted.field_names), arguments, strict=True) if is_whole else None
    if isinstance(node, tree.Name) and kind == "Option":
        return [] if node not in facts.names and node not in facts.built_ins else None  # it is `None`
    plan = facts.calls.get(node) if isinstance(node, tree.Call) else None
    return [] if isinstance(plan, LibraryCall) and plan.member.qualified_name == "Map.new" and kind == "Map" else None
