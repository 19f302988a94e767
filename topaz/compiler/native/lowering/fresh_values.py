"""Guards that need no test, because the value is built on the spot from parts that fit.

The checker types `[for _ in rows => []]` as an array of arrays of Unknown, and guards it where an `Array<Array<int>>`
is wanted. But the way that it is written shows that it fits, and nothing else holds it that could change that.
"""

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.relations import surely_conforms
from topaz.compiler.checker.types import Type
from topaz.compiler.native.eligibility import is_opaque
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import branch_values

_EMPTY_WITHOUT_ARGUMENTS = {"Array.of": "Array", "Map.new": "Map", "Set.of": "Set"}


def fits_as_written(facts: Facts, node: tree.Node | None, wanted: Type) -> bool:
    if node is None:
        return False
    known, wanted = facts.types.get(node, types.UNKNOWN), types.unlisted(wanted)
    if is_opaque(wanted) or (not known.loose and surely_conforms(known, wanted)):
        return True
    if branches := branch_values(node):
        return all(fits_as_written(facts, branch, wanted) for branch in branches)
    parts = _parts(facts, node, wanted)
    return parts is not None and all(fits_as_written(facts, part, type_) for part, type_ in parts)


def _parts(facts: Facts, node: tree.Node, wanted: Type) -> list[tuple[tree.Node | None, Type]] | None:
    """Each with the type that it must have. None unless the node builds a new value of the wanted kind."""
    held = wanted.arguments
    match node, wanted.kind:
        case tree.ArrayLiteral(elements=elements), "Array":
            return [(each.value, wanted) if isinstance(each, tree.Spread) else (each, held[0]) for each in elements]
        case tree.SetLiteral(elements=members), "Set":
            return [(member, held[0]) for member in members]
        case tree.MapLiteral(entries=entries), "Map":
            return [pair for entry in entries for pair in ((entry.key, held[0]), (entry.value, held[1]))]
        case tree.Comprehension(kind=built, key=key, value=value), kind if built == kind:
            return [(key, held[0]), (value, held[1])] if key else [(value, held[0])]
        case tree.For(body=body), "Array":
            return [(body, held[0])]
        case tree.RecordLiteral(fields=fields), "structural":
            given = {field.name.text: field.value for field in fields}
            is_alike = given.keys() == set(wanted.field_names)
            return (
                [(given[name], type_) for name, type_ in zip(wanted.field_names, held, strict=True)]
                if is_alike
                else None
            )
        case tree.Call(arguments=[]) as call, kind:
            plan = facts.calls.get(call)
            name = plan.member.qualified_name if isinstance(plan, LibraryCall) else ""
            return [] if _EMPTY_WITHOUT_ARGUMENTS.get(name) == kind else None
    return None
