"""Values that are one step away from what was meant: still wrapped, not yet called, or the `()` of a mutator."""

from topaz.compiler.advice.results import is_wrapped, unwrapping
from topaz.compiler.advice.site import Advice, Site, called_member, replacement
from topaz.compiler.checker import types
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree

_MAP_MEMBERS = ("get", "getOr", "set", "put", "update", "containsKey")
_COPYING = {"sort": "sorted()", "sortBy": "sortedBy(f)", "retain": "filter(f)"}


def one_step_away(site: Site, node: tree.Node) -> Advice | None:
    found = site.type(node)
    if is_wrapped(found):
        return unwrapping(site, node, found)
    if found.kind == "function" and not found.fixed_parameters:
        return site.rewrite(node, "it is a function: call it, as `$f()`", f=node)
    return of_unit(site, node) if found is types.UNIT else None


def of_unit(site: Site, node: tree.Node) -> Advice | None:
    """Why a value that was meant to be a collection is `()`."""
    let = site.declaration(node)
    origin = let.value if let else node
    if isinstance(origin, tree.Block) and not origin.statements and not origin.tail:
        text = "`{}` is an empty block, whose value is `()`; an empty Map is `let mut m: Map<string, int> = map {}`"
        is_keyed = site.problem.topic == Topic.NOT_INDEXABLE or site.text(site.node) in _MAP_MEMBERS
        fix = replacement(origin, "map {}") if is_keyed and not (let and let.annotation) else None
        return Advice(text, "Map and set literals", fix, site.label(origin, "this is `()`"))
    name = called_member(origin)
    if name == "reverse":
        text = (
            "`reverse` works in place and gives `()`: write `let mut copy = [...xs]; copy.reverse()`, then use `copy`"
        )
        return Advice(text, "Reversing")
    if name in ("sort", "sortBy", "retain", "push", "insert", "add", "clear"):
        other = f"`{_COPYING[name]}` gives a new Array" if name in _COPYING else "call it as a statement of its own"
        return Advice(f"`{name}` changes its receiver in place and gives `()`; {other}", "Array")
    binding = site.facts.names.get(origin.callee) if isinstance(origin, tree.Call) else None
    if binding and binding.kind == "function":
        text = f"`{binding.name.text}` gives `()`: end it with its result, with no `;` after it, and declare `-> Type`"
        return Advice(text, "Declaring functions")
    return None
