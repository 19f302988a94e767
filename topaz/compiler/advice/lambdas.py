"""Rewrites that need to look inside a lambda: a `forEach` into a loop, a comparator into a key."""

import re

from topaz.compiler.advice.site import Advice, Site, called_member, positional
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Edit, Fix

BY_KEY = (
    "sorting takes a key, not a comparator: `sortBy(x => x.key)` in place, or `sortedBy(x => x.key)` for a new Array; "
    "for descending numbers negate the key, as in `sortedBy(x => -x)`"
)
_KEYED = {"sort": "sortBy", "sortBy": "sortBy", "sorted": "sortedBy", "sortedBy": "sortedBy"}
_LONGEST_BODY = 2000


def _only_lambda(call: tree.Call, parameters: int) -> tree.Lambda | None:
    arguments = positional(call) or []
    only = arguments[0] if len(arguments) == 1 and call.hi - call.lo <= _LONGEST_BODY else None
    return only if isinstance(only, tree.Lambda) and len(only.parameters) == parameters else None


def as_loop(site: Site, access: tree.Member, call: tree.Call) -> Fix | None:
    step = _only_lambda(call, 1)
    is_plain = site.found.kind in ("Array", "Set", "range") and not access.optional and "{" not in site.text(access)
    parent = site.parent(call)
    if not (step and is_plain and site.is_statement(call) and isinstance(parent, tree.ExprStatement | tree.Block)):
        return None
    if any(isinstance(node, tree.Return | tree.Propagate) for node in descendants(step.body)):
        return None
    body = site.text(step.body) if isinstance(step.body, tree.Block) else f"{{ {site.text(step.body)} }}"
    end = ";" if isinstance(parent, tree.Block) else ""
    loop = f"for {step.parameters[0].name.text} in {site.text(access.receiver)} {body}{end}"
    return Fix("make it a `for` loop", (Edit(call.lo, call.hi, loop),))


def by_key(site: Site, call: tree.Call) -> Advice:
    """`(a, b) => a.age - b.age` sorts by `a.age`, and with its sides swapped by `-a.age`."""
    comparator, advice = _only_lambda(call, 2), Advice(BY_KEY, "Sorting")
    body = comparator.body if comparator else None
    if not (
        comparator and isinstance(body, tree.Binary) and body.operator == "-" and isinstance(call.callee, tree.Member)
    ):
        return advice
    first, second = (parameter.name.text for parameter in comparator.parameters)
    sides = [re.fullmatch(r"(\w+)((?:\.\w+)*)", site.text(side)) for side in (body.left, body.right)]
    if not (sides[0] and sides[1]) or sides[0][2] != sides[1][2] or {sides[0][1], sides[1][1]} != {first, second}:
        return advice
    sign = "" if sides[0][1] == first else "-"
    keyed = f"{_KEYED[called_member(call)]}({first} => {sign}{first}{sides[0][2]})"
    return advice._replace(fix=Fix(f"replace with `{keyed}`", (Edit(call.callee.name.lo, call.hi, keyed),)))
