"""Library calls that are written the way their namesakes work elsewhere."""

import re

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.lints.walk import Walk, edit, negative_literal, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code

_COUNTED = re.compile(r"(?<!\\)\{\d+(,\d*)?\}")
_GROUP_REFERENCE = re.compile(r"[$\\][1-9]")
_LONGEST_PATTERN = 2000


@reads(tree.Call)
def _call(walk: Walk, node: tree.Call) -> None:
    plan = walk.library_call(node)
    if plan is None:
        return
    if rule := _RULES.get(plan.member.qualified_name):
        arguments = [value for value, _ in sorted(plan.arguments, key=lambda argument: argument[1])]
        if len(arguments) == len(plan.member.signature.types):
            rule(walk, node, plan, arguments)
    inner = walk.library_call(plan.receiver) if plan.member.mutates and plan.receiver else None
    if inner and inner.member.qualified_name == "Map.getOr":
        message = "`getOr` does not store its default, so for a new key this change is lost"
        advice = "write `m.update(key, [x], items => [...items, x])`, or `insert` the changed collection afterwards"
        walk.warn(Code.MISUSED_LIBRARY_CALL, node, message, advice, "Counting and grouping")


def _split(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    if isinstance(arguments[0], tree.StringLiteral) and not arguments[0].value and isinstance(node.callee, tree.Member):
        fix = edit("write `scalars()`", node.callee.name.lo, node.hi, "scalars()")
        message = "splitting on an empty string always faults"
        walk.warn(
            Code.CERTAIN_FAULT,
            node,
            message,
            "a string's characters are `scalars()`",
            "String length and characters",
            fix,
        )


def _from_the_end(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    assert plan.receiver
    receiver = walk.quote(plan.receiver, "value")
    length = f"{receiver}.scalars().length" if plan.member.table.name == "string" else f"{receiver}.length"
    for argument in arguments if plan.member.name == "slice" else arguments[:1]:
        if back := negative_literal(argument):
            fix = edit("count from the length", argument.lo, argument.hi, f"{length} - {back}")
            message = f"a negative position does not count from the end in `{plan.member.name}`"
            is_name = isinstance(plan.receiver, tree.Name) and receiver == plan.receiver.text
            walk.warn(
                Code.POSITION_OUT_OF_RANGE,
                argument,
                message,
                f"write `{length} - {back}`",
                plan.member.qualified_name,
                fix if is_name else None,
            )


def _reduce(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    if walk.kind(arguments[-2]) == "function" and walk.kind(arguments[-1]) not in ("function", "unknown"):
        walk.refer(Code.SWAPPED_ARGUMENTS, node, "the arguments of `reduce` are swapped, so this faults")


def _update(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    initial, change = arguments[1:]
    if not isinstance(change, tree.Lambda):
        return
    body, start = change.body, walk.source_of(initial)
    adds = isinstance(body, tree.Binary) and body.operator == "+" and start in ("0", "0.0")
    if adds or (isinstance(body, tree.ArrayLiteral) and start == "[]"):
        first = walk.quote(body.right, "amount") if isinstance(body, tree.Binary) else "[x]"
        message = (
            f"for a new key `update` stores `{start}` without calling the function, so the first one is not counted"
        )
        advice = f"give the value for the first occurrence: `update(key, {first}, ...)`"
        is_plain = isinstance(body, tree.Binary) and isinstance(body.right, tree.Literal)
        fix = edit(f"start at `{first}`", initial.lo, initial.hi, first) if is_plain else None
        walk.warn(Code.MISUSED_LIBRARY_CALL, initial, message, advice, "Counting and grouping", fix)


def _to_float(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    quotient = without_parens(arguments[0])
    if isinstance(quotient, tree.Binary) and quotient.operator == "/" and not isinstance(quotient.right, tree.Literal):
        advice = (
            f"convert first: `toFloat({walk.quote(quotient.left, 'a')}) / toFloat({walk.quote(quotient.right, 'b')})`"
        )
        walk.warn(
            Code.MISUSED_LIBRARY_CALL,
            quotient,
            "the ints are divided first, so the fraction is already lost",
            advice,
            "Arithmetic",
        )


def _pattern(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    pattern = walk.initial_value(arguments[0])
    repeating = "there is no counted repetition: write the part out, as in `[0-9][0-9]`, or use `+`"
    if isinstance(pattern, tree.Interpolation):
        for value in pattern.values:
            if isinstance(value, tree.IntLiteral):
                message = f"`{{{value.value}}}` is interpolated, so the pattern holds the plain digits {value.value}"
                walk.warn(Code.SUSPECT_PATTERN, value, message, f"{repeating}; a literal brace is `\\{{`", "Regex")
    elif isinstance(pattern, tree.StringLiteral) and len(pattern.value) <= _LONGEST_PATTERN:
        from topaz.runtime.library.regex_syntax import InvalidPattern, Syntax

        try:
            Syntax(pattern.value)
        except InvalidPattern as reason:
            advice = (
                "the dialect has `\\\\d`, `\\\\w`, `\\\\s`, classes, groups and greedy `*`, `+`, `?`; no flags, "
                "lookaround or lazy forms"
            )
            walk.warn(Code.SUSPECT_PATTERN, pattern, f"this pattern always gives an `Err`: {reason}", advice, "Regex")
        if _COUNTED.search(pattern.value):
            walk.warn(Code.SUSPECT_PATTERN, pattern, "braces in a pattern match themselves", repeating, "Regex")


def _replacement(walk: Walk, node: tree.Call, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    if isinstance(arguments[1], tree.StringLiteral) and _GROUP_REFERENCE.search(arguments[1].value):
        advice = "build the new text from the `groups` of each match in `findAll(text)`"
        walk.warn(
            Code.SUSPECT_PATTERN,
            arguments[1],
            "a replacement is plain text, and cannot refer to groups",
            advice,
            "Capture groups",
        )


_RULES = {
    "string.split": _split,
    **dict.fromkeys(("string.slice", "Array.slice", "Array.get", "Array.removeAt", "Array.insert"), _from_the_end),
    **dict.fromkeys(("reduce", "Array.reduce"), _reduce),
    "Map.update": _update,
    "toFloat": _to_float,
    "Regex.compile": _pattern,
    "Regex.replaceAll": _replacement,
}
