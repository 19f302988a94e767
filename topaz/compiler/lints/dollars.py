"""Strings that are written in another language's way of interpolating."""

import re

from topaz.compiler.lints.walk import Walk, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix

# These stay text until a `$` turns up: compiling them would add milliseconds to the start of every check.
_MONEY = (
    r"(?i)price|cost|money|dollar|cent|amount|total|balance|cash|pay|paid|owe|due|fee|tax|tip|salary|wage|bill|budget|revenue|"
    r"spen[dt]|sale|usd|fund|charge|credit|debit|deposit|withdr|refund|discount|profit|income|expense|rent|saving|change|"
    r"fixed|format|fmt|worth|earn|interest|each|per\b|bought|sold|fare|debt|loan"
)
_COUNT = r"(?<![a-z])(count|length|size|index|age)\b|Count"
_UNIT = r" ?%| (item|word|line|time|point|year|day|unit|row|file|char|step|second|minute|hour)s\b"
_CENTS = r"\.\d|[kKM]\b|/[a-z]"
_DOLLAR_NAME = re.compile(r"(?<![\w$\\])\$([A-Za-z_]\w*)")
_AMOUNTS = ("int", "float", "Decimal", "BigInt", "unknown")
_LONGEST_READ = 400
_SUSPECTS_OF_A_HABIT = 3


class _Strings:
    """Whether a `${x}` is a mistake or a price depends on how the module's other strings are written."""

    def __init__(self, walk: Walk) -> None:
        self.with_dollars: list[tree.Interpolation] = []
        self.has_plain_braces = False


@reads(tree.Interpolation)
def _interpolation(walk: Walk, node: tree.Interpolation) -> None:
    if node.tag:
        return
    for value in node.values:
        if isinstance(value, tree.Block) and value.tail and not value.statements and walk.text[value.lo - 1] == "{":
            message = "doubled braces are no escape: they interpolate a block, and no brace is printed"
            advice = "write `\\{` and `\\}` for the characters"
            walk.warn(Code.FOREIGN_INTERPOLATION, value, message, advice, "Escapes and braces")
    strings, marked = walk.state(_Strings), _marked(node)
    strings.has_plain_braces |= len(marked) < len(node.values)
    if marked:
        strings.with_dollars.append(node)


def _marked(node: tree.Interpolation) -> list[int]:
    """The positions of the values that follow a `$`."""
    return [at for at in range(len(node.values)) if node.parts[at].endswith("$")]


@reads(tree.Program)
def _dollars(walk: Walk, _: tree.Program) -> None:
    strings = walk.state(_Strings)
    suspects = {
        node: [at for at in _marked(node) if not _may_be_money(walk, node, at)] for node in strings.with_dollars
    }
    places = [(node, at) for node in suspects if len(_marked(node)) == len(node.values) for at in suspects[node]]
    # The habit is certain in an author who never writes plain braces, and has put a `$` where no price can be.
    is_certain = not strings.has_plain_braces and (
        any(_cannot_be_money(walk, node, at) for node, at in places)
        or (len(places) >= _SUSPECTS_OF_A_HABIT and any(_is_named_text(walk, node.values[at]) for node, at in places))
    )
    if is_certain:
        # One fix takes them all: with some of them removed, the rest would pass for prices.
        _dollar_braces(walk, [(node, at) for node in suspects for at in _marked(node)], is_certain=True)
        return
    for node in suspects:
        if len(_marked(node)) < len(node.values):
            # Whoever wrote one plain `{...}` knows the form, so beside it only a `$` before what is no number is wrong.
            chosen = [at for at in suspects[node] if walk.kind(node.values[at]) not in _AMOUNTS]
        else:
            chosen = _marked(node) if places else []
        if chosen:
            is_certain = all(_cannot_be_money(walk, node, at) for at in chosen)
            _dollar_braces(walk, [(node, at) for at in chosen], is_certain)


def _is_named_text(walk: Walk, value: tree.Expr) -> bool:
    return isinstance(value, tree.Name | tree.Member) and walk.kind(value) == "string"


def _cannot_be_money(walk: Walk, node: tree.Interpolation, at: int) -> bool:
    value = walk.initial_value(node.values[at])
    if node.parts[at].endswith("$$"):
        return True  # the first `$` is the currency
    if isinstance(value, tree.StringLiteral):
        return value.value[:1].isalpha() and " " in "".join(node.parts)
    is_counted = walk.kind(value) == "int" and re.match(_UNIT, node.parts[at + 1])
    return bool(is_counted) or walk.kind(value) in ("bool", "Array", "Set", "Map")


def _may_be_money(walk: Walk, node: tree.Interpolation, at: int) -> bool:
    value, before, after = node.values[at], node.parts[at][-_LONGEST_READ:], node.parts[at + 1][:12]
    written = walk.text[value.lo : min(value.hi, value.lo + _LONGEST_READ)]
    if before.endswith("$$"):
        return False
    has_cents = bool(re.match(_CENTS, after)) or (after == "." and at + 1 < len(node.values))
    if walk.kind(value) not in _AMOUNTS:
        is_formatted = isinstance(value, tree.Call) and any(
            walk.kind(given) in _AMOUNTS for given in value.arguments[:1]
        )
        is_priced = is_formatted and re.search(_MONEY, before)
        return walk.kind(value) == "string" and bool(
            re.search(_MONEY, written) or is_priced or (has_cents and after[0] == ".")
        )
    if re.search(_MONEY, written) or walk.kind(value) == "Decimal":
        return not re.match(_UNIT, after)
    is_count = re.search(_COUNT, written) or re.match(_UNIT, after)
    return bool(has_cents or (re.search(_MONEY, f"{before} {after}") and not is_count))


def _dollar_braces(walk: Walk, places: list[tuple[tree.Interpolation, int]], is_certain: bool) -> None:
    dollars = [walk.text.rfind("${", node.lo, node.values[at].lo) for node, at in places]
    first, position = places[0]
    removal = Fix("remove the `$`", tuple(Edit(at, at + 1, "") for at in sorted(dollars)))
    message = "this `$` is printed, before the value"
    if len(dollars) > 1:
        message += f", and so {'is 1 more' if len(dollars) == 2 else f'are {len(dollars) - 1} more'}"
    advice = f"drop the `$` and write `{{{walk.quote(first.values[position], 'value')}}}`: braces alone interpolate"
    span, fix = tree.Node(dollars[0], first.values[position].hi + 1), removal if is_certain else None
    walk.warn(Code.FOREIGN_INTERPOLATION, span, message, advice, "Interpolation", fix=fix, suggestion=removal)


@reads(tree.StringLiteral, tree.Interpolation)
def _dollar_name(walk: Walk, node: tree.StringLiteral | tree.Interpolation) -> None:
    if isinstance(node, tree.StringLiteral):
        # A lone `"$name"` is as likely a marker that the program itself looks for.
        is_marker = _DOLLAR_NAME.fullmatch(node.raw) and not walk.text.endswith(("print(", "println("), 0, node.lo)
        edges = [node.lo, node.hi] if "$" in node.raw and not is_marker else []
    elif node.tag or not any("$" in part for part in node.parts):
        return
    else:
        edges = [node.lo, *(edge for value in node.values for edge in (value.lo, value.hi)), node.hi]
    found = [
        match
        for lo, hi in zip(edges[::2], edges[1::2], strict=True)
        for match in _DOLLAR_NAME.finditer(walk.text, lo, hi)
        if walk.variables_named(match[1], node)
    ]
    if found:
        name, first = found[0][1], tree.Node(*found[0].span())
        guess = Fix("use braces", tuple(Edit(match.start(), match.end(), f"{{{match[1]}}}") for match in found))
        advice = f"interpolate with braces: `{{{name}}}`"
        walk.warn(
            Code.FOREIGN_INTERPOLATION,
            first,
            f"`${name}` is plain text here",
            advice,
            "Interpolation",
            suggestion=guess,
        )
