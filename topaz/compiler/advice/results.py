"""Options, nullable values and Results where their contents were wanted, and the operators that open them."""

from topaz.compiler.advice.expectations import destinations, is_taken_as_wrapped, is_wrapped
from topaz.compiler.advice.forms import opened
from topaz.compiler.advice.site import Advice, Site, advises, called_member, fits, positional, sample_of
from topaz.compiler.advice.snippets import level_of
from topaz.compiler.checker import types
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Edit, Fix

_ERRORS = "Error handling with Result"
_OPTIONS = "Optional values"
_OTHER_WAYS = "or use `??` or `if let`"
_MATCH = "`match $value { case Ok(x) => ...; case Err(error) => ... }`"


def payload_of(type_: Type) -> Type:
    return types.without_null(type_) or type_.arguments[0]


def unwrapping(site: Site, node: tree.Node, wrapped: Type) -> Advice:
    """How to get at the value in `node`. The fix stops the run where there is none: a default would be a guess."""
    payload = payload_of(wrapped)
    if wrapped.kind not in ("Option", "Result"):
        text = (
            "it may be `null`, and a test such as `!= null` does not narrow its type: write "
            f"`($value ?? {sample_of(payload)})`, or `if let present: {payload} = $value {{ ... }}` or `match`"
        )
        return site.tip(text, "Nullable values", value=node)
    origin = _origin(site, node, payload)
    arguments = positional(origin) if isinstance(origin, tree.Call) else None
    if arguments and site.text(origin).startswith("toInt(") and site.kind(arguments[0]) != "string":
        return Advice("`toInt` parses a string, and gives an Option", "Converting between types")
    if wrapped.kind == "Result":
        return _opening_a_result(site, origin, wrapped)
    is_position = called_member(_defining(site, node)) in ("indexOf", "lastIndexOf")
    template = opened(site, origin, "$value", "position" if is_position else "Option")
    tested = ", and comparing it with `None` does not unwrap it" if isinstance(origin, tree.Name) else ""
    text = (
        f"it is an Option{tested}: write `{template}`, give a default with `($value ?? {sample_of(payload)})`, "
        "or take the value with `if let Some(x) = $value { ... }` or `match`"
    )
    return site.rewrite(origin, text, _OPTIONS, value=origin)._replace(section=_OPTIONS)


def _defining(site: Site, node: tree.Node) -> tree.Node:
    let = site.declaration(node)
    return without_parens(let.value) if let and not let.mutable else node


def _origin(site: Site, node: tree.Node, payload: Type) -> tree.Node:
    """A variable that is never treated as absent is opened where it is bound, so that it also prints as its value."""
    let = site.declaration(node)
    if let is None or let.annotation or not isinstance(without_parens(let.value), tree.Call):
        return node
    is_constructed = site.text(let.value).startswith(("Some", "Ok", "Err"))
    return node if is_constructed or is_taken_as_wrapped(site, let.value, payload) else let.value


def _opening_a_result(site: Site, node: tree.Node, wrapped: Type) -> Advice:
    returned = site.returned_type(node)
    if returned.kind == "Result" and fits(wrapped.arguments[1], returned.arguments[1]) and isinstance(node, tree.Call):
        text = "it is a Result: `$value?` gives the value and returns an error to the caller; or take it apart with "
    else:
        text = "it is a Result: `unwrapOk($value)` stops the run on an error; or take it apart with `if let` or "
    return site.rewrite(node, text + _MATCH, _ERRORS, value=node)._replace(section=_ERRORS)


def shown_unwrapped(site: Site, advice: Advice, option: tree.Expr) -> Advice:
    """Adds to a fix of `x != null` what its author also expects: that `"{x}"` then shows the value, not `Some(...)`."""
    let = site.declaration(option)
    binding = site.facts.names.get(option)
    uses = (
        [place for use in site.survey.uses_of.get(binding, []) for place in destinations(site, use)] if binding else []
    )
    shown = [use for use in uses if isinstance(site.parent(use), tree.Interpolation) and site.kind(use) == "Option"]
    if advice.fix is None or let is None or not shown:
        return advice.doubted(bool(shown) or _is_shown_again(site, option))
    fixes = [advice.fix, *(site.rewrite(use, "`unwrap($value)`", value=use).fix for use in shown)]
    if None in fixes:
        return advice.doubted()
    whole = [fix for fix in fixes if fix]
    return advice._replace(
        fix=Fix(advice.fix.title, tuple(sorted(e for fix in whole for e in fix.edits)), whole[-1].needs)
    )


def _is_shown_again(site: Site, option: tree.Expr) -> bool:
    """`if m.get(k) != null { print("{m.get(k)}") }`"""
    statement = site.enclosing(option, tree.If, tree.While)
    return statement is not None and f"{{{site.text(option)}}}" in site.text(statement)


@advises(Topic.TRY_ON_ANOTHER_TYPE)
def _question_mark(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Propagate)
    value, returned = node.value, site.returned_type(node)
    if site.found.kind != "Option":
        if is_wrapped(site.found):
            return unwrapping(site, value, site.found)
        return site.rewrite(node, "write just `$value`: it cannot fail", _ERRORS, value=value)
    if returned.kind == "Option":
        text = (
            "`?` works only on a Result; to pass `None` on, write "
            "`match $value { case Some(present) => present; case None => return None }`"
        )
        return site.rewrite(node, text, _ERRORS, value=value)
    reason = f'"{site.quoted_text(value, "an expression")} gave no value"'
    text = (
        f"`?` works only on a Result: give the absence an error with `$value.okOr({reason})?`; or use `??` or `if let`"
    )
    if returned.kind == "Result":
        return site.rewrite(node, text, _ERRORS, value=value).doubted(returned.arguments[1] is not types.STRING)
    text = f"`?` works only on a Result, which `okOr` makes; `unwrap($value, {reason})` stops the run; {_OTHER_WAYS}"
    return site.rewrite(node, text, _ERRORS, value=value).doubted(site.enclosing(node, tree.Lambda) is not None)


@advises(Topic.TRY_OUTSIDE_A_FUNCTION, Topic.TRY_IN_ANOTHER_FUNCTION)
def _question_mark_here(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Propagate)
    if site.found.kind != "Result":
        return _question_mark(site) if not site.found.loose else None
    if site.wanted.kind == "Option":
        text = "to give `None` for an error: `match $value { case Ok(found) => found; case Err(_) => return None }`"
        return site.rewrite(node, text, _ERRORS, value=node.value)
    if site.problem.wanted:
        result = f"Result<{site.wanted}, {site.found.arguments[1]}>"
        other = f"declare the function `-> {result}` and wrap its values in `Ok(...)`"
    else:
        other = "move the code into a function that returns a Result, such as an exported `main`"
    text = f"`unwrapOk($value)` stops the run on an error; or handle it here, with {_MATCH}; or {other}"
    return site.rewrite(node, text, _ERRORS, value=node.value)._replace(section=_ERRORS)


@advises(Topic.TRY_ERROR_TYPE)
def _other_error(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Propagate)
    value = site.node.value
    if site.wanted is types.STRING:
        text = 'errors are never converted: write `mapError($value, error => "{error}")`, or use `match`'
        return site.rewrite(value, text, value=value)._replace(section="Custom error types")
    text = "errors are never converted: `match $value { case Ok(x) => x; case Err(error) => return Err(...) }`"
    return site.tip(text, "Custom error types", value=value)


@advises(Topic.NOT_OPTIONAL)
def _not_optional(site: Site) -> Advice | None:
    node = site.node.callee if isinstance(site.node, tree.Call) else site.node
    if isinstance(node, tree.Member) and node.optional:
        return _chain_on_plain(site, node)
    if not isinstance(node, tree.Binary):
        return None
    left = node.left
    if site.found.kind == "Result":
        text = f"a Result takes no default: write `okValue($value)`, or take it apart with {_MATCH}"
        return site.rewrite(left, text, _ERRORS, value=left)
    if isinstance(left, tree.Binary) and left.operator == "??":
        return _regrouped(site, node)
    if isinstance(left, tree.Index):
        text = "write `$items.get($i)`: indexing never gives an absent value, it faults"
        return site.rewrite(left, text, "Array", items=left.array, i=left.index)
    return site.rewrite(node, "write just `$value`: it is always present", _OPTIONS, value=left)


def _regrouped(site: Site, chain: tree.Binary) -> Advice:
    assert isinstance(chain.left, tree.Binary)
    text = "a chain groups to the left, so write `$a ?? ($b ?? $c)`"
    advice = site.tip(text, _OPTIONS, a=chain.left.left, b=chain.left.right, c=chain.right)
    start = chain.left.right.lo
    return advice._replace(fix=Fix("add the parentheses", (Edit(start, start, "("), Edit(chain.hi, chain.hi, ")"))))


def _chain_on_plain(site: Site, node: tree.Member) -> Advice | None:
    receiver = node.receiver
    mark = site.source.text.rfind("?.", receiver.hi, node.name.lo)
    if site.found.kind != "Result":
        fix = Fix("remove the `?`", (Edit(mark, mark + 1, ""),))
        return Advice("the value is always present: write a plain `.`", fix=fix)
    advice = site.tip(f"`?.` is one operator, for Options: write `($value?).{node.name.text}`", _ERRORS, value=receiver)
    edits = (Edit(receiver.lo, receiver.lo, "("), Edit(mark, mark + 2, "?)."))
    is_certain = site.returned_type(receiver).kind == "Result" and mark == receiver.hi
    return advice._replace(fix=Fix("add the parentheses", edits)) if is_certain else advice.adding("or use `match`")


def swallowed_by_fallback(site: Site) -> Advice | None:
    """`o ?? 0 > 1` is `o ?? (0 > 1)`."""
    node, parent = site.node, site.parent(site.node)
    chain = site.parent(parent) if isinstance(parent, tree.Binary) and parent.operator == "??" else None
    if isinstance(chain, tree.Binary) and chain.operator == "??" and chain.left is parent and is_wrapped(site.found):
        return _regrouped(site, chain)
    if not (isinstance(parent, tree.Binary) and parent.operator == "??" and isinstance(node, tree.Binary)):
        return None
    first: tree.Expr = node
    while isinstance(first, tree.Binary) and not fits(site.type(first), site.wanted):
        first = first.left
    if node is not parent.right or not fits(site.type(first), site.wanted) or level_of(node) < level_of(first):
        return None
    text = "`??` binds more loosely than a comparison: write `($value ?? $fallback)`"
    fix = Fix("add the parentheses", (Edit(parent.lo, parent.lo, "("), Edit(first.hi, first.hi, ")")))
    return site.tip(text, "Precedence", value=parent.left, fallback=first)._replace(fix=fix)
