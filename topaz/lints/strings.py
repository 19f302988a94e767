"""Strings that are written in another language's way of interpolating."""

import re

from topaz.diagnostics import Code, Edit, Fix
from topaz.lints.discards import used_for_its_value
from topaz.lints.walk import Walk, edit, reads
from topaz.syntax import tree

_MONEY = re.compile(
    r"price|cost|money|dollar|cent|amount|total|balance|cash|pay|paid|owe|due|fee|tax|tip|salary|wage|bill|budget|revenue|"
    r"spen[dt]|sale|usd|fund|charge|credit|debit|deposit|withdr|refund|discount|profit|income|expense|rent|saving|change|"
    r"fixed|format|fmt|worth|earn|interest|each|per\b|bought|sold|fare|debt|loan",
    re.IGNORECASE,
)
_DOLLAR_NAME = re.compile(r"(?<![\w$\\])\$([A-Za-z_]\w*)")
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
    if len(marked) == len(node.values) and (suspects := [at for at in marked if not _may_be_money(walk, node, at)]):
        _dollar_braces(walk, node, suspects[0])
    elif suspects := [
        at for at in marked if walk.kind(node.values[at]) not in _AMOUNTS and not _may_be_money(walk, node, at)
    ]:
        _dollar_braces(walk, node, suspects[0], suspects)


_AMOUNTS = ("int", "float", "Decimal", "BigInt", "unknown")


def _may_be_money(walk: Walk, node: tree.Interpolation, at: int) -> bool:
    value = node.values[at]
    if node.parts[at].endswith("$$"):
        return False
    written = walk.source_of(value)[:_LONGEST_READ]
    if walk.kind(value) not in _AMOUNTS:
        return walk.kind(value) == "string" and bool(_MONEY.search(written))
    before, after = node.parts[at][-_LONGEST_READ:], node.parts[at + 1][:12]
    return walk.kind(value) == "Decimal" or bool(
        _MONEY.search(f"{written} {before} {after}")
        or (re.match(r"\.\d|\.$|[kKM]\b|/", after)
        and (after != "." or at + 1 < len(node.values)))
    )


def _dollar_braces(walk: Walk, node: tree.Interpolation, first: int, chosen: list[int] | None = None) -> None:
    dollars = [walk.text.rfind("${", node.lo, node.values[at].lo) for at in chosen or range(len(node.values))]
    value = node.values[first]
    start = walk.text.rfind("${", node.lo, value.lo)
    fix = Fix("remove the `$`", tuple(Edit(at, at + 1, "") for at in dollars))
    advice = f"drop the `$` and write `{{{walk.quote(value, 'value')}}}`: braces alone interpolate"
    message = "this `$` is printed, before the value"
    walk.warn(Code.FOREIGN_INTERPOLATION, tree.Node(start, value.hi + 1), message, advice, "Interpolation", fix)


@reads(tree.StringLiteral)
def _dollar_name(walk: Walk, node: tree.StringLiteral) -> None:
    if "$" not in node.raw:
        return
    found = [
        match
        for match in _DOLLAR_NAME.finditer(walk.text, node.lo, node.hi)
        if any(binding.name.lo < node.lo for binding in walk.bindings.get(match[1], [])[:1])
    ]
    if (found and node.raw != found[0][0]) or (found and walk.text.endswith("print(", 0, node.lo)):
        name = found[0][1]
        fix = Fix("use braces", tuple(Edit(match.start(), match.end(), f"{{{match[1]}}}") for match in found))
        message = f"`${name}` is plain text here"
        walk.warn(
            Code.FOREIGN_INTERPOLATION,
            tree.Node(*found[0].span()),
            message,
            f"interpolate with braces: `{{{name}}}`",
            "Interpolation",
            fix,
        )
