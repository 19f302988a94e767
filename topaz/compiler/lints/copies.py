"""Where a variable's value was copied from, and how a change to it is stored back there."""

from typing import NamedTuple

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.shapes import root_binding
from topaz.compiler.lints.walk import Walk
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_MOST_STEPS = 8


class Original(NamedTuple):
    description: str
    storing: str
    """Help that says how to store the copy back."""
    collection: Binding | None = None
    """For an element, the variable that holds it."""
    parameter: Binding | None = None
    is_returned: bool = False
    """It is the result of a call, which may or may not have come out of a collection."""


def original_of(walk: Walk, copy: Binding) -> Original | None:
    """Follows `let mut a = found`, `case Some(found)`, `m.get(key)` and the like back to their source."""
    name, binding = copy.name.text, copy
    for _ in range(_MOST_STEPS):
        if binding.module is not walk.module:
            return None
        if binding.kind == "parameter":
            storing = f"return `{name}`, and have the caller store the result"
            return Original(f"the argument for `{binding.name.text}`", storing, parameter=binding)
        source = _source_of(walk, binding)
        if source is None:
            return None
        if binding.kind == "loop":
            return _element_of_a_loop(walk, source, name)
        source = unwrapped(walk, source)
        if not isinstance(source, tree.Name):
            return place_of(walk, source, name)
        earlier = walk.facts.names.get(source)
        if earlier is None or earlier.kind == "mut":
            return Original(f"`{source.text}`", f"store it back with `{source.text} = {name}`") if earlier else None
        binding = earlier
    return None


def _source_of(walk: Walk, binding: Binding) -> tree.Expr | None:
    holder = walk.parents.get(binding.declaration)
    if isinstance(holder, tree.For | tree.ForClause) and binding.kind == "loop":
        return holder.iterable
    match = walk.parents.get(holder) if isinstance(holder, tree.Arm) else None
    return match.scrutinee if isinstance(match, tree.Match) else walk.bound_value(binding)


def unwrapped(walk: Walk, value: tree.Expr) -> tree.Expr:
    while True:
        value = without_parens(value)
        plan = walk.library_call(value)
        if isinstance(value, tree.Propagate):
            value = value.value
        elif isinstance(value, tree.Binary) and value.operator == "??":
            value = value.left
        elif isinstance(value, tree.Match) and walk.kind(value.scrutinee) in ("Option", "Result"):
            value = value.scrutinee
        elif plan and plan.receiver and plan.member.qualified_name in ("Option.okOr", "Option.okOrElse"):
            value = plan.receiver
        elif opened := _opened_by_a_helper(value):
            value = opened
        else:
            return value


def _opened_by_a_helper(call: tree.Expr) -> tree.Expr | None:
    """The `o` of `unwrap(o)`, as a fix writes it."""
    if not (isinstance(call, tree.Call) and isinstance(call.callee, tree.Name) and call.arguments):
        return None
    is_helper = call.callee.text.rstrip("0123456789") in ("unwrap", "unwrapOk")
    return call.arguments[0] if is_helper and isinstance(call.arguments[0], tree.Expr) else None


def place_of(walk: Walk, source: tree.Expr, name: str) -> Original | None:
    """`name` holds the copy."""
    shown, plan = walk.quote(source, "the element"), walk.library_call(source)
    if isinstance(source, tree.Index | tree.Member):
        collection = root_binding(walk, source) if isinstance(source, tree.Index) else None
        return Original(f"`{shown}`", f"store it back with `{shown} = {name}`", collection)
    if (
        plan
        and plan.receiver
        and plan.arguments
        and walk.member_called(source) in ("Map.get", "Map.getOr", "Array.get")
    ):
        holder, key = walk.quote(plan.receiver, "collection"), walk.quote(plan.arguments[0][0], "key")
        store = f"{holder}[{key}] = {name}" if plan.member.table.name == "Array" else f"{holder}.insert({key}, {name})"
        return Original(f"a value in `{holder}`", f"store it back with `{store}`", root_binding(walk, plan.receiver))
    if isinstance(source, tree.Call) and plan is None:
        return Original(
            f"what `{walk.quote(source.callee, 'the call')}` gives",
            f"store `{name}` back where it belongs",
            is_returned=True,
        )
    return None


def _element_of_a_loop(walk: Walk, iterable: tree.Expr, name: str) -> Original | None:
    collection = root_binding(walk, iterable)
    if isinstance(iterable, tree.Member) and walk.kind(iterable.receiver) == "Map":
        table = walk.quote(iterable.receiver, "map")
        storing = f"loop with `for {{ key, value }} in {table}.entries`, and end with `{table}.insert(key, {name})`"
        return Original(f"a value in `{table}`", storing, collection)
    if walk.kind(iterable) != "Array":
        return None
    array = walk.quote(iterable, "items")
    storing = f"loop with `for i in 0..<{array}.length`, and store it back with `{array}[i] = {name}`"
    return Original(f"an element of `{array}`", storing, collection)
