"""Options, nullable values and Results where their contents were wanted, and the operators that open them."""

from topaz.compiler.advice.site import Advice, Site, advises, called_member, fits, kind_of, sample_of
from topaz.compiler.advice.snippets import level_of
from topaz.compiler.checker import types
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_ERRORS = "Error handling with Result"
_MATCH = "`match $value { case Ok(x) => ...; case Err(error) => ... }`"


def is_wrapped(type_: Type) -> bool:
    return kind_of(type_) in ("Option", "Result", "nullable")


def payload_of(type_: Type) -> Type:
    return types.without_null(type_) or type_.arguments[0]


def unwrapping(site: Site, node: tree.Node, wrapped: Type) -> Advice:
    """How to get at the value in `node`."""
    payload = payload_of(wrapped)
    default = sample_of(payload)
    if wrapped.kind == "Result":
        returned = site.returned_type(node)
        passes_on = returned.kind == "Result" and fits(wrapped.arguments[1], returned.arguments[1])
        text = (
            "it is a Result: `$value?` gives the value and returns an error to the caller; or take it apart "
            f"with {_MATCH}"
        )
        if site.enclosing(node, tree.FunctionDecl) is None:
            text = (
                f"it is a Result: take it apart with {_MATCH} or `if let Ok(x) = $value {{ ... }}`; `?` works "
                "inside a function"
            )
        is_direct = passes_on and isinstance(node, tree.Call)
        return site.rewrite(node if is_direct else None, text, _ERRORS, value=node)
    if wrapped.kind != "Option":
        text = (
            f"it may be `null`, and a test such as `!= null` does not narrow its type: write `($value ?? {default})`, "
            f"or `if let present: {payload} = $value {{ ... }}` or `match`"
        )
        return site.tip(text, "Nullable values", value=node)
    text = (
        "it is an Option, and comparing it with `None` does not unwrap it: give a default with "
        f"`($value ?? {default})`, "
        "or take the value with `if let Some(x) = $value { ... }` or `match`"
    )
    if isinstance(node, tree.Call) and isinstance(node.callee, tree.Member) and called_member(node) == "get":
        other = {"Map": f"getOr(key, {default})` gives a default", "Array": "xs[i]` gives the element itself"}
        text += f"; `{other[kind]}" if (kind := site.kind(node.callee.receiver)) in other else ""
    if not isinstance(node, tree.Name):
        text = text.replace(", and comparing it with `None` does not unwrap it", "")
    return site.tip(text, "Optional values", value=node)


@advises(Topic.TRY_ON_ANOTHER_TYPE)
def _question_mark(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Propagate)
    value = site.node.value
    if site.found.kind == "Option":
        text = (
            '`?` works only on a Result: give the absence an error with `$value.okOr("reason")?`; or use '
            "`??` or `if let`"
        )
        if site.returned_type(site.node).kind == "Option":
            text = (
                "`?` works only on a Result, which `okOr` makes; to pass `None` on, write "
                "`match $value { case Some(x) => x; case None => return None }`"
            )
        return site.tip(text, _ERRORS, value=value)
    if is_wrapped(site.found):
        return unwrapping(site, value, site.found)
    return site.rewrite(site.node, "write just `$value`: it cannot fail", _ERRORS, value=value)


@advises(Topic.TRY_OUTSIDE_A_FUNCTION, Topic.TRY_IN_ANOTHER_FUNCTION)
def _question_mark_here(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Propagate)
    error = site.found.arguments[1] if site.found.kind == "Result" else "string"
    if site.problem.wanted:
        other = f"declare the function `-> Result<{site.wanted}, {error}>` and wrap its values in `Ok(...)`"
    else:
        other = "move the code into a function that returns a Result, such as an exported `main`"
    return site.tip(f"handle it here, with {_MATCH} or `if let`; or {other}", _ERRORS, value=site.node.value)


@advises(Topic.TRY_ERROR_TYPE)
def _other_error(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Propagate)
    converted = '"{error}"' if site.wanted is types.STRING else "converted(error)"
    text = (
        f"errors are never converted: `match $value {{ case Ok(x) => x; case Err(error) => return Err({converted}) }}`"
    )
    return site.tip(text, "Custom error types", value=site.node.value)


@advises(Topic.NOT_OPTIONAL)
def _not_optional(site: Site) -> Advice | None:
    node = site.node.callee if isinstance(site.node, tree.Call) else site.node
    if isinstance(node, tree.Member) and node.optional:
        return _chain_on_plain(site, node)
    if not isinstance(node, tree.Binary):
        return None
    left = node.left
    if site.found.kind == "Result":
        text = "a Result takes no default: write `match $value { case Ok(value) => value; case Err(_) => $fallback }`"
        is_certain = fits(site.type(node.right), site.found.arguments[0]) and "value" not in site.text(node.right)
        return site.rewrite(node if is_certain else None, text, _ERRORS, value=left, fallback=node.right)
    if isinstance(left, tree.Binary) and left.operator == "??":
        return _regrouped(site, node)
    if isinstance(left, tree.Index):
        text = "write `$items.get($i) ?? $fallback`: indexing never gives an absent value, it faults"
        return site.rewrite(node, text, "Array", items=left.array, i=left.index, fallback=node.right)
    return site.rewrite(node, "write just `$value`: it is always present", "Optional values", value=left)


def _regrouped(site: Site, chain: tree.Binary) -> Advice:
    assert isinstance(chain.left, tree.Binary)
    text = "a chain groups to the left, so write `$a ?? ($b ?? $c)`"
    return site.rewrite(chain, text, "Optional values", a=chain.left.left, b=chain.left.right, c=chain.right)


def _chain_on_plain(site: Site, node: tree.Member) -> Advice | None:
    receiver = node.receiver
    mark = site.source.text.find("?.", receiver.hi, node.name.lo)
    if site.found.kind == "Result":
        advice = site.tip(
            f"`?.` is one operator, for Options: write `($value?).{node.name.text}`", _ERRORS, value=receiver
        )
        edits = (Edit(receiver.lo, receiver.lo, "("), Edit(mark, mark + 2, "?)."))
        is_certain = site.returned_type(receiver).kind == "Result" and mark == receiver.hi
        return advice._replace(fix=Fix("add the parentheses", edits)) if is_certain else advice.adding("or use `match`")
    return Advice(
        "the value is always present: write a plain `.`", fix=Fix("remove the `?`", (Edit(mark, mark + 1, ""),))
    )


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
    edits = (Edit(parent.lo, parent.lo, "("), Edit(first.hi, first.hi, ")"))
    return site.tip(text, "Precedence", value=parent.left, fallback=first)._replace(
        fix=Fix("add the parentheses", edits)
    )
