"""Rewrites that need to look inside a lambda: a `forEach` into a loop, a comparator into a key."""

import re

from topaz.compiler.advice.live_loops import is_changed_in
from topaz.compiler.advice.site import Advice, Site, called_member, positional
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Edit, Fix, Helper

_BY_KEY = "sorting takes a key, not a comparator"
_WAYS = "`sortBy(x => x.key)` in place, or `sortedBy(x => x.key)` for a new Array; negate a number to descend"
_LONGEST_BODY = 4000


def only_argument(call: tree.Call) -> tree.Expr | None:
    arguments = positional(call) or []
    return arguments[0] if len(arguments) == 1 else None


def as_loop(site: Site, access: tree.Member, call: tree.Call) -> Fix | None:
    step, parent = only_argument(call), site.parent(call)
    is_plain = site.found.kind in ("Array", "Set", "range") and not access.optional and "{" not in site.text(access)
    if not (step and is_plain and site.is_statement(call) and isinstance(parent, tree.ExprStatement | tree.Block)):
        return None
    end = ";" if isinstance(parent, tree.Block) else ""
    if isinstance(step, tree.Name):
        return site.rewrite(call, f"`for each in $items {{ $step(each) }}{end}`", items=access.receiver, step=step).fix
    if not isinstance(step, tree.Lambda) or step.hi - step.lo > _LONGEST_BODY:
        return None
    if any(isinstance(node, tree.Return | tree.Propagate) for node in descendants(step.body)):
        return None
    names = [parameter.name.text for parameter in step.parameters]
    if is_changed_in(site, step.body, access.receiver, "".join(names[1:2])):
        return None
    needs: tuple[Helper, ...] = ()
    if len(names) == 1:
        before, after = f"for {names[0]} in ", ""
    elif len(names) == 2 and site.found.kind == "Array":
        helper = site.survey.helpers["enumerated"]
        before, after, needs = f"for {{ first: {names[1]}, second: {names[0]} }} in {helper.name}(", ")", (helper,)
    else:
        return None
    # The body is a lambda's already, so it stays as it is, and is no operand to keep from being repeated.
    opening, closing = (" ", end) if isinstance(step.body, tree.Block) else (" { ", f" }}{end}")
    edits = (
        Edit(call.lo, call.lo, before),
        Edit(access.receiver.hi, step.body.lo, after + opening),
        Edit(step.body.hi, call.hi, closing),
    )
    return Fix("make it a `for` loop", edits, needs)


def with_comparator(site: Site, call: tree.Call, is_in_place: bool) -> Advice:
    """`(a, b) => a.age - b.age` sorts by `a.age`, and with its sides swapped by `-a.age`. Others need a helper."""
    comparator, access = only_argument(call), call.callee
    found = site.type(comparator) if comparator else None
    if not (
        comparator and found and found.kind == "function" and isinstance(access, tree.Member) and not access.optional
    ):
        return Advice(f"{_BY_KEY}: {_WAYS}", "Sorting")
    if key := _key_of(site, comparator):
        text = f"{_BY_KEY}: write `$items.{'sortBy' if is_in_place else 'sortedBy'}({key})`"
        return site.rewrite(call, text, "Sorting", items=access.receiver)
    helper = "sortWith" if is_in_place else "sortedWith"
    text = f"{_BY_KEY}: write `{helper}($items, $compare)`, or use {_WAYS}"
    return site.rewrite(call, text, items=access.receiver, compare=comparator)


def _key_of(site: Site, comparator: tree.Expr) -> str | None:
    body = comparator.body if isinstance(comparator, tree.Lambda) else None
    if not (isinstance(comparator, tree.Lambda) and isinstance(body, tree.Binary) and body.operator == "-"):
        return None
    names = [parameter.name.text for parameter in comparator.parameters]
    left, right = (re.fullmatch(r"(\w+)((?:\.\w+)*)", site.text(side)) for side in (body.left, body.right))
    if not (left and right) or left[2] != right[2] or sorted((left[1], right[1])) != sorted(names):
        return None
    return f"{names[0]} => {'' if left[1] == names[0] else '-'}{names[0]}{left[2]}"


def as_ordering(site: Site, comparator: tree.Lambda) -> Advice | None:
    """A comparator that gives a float or a bool, where a helper wants an int."""
    body, call = comparator.body, site.parent(comparator)
    callee = call.callee if isinstance(call, tree.Call) else None
    if site.survey.helpers.original_name(getattr(callee, "text", "")) not in ("sortWith", "sortedWith"):
        return None
    if site.kind(body) == "float":
        return site.rewrite(body, "a comparator gives an int: write `signOf($difference)`", difference=body)
    if site.kind(body) == "bool":
        text = (
            "a comparator gives an int; if `true` means that the first comes first, write `if $test { -1 } else { 1 }`"
        )
        return site.rewrite(body, text, "Sorting", test=body).doubted()
    return None


def with_index(site: Site, call: tree.Call) -> Advice | None:
    """`xs.map((x, i) => ...)`"""
    step, name = only_argument(call), called_member(call)
    if not (isinstance(call.callee, tree.Member) and step and name in ("map", "filter")):
        return None
    if site.kind(call.callee.receiver) != "Array" or not isinstance(step, tree.Lambda) or len(step.parameters) != 2:
        return None
    text = (
        f"a callback gets no index: write `{name}Indexed($items, $step)`, or use `[for i in 0..<$items.length => ...]`"
    )
    advice = site.rewrite(call, text, items=call.callee.receiver, step=step)
    # Elsewhere two parameters may also take a pair apart.
    return advice.doubted(site.type(call.callee.receiver).arguments[0].kind == "structural" and _is_pair(site, call))


def _is_pair(site: Site, call: tree.Call) -> bool:
    assert isinstance(call.callee, tree.Member)
    return site.type(call.callee.receiver).arguments[0].field_names in (("first", "second"), ("key", "value"))
