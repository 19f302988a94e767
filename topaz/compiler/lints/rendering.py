"""Values whose text is not what the reader of a message expects: `Some(3)`, `Decimal(1.5)`, `()`, `<function>`."""

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, nominal_of
from topaz.compiler.checker.types import Type
from topaz.compiler.lints.discards import used_for_its_value
from topaz.compiler.lints.shapes import as_receiver, is_postfix
from topaz.compiler.lints.timing import function_around
from topaz.compiler.lints.walk import Walk, edit, reads, reads_call
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code, Edit, Fix

_PLAIN_TEXT = {"Decimal": "toString()", "BigInt": "toString(10)", "Date": "toIso()", "Path": "toString()"}
"""These show inside their type's name. The method gives the bare text."""
_FALLBACKS = {"int": "0", "float": "0.0", "string": '""', "bool": "false", "Array": "[]"}


@reads(tree.Interpolation)
def _interpolated(walk: Walk, node: tree.Interpolation) -> None:
    for value in () if node.tag else node.values:
        found = walk.type(value)
        if is_hand_written(walk, value, found, "Show"):
            _unused_show(walk, value, found)
        elif found.kind in ("Option", "Result") or _unwrapping_method(found):
            if _is_message(walk, node, found):
                _wrapped(walk, value, found)
        elif found.kind == "function" and isinstance(value, tree.Member) and not found.fixed_parameters:
            _uncalled(walk, value)
        elif types.UNIT in found.members:
            used_for_its_value(walk, value)
            _missing_else(walk, value)
        elif found.kind == "float" and _is_message(walk, node, found):
            _rounded(walk, value)


def _rounded(walk: Walk, value: tree.Expr) -> None:
    rounding = walk.member_called(without_parens(walk.initial_value(value)))
    if rounding in ("Math.round", "Math.floor", "Math.ceil"):
        message = f"`{rounding}` gives a float, so the text will say `3.0` for 3"
        advice = f"for an int, write `truncate({walk.quote(value, 'value')})` with that function from the manual"
        walk.warn(Code.WRAPPER_IN_TEXT, value, message, advice, "Float to int")


def _unwrapping_method(found: Type) -> str | None:
    return "value()" if nominal_of(found, "newtype") else _PLAIN_TEXT.get(found.kind)


def _is_message(walk: Walk, node: tree.Interpolation, found: Type) -> bool:
    """Whether the string is text for a reader. Values on their own are shown to see what they are, wrapper and all."""
    between = "".join(node.parts)
    if any(character.isalpha() or character in "$%" for character in between):
        return True
    if found.kind == "Result":
        return False
    if found.kind in _PLAIN_TEXT:
        return True  # no one wants to see `BigInt(` in front of a number
    is_labelled = between.strip() and any(walk.kind(value) == "string" for value in node.values)
    user = walk.parents.get(node)
    is_appended = (isinstance(user, tree.Binary) and user.operator == "+") or (
        isinstance(user, tree.Assign) and user.operator == "+="
    )
    return bool(is_labelled) or is_appended or (len(node.values) > 1 and not between)


def _wrapped(walk: Walk, value: tree.Expr, found: Type) -> None:
    shown, guess = as_receiver(walk, value, "value"), None
    if found.kind == "Option":
        fallback = _FALLBACKS.get(types.widen(found.arguments[0]).kind, "...")
        message = f"this is an `{found}`, so the text will say `Some(...)` or `None`"
        advice = (
            f"give a fallback, `{{{shown} ?? {fallback}}}`, or take the value out with `if let Some(value) = {shown}`"
        )
    elif found.kind == "Result":
        message = f"this is a `{found}`, so the text will say `Ok(...)` or `Err(...)`"
        advice = f"take the value out: `match {shown} {{ case Ok(value) => ...; case Err(error) => ... }}`"
    else:
        method = _unwrapping_method(found)
        message = f"a `{found}` shows inside its type's name, so the text will say `{found}(...)`"
        advice = f"write `{{{shown}.{method}}}`"
        before, after = ("", f".{method}") if is_postfix(value) else ("(", f").{method}")
        guess = Fix(f"call `{method}`", (Edit(value.lo, value.lo, before), Edit(value.hi, value.hi, after)))
    if found.kind not in _PLAIN_TEXT:
        advice += "; to show it as it is, interpolate it in a string of its own"
    walk.warn(Code.WRAPPER_IN_TEXT, value, message, advice, "Interpolation", suggestion=guess)


@reads_call("Array.join")
def _joined(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    assert plan.receiver
    element = walk.type(plan.receiver).arguments[0]
    if element.kind == "Option":
        text, unwrap = "`Some(...)` or `None`", f"item ?? {_FALLBACKS.get(element.arguments[0].kind, '...')}"
    elif element.kind == "Result":
        text, unwrap = "`Ok(...)` or `Err(...)`", "match item { ... }"
    elif method := _unwrapping_method(element):
        text, unwrap = f"`{element}(...)`", f"item.{method}"
    else:
        return
    name = node.callee.name if isinstance(node, tree.Call) and isinstance(node.callee, tree.Member) else node
    message = f"each element is of type `{element}`, so the text will say {text}"
    advice = f"take the values out first: `.map(item => {unwrap}).join({walk.quote(arguments[0], 'separator')})`"
    walk.warn(Code.WRAPPER_IN_TEXT, name, message, advice, "Interpolation")


def _uncalled(walk: Walk, value: tree.Member) -> None:
    message = f"`{value.name.text}` is a method, so this prints `<function>`"
    advice = f"call it: `{walk.quote(value, value.name.text)}()`"
    call = None if value.piped else edit("call it", value.hi, value.hi, "()")
    walk.warn(Code.FOREIGN_INTERPOLATION, value, message, advice, fix=call)


def _missing_else(walk: Walk, value: tree.Expr) -> None:
    choice = without_parens(walk.initial_value(value))
    plan = walk.facts.calls.get(choice) if isinstance(choice, tree.Call) else None
    if isinstance(choice, tree.If) and choice.otherwise is None and walk.type(choice.then) is not types.UNIT:
        message = "when its condition is false, this `if` gives `()`, and the text will say so"
        guess = edit('add `else { "" }`', choice.hi, choice.hi, ' else { "" }')
        is_text = walk.kind(choice.then) == "string"
        advice = 'give it an `else`, as in `else { "" }`' if is_text else "give it an `else`"
        walk.warn(Code.UNIT_AS_A_VALUE, choice, message, advice, "if", suggestion=guess if is_text else None)
    elif isinstance(plan, FunctionCall | MethodCall) and walk.kind(value) == "union":
        declared = plan.function.declaration
        if declared and declared.signature.result is None:
            message = f"`{plan.function.name}` does not give a value on every path, and the text will then say `()`"
            advice = "declare its result type, and the checker will show the path"
            walk.warn(Code.UNIT_AS_A_VALUE, value, message, advice, "Declaring functions")


def is_hand_written(walk: Walk, node: tree.Node, found: Type, protocol: str) -> bool:
    """Whether the type has its own `impl` of a built-in protocol, and the node stands outside it."""
    nominal = nominal_of(found)
    methods = (
        nominal.implemented.get(BUILT_IN_PROTOCOLS[protocol]) if nominal and nominal.module is walk.module else None
    )
    around = function_around(walk, node) if methods else None
    return methods is not None and all(method.declaration is not around for method in methods.values())


def _unused_show(walk: Walk, value: tree.Expr, found: Type) -> None:
    message = f"interpolation does not use the `impl Show<{found}>`"
    call = Fix("call `Show.show`", (Edit(value.lo, value.lo, "Show.show("), Edit(value.hi, value.hi, ")")))
    advice = f"write `{{Show.show({walk.quote(value, 'value')})}}`"
    walk.warn(Code.IGNORED_IMPL, value, message, advice, "Protocols", suggestion=call)
