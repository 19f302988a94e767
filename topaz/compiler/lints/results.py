"""Results that a function promises and never gives, and errors that leave where no one expects them."""

from topaz.compiler.checker import types
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.lints.discards import is_inert, without_semicolon
from topaz.compiler.lints.timing import function_around
from topaz.compiler.lints.walk import Walk, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code


@reads(tree.FunctionDecl)
def _missing_result(walk: Walk, node: tree.FunctionDecl) -> None:
    declared = walk.type(node.signature.result) if node.signature.result else types.UNIT
    body = node.body
    while isinstance(body.tail, tree.Block):
        body = body.tail
    if body.tail or types.UNIT in declared.members or declared.loose or declared.kind == "undeclared":
        return
    if not walk.flow.completes(body):
        return
    last = body.statements[-1] if body.statements else None
    message = f"`{node.signature.name.text}` can reach its end without giving its `{declared}`"
    value = last.expr if isinstance(last, tree.ExprStatement) else None
    if value and _could_be(walk, value, declared):
        advice = f"the `;` drops the last value: remove the semicolon, or write `return {walk.quote(value, 'value')}`"
        removal = without_semicolon(walk, value)
        # A call may be there for its effect, and happen to have the right type.
        fix = removal if is_inert(walk, value) else None
        walk.warn(Code.MISSING_RESULT, value, message, advice, "Declaring functions", fix=fix, suggestion=removal)
    elif not _ends_in_a_stop(walk, value):
        is_action = declared.kind == "Result" and declared.arguments[0] is types.UNIT
        ending = "`Ok(())`" if is_action else f"its `{declared}`"
        advice = f"end the body with {ending}, with no `;` after it, or with a `return`"
        walk.warn(Code.MISSING_RESULT, tree.Node(body.hi - 1, body.hi), message, advice, "Declaring functions")


def _could_be(walk: Walk, value: tree.Expr, declared: types.Type) -> bool:
    if walk.member_called(value) in ("Ok", "Err"):
        return declared.kind == "Result"
    return not walk.type(value).loose and is_subtype(walk.type(value), declared)


def _ends_in_a_stop(walk: Walk, last: tree.Expr | None) -> bool:
    plan = walk.library_call(last)
    is_assertion = plan and plan.member.name == "assert" and plan.arguments
    return bool(plan and is_assertion and walk.source_of(plan.arguments[0][0]) == "false")


@reads(tree.Propagate)
def _stray_error(walk: Walk, node: tree.Propagate) -> None:
    """Nothing checks a `?` in a lambda or under an omitted result type, so its `Err` can pass for any value."""
    owner = function_around(walk, node)
    if not isinstance(owner, tree.Lambda | tree.FunctionDecl) or walk.kind(node.value) != "Result":
        return
    function = walk.facts.functions.get(owner)
    result = function.result if function else None
    if result is None or result.is_unknown or any(member.kind == "Result" for member in result.members):
        return
    attempt = walk.quote(node, "?")
    if isinstance(owner, tree.FunctionDecl):
        if owner.signature.result is None:
            name, error = owner.signature.name.text, walk.type(node.value).arguments[1]
            message = (
                f"`?` returns the `Err` from `{name}`, whose callers take its result for a value of type `{result}`"
            )
            advice = f"declare `-> Result<{result}, {error}>`, end with `Ok(...)`, and handle the Result at each call"
            walk.warn(Code.STRAY_ERROR, node, message, advice, "Error handling with Result")
        return
    plan = walk.library_call(walk.parents.get(owner))
    if plan:
        message = f"`?` leaves only the lambda, so `{plan.member.name}` takes the `Err` for a value of type `{result}`"
    else:
        message = f"`?` leaves only the lambda, whose callers take the `Err` for a value of type `{result}`"
    advice = f"`{attempt}` leaves the function only outside a lambda: write a `for` loop"
    if plan and plan.member.name == "map" and len(owner.parameters) == 1:
        source = plan.receiver or plan.arguments[0][0]
        if walk.kind(source) in ("Option", "Result"):
            advice = f"take the value out with `match` or `if let`, and write `{attempt}` there"
        else:
            element, body = owner.parameters[0].name.text, walk.quote(owner.body, "...")
            advice += f", or a comprehension: `[for {element} in {walk.quote(source, 'items')} => {body}]`"
    walk.warn(Code.STRAY_ERROR, node, message, advice, "Error handling with Result")
