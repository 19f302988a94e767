"""Strings that are written in another language's way of interpolating."""

import re

from topaz.compiler.lints.discards import used_for_its_value
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix

_MONEY = re.compile(
    r"price|cost|money|dollar|cent|amount|total|balance|cash|pay|paid|owe|due|fee|tax|tip|salary|wage|bill|budget|revenue|"
    r"spen[dt]|sale|usd|fund|charge|credit|debit|deposit|withdr|refund|discount|profit|income|expense|rent|saving|change|"
    r"fixed|format|fmt|worth|earn|interest|each|per\b|bought|sold|fare|debt|loan",
    re.IGNORECASE,
)
_COUNT = re.compile(r"(?<![a-z])(count|length|size|index|age)\b|Count")
_UNIT = re.compile(r" ?%| (item|word|line|time|point|year|day|unit|row|file|char|step|second|minute|hour)s\b")
_CENTS = re.compile(r"\.\d|[kKM]\b|/[a-z]")
_DOLLAR_NAME = re.compile(r"(?<![\w$\\])\$([A-Za-z_]\w*)")
_AMOUNTS = ("int", "float", "Decimal", "BigInt", "unknown")
_LONGEST_READ = 400


@reads(tree.Interpolation)
def _interpolation(walk: Walk, node: tree.Interpolation) -> None:
    if node.tag:
        return
    for value in node.values:
        used_for_its_value(walk, value)
        if isinstance(value, tree.Block) and value.tail and not value.statements and walk.text[value.lo - 1] == "{":
            message = "doubled braces are no escape: they interpolate a block, and no brace is printed"
            walk.warn(
                Code.FOREIGN_INTERPOLATION,
                value,
                message,
                "write `\\{` and `\\}` for the characters",
                "Escapes and braces",
            )
        elif (
            isinstance(value, tree.Member) and walk.kind(value) == "function" and not walk.type(value).fixed_parameters
        ):
            message = f"`{value.name.text}` is a method, so this prints `<function>`"
            advice = f"call it: `{walk.quote(value, value.name.text)}()`"
            walk.warn(Code.FOREIGN_INTERPOLATION, value, message, advice, fix=edit("call it", value.hi, value.hi, "()"))
    marked = [at for at in range(len(node.values)) if node.parts[at].endswith("$")]
    suspects = [at for at in marked if not _may_be_money(walk, node, at)]
    if len(marked) < len(node.values):
        # Whoever wrote one plain `{...}` knows the form, so beside it only a `$` before what is no number is wrong.
        _dollar_braces(walk, node, [at for at in suspects if walk.kind(node.values[at]) not in _AMOUNTS])
    elif suspects:
        walk.has_template_habit = True
        _dollar_braces(walk, node, marked)
    else:
        walk.doubtful_dollars.append(node)


@reads(tree.Program)
def _same_habit(walk: Walk, _: tree.Program) -> None:
    for node in walk.doubtful_dollars if walk.has_template_habit else ():
        _dollar_braces(walk, node, list(range(len(node.values))))


def _may_be_money(walk: Walk, node: tree.Interpolation, at: int) -> bool:
    value, before, after = node.values[at], node.parts[at][-_LONGEST_READ:], node.parts[at + 1][:12]
    written = walk.text[value.lo : min(value.hi, value.lo + _LONGEST_READ)]
    if before.endswith("$$"):
        return False
    has_cents = bool(_CENTS.match(after)) or (after == "." and at + 1 < len(node.values))
    if walk.kind(value) not in _AMOUNTS:
        is_formatted = isinstance(value, tree.Call) and any(
            walk.kind(given) in _AMOUNTS for given in value.arguments[:1]
        )
        is_priced = is_formatted and _MONEY.search(before)
        return walk.kind(value) == "string" and bool(
            _MONEY.search(written) or is_priced or (has_cents and after[0] == ".")
        )
    if _MONEY.search(written) or walk.kind(value) == "Decimal":
        return not _UNIT.match(after)
    is_count = _COUNT.search(written) or _UNIT.match(after)
    return bool(has_cents or (_MONEY.search(f"{before} {after}") and not is_count))


def _dollar_braces(walk: Walk, node: tree.Interpolation, chosen: list[int]) -> None:
    dollars = [walk.text.rfind("${", node.lo, node.values[at].lo) for at in chosen]
    if dollars:
        value = node.values[chosen[0]]
        fix = Fix("remove the `$`", tuple(Edit(at, at + 1, "") for at in dollars))
        advice = f"drop the `$` and write `{{{walk.quote(value, 'value')}}}`: braces alone interpolate"
        message = "this `$` is printed, before the value"
        walk.warn(
            Code.FOREIGN_INTERPOLATION, tree.Node(dollars[0], value.hi + 1), message, advice, "Interpolation", fix
        )


@reads(tree.StringLiteral, tree.Interpolation)
def _dollar_name(walk: Walk, node: tree.StringLiteral | tree.Interpolation) -> None:
    if isinstance(node, tree.StringLiteral):
        # A lone `"$name"` is as likely a marker that the program itself looks for.
        is_marker = _DOLLAR_NAME.fullmatch(node.raw) and not walk.text.endswith(("print(", "println("), 0, node.lo)
        edges = [node.lo, node.hi] if "$" in node.raw and not is_marker else []
    else:
        edges = (
            [] if node.tag else [node.lo, *(edge for value in node.values for edge in (value.lo, value.hi)), node.hi]
        )
    found = [
        match
        for lo, hi in zip(edges[::2], edges[1::2], strict=True)
        for match in _DOLLAR_NAME.finditer(walk.text, lo, hi)
        if walk.variables_named(match[1], node)
    ]
    if found:
        name, first = found[0][1], tree.Node(*found[0].span())
        fix = Fix("use braces", tuple(Edit(match.start(), match.end(), f"{{{match[1]}}}") for match in found))
        advice = f"interpolate with braces: `{{{name}}}`"
        walk.warn(Code.FOREIGN_INTERPOLATION, first, f"`${name}` is plain text here", advice, "Interpolation", fix)
