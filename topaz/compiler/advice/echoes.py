"""Errors that only follow from `Math` being given ints: it answers with a float, which then fits nowhere."""

from itertools import islice

from topaz.compiler.advice.site import Advice, Site, kind_of, positional
from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_KEEP_INTS = ("Math.abs", "Math.min", "Math.max", "Math.floor", "Math.ceil", "Math.round")
_MOST_NODES = 60
_MOST_EXPRESSIONS = 8


def is_math_on_ints(site: Site, node: tree.Node) -> bool:
    plan = site.facts.calls.get(node) if isinstance(node, tree.Call) else None
    if not (isinstance(node, tree.Call) and isinstance(plan, LibraryCall) and plan.member.qualified_name in _KEEP_INTS):
        return False
    arguments = positional(node) or []
    return bool(arguments) and all(site.kind(given) == "int" or is_math_on_ints(site, given) for given in arguments)


def blame_math(site: Site) -> Advice | None:
    """Converting to fit that float would turn the rest of the program into floats."""
    is_mix = {kind_of(site.found), kind_of(site.wanted)} == {"int", "float"}
    parent = site.parent(site.node) if is_mix else None
    if parent is None or is_math_on_ints(site, parent):
        return None
    expressions = [parent if isinstance(parent, tree.Call) and site.kind(site.node) == "int" else site.node]
    for expression in islice(expressions, _MOST_EXPRESSIONS):
        for node in islice(descendants(expression), _MOST_NODES):
            if is_math_on_ints(site, node):
                text = "`Math` gives floats; for ints use `a.atLeast(b)`, `a.atMost(b)` and `/`, which truncates"
                return Advice(text, "int", labels=() if node is site.node else site.label(node, "this is a float"))
            if let := site.declaration(node):
                expressions.append(let.value)
    return None
