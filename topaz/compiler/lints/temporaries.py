"""Changes to a collection that no one keeps: a new Array, or the default of a lookup."""

from topaz.compiler.checker.facts import LibraryCall, LibraryMember
from topaz.compiler.lints.shapes import root_of, through_a_view
from topaz.compiler.lints.walk import Walk, reads, reads_call
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code

_ADDING = ("Array.push", "Array.insert", "Map.insert", "Map.update", "Set.add")
_COPYING = ("Array.sorted", "Array.sortedBy", "Array.slice", "Array.filter", "Array.map", "Set.toArray")


@reads_call(*_ADDING, "Array.sort", "Array.sortBy", "Array.reverse", "Array.retain", "Array.clear")
def _changed_temporary(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    assert plan.receiver
    receiver = without_parens(plan.receiver)
    view = walk.facts.members.get(receiver) if isinstance(receiver, tree.Member) else None
    is_view = isinstance(view, LibraryMember) and view.member.table.name == "Map"
    if is_view or walk.member_called(receiver) in _COPYING:
        shown = walk.quote(receiver, "...")
        message = f"`{plan.member.name}` changes a new Array that nothing keeps"
        advice = f"keep it first: write `let mut items = {shown}`, then call `items.{plan.member.name}` and use `items`"
        walk.warn(Code.LOST_UPDATE, node, message, advice, "Array")
    elif lookup := _unstored_default(walk, receiver):
        table, key, default = lookup
        if plan.member.qualified_name == "Array.push" and default == "[]":
            item = walk.quote(arguments[0], "item")
            advice = f"write `{table}.update({key}, [{item}], old => [...old, {item}])`"
        else:
            advice = f"first write `if !{table}.containsKey({key}) {{ {table}.insert({key}, {default}) }}`"
        message = "`getOr` does not store its default, so for a new key this change is lost"
        walk.warn(Code.MISUSED_LIBRARY_CALL, node, message, advice, "Counting and grouping")


@reads(tree.Assign)
def _assigned_in_a_view(walk: Walk, node: tree.Assign) -> None:
    if (view := through_a_view(walk, node.target)) and walk.kind(view.receiver) == "Map":
        table = walk.quote(view.receiver, "map")
        message = f"`{view.name.text}` gives a new Array that nothing keeps, so this does not change `{table}`"
        advice = f"store the changed value under its key, with `{table}.insert(key, value)`"
        walk.warn(Code.LOST_UPDATE, node.target, message, advice, "Map")


@reads(tree.Let)
def _changed_default(walk: Walk, node: tree.Let) -> None:
    """`let mut items = groups.getOr(key, [])`, then `items.push(x)`, and no `insert`."""
    lookup = _unstored_default(walk, without_parens(node.value)) if node.mutable else None
    if lookup is None or not isinstance(node.pattern, tree.NamePattern):
        return
    name = node.pattern.name
    calls = [_addition_to(walk, use) for use in walk.uses.get(walk.facts.definitions[name], ())]
    if calls and calls[0] and all(calls):
        table, key, _ = lookup
        message = "the default is not stored in the Map, so for a new key this change is lost"
        advice = f"store it back with `{table}.insert({key}, {name.text})`"
        walk.warn(Code.MISUSED_LIBRARY_CALL, calls[0], message, advice, "Counting and grouping")


def _addition_to(walk: Walk, use: tree.Name) -> tree.Node | None:
    call = walk.parents.get(walk.parents[use])
    plan = walk.library_call(call)
    return call if plan and plan.receiver is use and plan.member.qualified_name in _ADDING else None


def _unstored_default(walk: Walk, value: tree.Expr) -> tuple[str, str, str] | None:
    """The `m`, `k` and `d` of `m.getOr(k, d)` or `m.get(k) ?? d`, unless `k` is sure to be there."""
    lookup = value.left if isinstance(value, tree.Binary) and value.operator == "??" else value
    plan = walk.library_call(lookup)
    if not (plan and plan.receiver and plan.member.qualified_name in ("Map.get", "Map.getOr") and plan.arguments):
        return None
    key = plan.arguments[0][0]
    default = value.right if isinstance(value, tree.Binary) else plan.arguments[-1][0]
    if default is key or isinstance(default, tree.Name) or _may_be_prepared(walk, plan.receiver, key):
        return None
    return walk.quote(plan.receiver, "map"), walk.quote(key, "key"), walk.quote(default, "...")


def _may_be_prepared(walk: Walk, table: tree.Expr, key: tree.Expr) -> bool:
    """Whether the key may have been put in: the Map is filled anywhere above, or its literal has the key."""
    binding = walk.facts.names.get(root_of(table))
    if binding is None:
        return False
    made = walk.bound_value(binding)
    if isinstance(made, tree.MapLiteral) and made.entries:
        written = {walk.source_of(entry.key) for entry in made.entries}
        if not isinstance(key, tree.Literal) or walk.source_of(key) in written:
            return True
    elif isinstance(made, tree.Comprehension):
        return True
    return walk.state(_first_insertions).get(walk.source_of(table), table.lo) < table.lo


def _first_insertions(walk: Walk) -> dict[str, int]:
    """Where each Map, known by its text, is first filled or asked for a key."""
    found: dict[str, int] = {}
    for node in walk.all_nodes():
        plan = walk.library_call(node)
        if plan and plan.receiver and plan.member.qualified_name in ("Map.insert", "Map.update", "Map.containsKey"):
            found.setdefault(walk.source_of(plan.receiver), node.lo)
    return found
