"""Library calls that are written the way their namesakes work elsewhere."""

import re

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.lints.rendering import is_hand_written
from topaz.compiler.lints.shapes import as_receiver, has_comment, is_repeatable, negative_literal
from topaz.compiler.lints.walk import Walk, edit, reads_call
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens
from topaz.diagnostics import Code, Edit, Fix

_COUNTED = re.compile(r"(?<!\\)\{\d+(,\d*)?\}")
_GROUP_REFERENCE = re.compile(r"[$\\][1-9]")
_LONGEST_PATTERN = 2000


@reads_call("string.split")
def _split(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    callee = node.callee if isinstance(node, tree.Call) else None
    if isinstance(arguments[0], tree.StringLiteral) and not arguments[0].value and isinstance(callee, tree.Member):
        fix = edit("write `scalars()`", callee.name.lo, node.hi, "scalars()")
        message = "splitting on an empty string always faults"
        advice = f"its characters are `{as_receiver(walk, callee.receiver, 'text')}.scalars()`"
        keeps_comments = not has_comment(walk, callee.name.lo, node.hi)
        section = "String length and characters"
        walk.warn(Code.CERTAIN_FAULT, node, message, advice, section, fix=fix if keeps_comments else None)


@reads_call("string.slice", "Array.slice", "Array.get", "Array.removeAt", "Array.insert")
def _from_the_end(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    assert plan.receiver
    name, receiver = plan.member.name, as_receiver(walk, plan.receiver, "value")
    length = f"{receiver}.scalars().length" if plan.member.table.name == "string" else f"{receiver}.length"
    can_repeat = is_repeatable(plan.receiver) and bool(walk.quote(plan.receiver, ""))
    for argument in arguments if name == "slice" else arguments[:1]:
        if back := negative_literal(argument):
            counting = (
                edit("count from the length", argument.lo, argument.lo + 1, f"{length} - ") if can_repeat else None
            )
            message = f"a negative position does not count from the end in `{name}`"
            walk.warn(
                Code.POSITION_OUT_OF_RANGE,
                argument,
                message,
                f"write `{length} - {back}`",
                plan.member.qualified_name,
                # The other two give `None`, which may be just what is being tried.
                fix=counting if name in ("slice", "insert") else None,
                suggestion=counting,
            )


@reads_call("reduce", "Array.reduce")
def _reduce(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    is_swapped = walk.kind(arguments[-2]) == "function" and walk.kind(arguments[-1]) not in ("function", "unknown")
    call = node.stage if isinstance(node, tree.Pipe) else node
    if is_swapped and isinstance(call, tree.Call):
        walk.refer(Code.SWAPPED_ARGUMENTS, call, "the arguments of `reduce` are swapped, so this faults")


@reads_call("Map.update")
def _update(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    key, initial, change = arguments
    if not isinstance(change, tree.Lambda) or len(change.parameters) != 1:
        return
    body, start = change.body, walk.source_of(initial)
    old = walk.facts.definitions.get(change.parameters[0].name)
    if isinstance(body, tree.Binary) and body.operator == "+" and start in ("0", "0.0", '""'):
        added: list[tree.Node] = [side for side in (body.left, body.right) if walk.facts.names.get(side) is not old]
    elif isinstance(body, tree.ArrayLiteral) and start == "[]":
        added = [part for part in body.elements if not isinstance(part, tree.Spread)]
    else:
        return
    is_plain = len(added) == 1 and all(
        walk.facts.names.get(part) is not old for part in descendants(added[0]) if isinstance(part, tree.Name)
    )
    amount = walk.quote(added[0], "") if is_plain else ""
    first = f"[{amount or '...'}]" if start == "[]" else amount or "..."
    message = f"for a new key `update` stores `{start}` without calling the function, so the first one is not counted"
    advice = f"give the value for the first occurrence: `update({walk.quote(key, 'key')}, {first}, ...)`"
    guess = edit(f"start at `{first}`", initial.lo, initial.hi, first) if amount else None
    walk.warn(Code.MISUSED_LIBRARY_CALL, initial, message, advice, "Counting and grouping", suggestion=guess)


@reads_call("toFloat")
def _to_float(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    quotient = without_parens(arguments[0])
    if isinstance(quotient, tree.Binary) and quotient.operator == "/" and not isinstance(quotient.right, tree.Literal):
        left, right = walk.quote(quotient.left, "..."), walk.quote(quotient.right, "...")
        message = "the ints are divided first, so the fraction is already lost"
        advice = f"convert first: `toFloat({left}) / toFloat({right})`"
        slash = Edit(quotient.left.hi, quotient.right.lo, ") / toFloat(")
        guess = Fix("convert first", (Edit(node.lo, node.lo, "("), slash, Edit(node.hi, node.hi, ")")))
        is_plain = quotient is arguments[0] and isinstance(node, tree.Call)
        walk.warn(
            Code.MISUSED_LIBRARY_CALL, quotient, message, advice, "Arithmetic", suggestion=guess if is_plain else None
        )


@reads_call("Array.sort", "Array.sorted")
def _sorting(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    assert plan.receiver
    element = walk.type(plan.receiver).arguments[0]
    if is_hand_written(walk, node, element, "Order"):
        message = (
            f"`{plan.member.name}` does not use the `impl Order<{element}>`: it goes by the declared order of the parts"
        )
        advice = f"give the key to sort by, with `{plan.member.name}By(item => ...)`"
        walk.warn(Code.IGNORED_IMPL, node, message, advice, "Sorting")


@reads_call("Regex.compile")
def _pattern(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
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


@reads_call("Regex.replaceAll")
def _replacement(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    text, replacement = arguments
    if isinstance(replacement, tree.StringLiteral) and _GROUP_REFERENCE.search(replacement.value):
        message = "a replacement is plain text, and cannot refer to groups"
        advice = f"build the new text from the `groups` of each match in `findAll({walk.quote(text, 'text')})`"
        walk.warn(Code.SUSPECT_PATTERN, replacement, message, advice, "Capture groups")
