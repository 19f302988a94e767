"""Loops whose body changes the collection that they go through.

A `for` walks a copy that is taken at the start. Python's `enumerate` and JavaScript's `forEach` walk the collection
itself, so that `xs[i + 1] += x` changes the `x` of the next round. No fix may turn one into the other.
"""

from topaz.compiler.advice.site import Advice, Site, called_member
from topaz.compiler.advice.survey import plain
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, pattern_names

# By name, since the body may not have been mended yet.
_STORING = ("set", "put", "insert", "update")
_CHANGING = frozenset(
    """push append add extend unshift pushback pushfront pop shift popleft popfront remove removeat delete splice clear
    retain sort sortby reverse swap""".split()  # noqa: SIM905
)


def minding_the_loop(site: Site, advice: Advice, walked: tree.Node, collections: list[tree.Node]) -> Advice:
    """For a fix of `walked`, which goes through the collections, and may be the head of a `for`."""
    loop = site.parent(walked)
    if not isinstance(loop, tree.For):
        return advice
    position = next((name.text for name in pattern_names(loop.pattern)), "")
    if not any(is_changed_in(site, loop.body, collection, position) for collection in collections):
        return advice
    return advice.doubted().adding("the loop walks a copy, and will not see its own changes: read by position or key")


def is_changed_in(site: Site, body: tree.Node, collection: tree.Node, position: str) -> bool:
    """Whether a later round could tell. It cannot after a store at the round's own position, or before a `break`."""
    name = site.text(collection)
    return any(
        _changes(site, node, name, position) and not _ends_the_loop(site, node, body) for node in descendants(body)
    )


def _changes(site: Site, node: tree.Node, name: str, position: str) -> bool:
    if isinstance(node, tree.Assign):
        target = node.target
        while isinstance(target, tree.Member):
            target = target.receiver
        return (
            isinstance(target, tree.Index) and site.text(target.array) == name and site.text(target.index) != position
        )
    if not (isinstance(node, tree.Call) and isinstance(node.callee, tree.Member)):
        return False
    member, receiver = plain(called_member(node)), node.callee.receiver
    if member not in (*_CHANGING, *_STORING) or site.text(receiver) != name:
        return False
    is_keyed = member in _STORING and site.kind(receiver) == "Map" and bool(node.arguments)
    return not (is_keyed and site.text(node.arguments[0]) == position)


def _ends_the_loop(site: Site, node: tree.Node, body: tree.Node) -> bool:
    block = site.enclosing(node, tree.Block)
    last = block and (block.tail or block.statements[-1])
    last = last.expr if isinstance(last, tree.ExprStatement) else last
    is_nested = site.enclosing(node, tree.For, tree.While, tree.Loop, tree.Lambda) is not site.parent(body)
    return isinstance(last, tree.Return) or (isinstance(last, tree.Break) and not is_nested)
