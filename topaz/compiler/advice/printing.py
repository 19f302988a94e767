"""Turns the printing and formatting calls of other languages into one interpolated string."""

import re

from topaz.compiler.advice import formats
from topaz.compiler.advice.expectations import is_wrapped
from topaz.compiler.advice.numbers import rewrite_with_floats
from topaz.compiler.advice.site import Advice, Site, positional
from topaz.compiler.advice.tables.functions import FORMAT_PRINTERS, OTHER_PRINTERS
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_LINE_END = re.compile(r"(?<!\\)\\n$|%n$")
_ONE_STRING = "`print` takes one string, so interpolate the values"


def with_percent_signs(site: Site, whole: tree.Node, pattern: tree.Expr, values: list[tree.Expr]) -> Advice:
    """`"%d of %s"` and its values."""
    is_plain = isinstance(pattern, tree.StringLiteral) and not site.text(pattern).startswith('"""')
    filled = (
        formats.percent_template(site, pattern.raw, values)
        if is_plain and isinstance(pattern, tree.StringLiteral)
        else None
    )
    if filled is None:
        return Advice(f'{formats.NO_FORMATS}: interpolate the values, as in `"{{name}}: {{count}}"`', "Interpolation")
    return rewrite_with_floats(site, whole, f"{formats.NO_FORMATS}: write `{filled[0]}`", "Interpolation", filled[1])


def with_specification(site: Site, call: tree.Call, value: tree.Expr, argument: tree.Expr) -> Advice | None:
    """`format(x, ".2f")`, and the `x.__format__(".2f")` that the parser's advice makes of `{x:.2f}`."""
    given = formats.specification_in(site, argument)
    if given is None or site.type(value).loose:
        return None
    template = formats.formatting(given[0], site.type(value), "value")
    if template is None:
        return formats.unsupported(given[0], site.type(value))
    if isinstance(site.parent(call), tree.Interpolation) and template == '"{$value}"':
        template = "$value"
    text = f"{formats.NO_FORMATS}: write `{template}`"
    return rewrite_with_floats(site, call, text, "fixed decimals", {"value": value, **given[1]})


def as_print(site: Site, call: tree.Call, name: str) -> Advice:
    arguments = positional(call)
    if arguments is None or site.is_stage(call):
        return Advice(f'{_ONE_STRING}, as in `print("{{a}} {{b}}")`, and it always ends the line', "Interpolation")
    first = arguments[0] if arguments else None
    has_verbs = isinstance(first, tree.StringLiteral) and len(arguments) > 1 and re.search(r"%[-.\d]*[a-z]", first.raw)
    if isinstance(first, tree.StringLiteral) and (has_verbs or name in FORMAT_PRINTERS):
        pattern = _LINE_END.sub("", first.raw) if name in FORMAT_PRINTERS else first.raw
        filled = formats.percent_template(site, pattern, arguments[1:])
        if filled is None:
            return Advice(f"{_ONE_STRING}; {formats.NO_FORMATS}", "fixed decimals")
        advice = rewrite_with_floats(
            site, call, f"write `print({filled[0]})`: {_ONE_STRING}", "Interpolation", filled[1]
        )
        is_unfinished = name in FORMAT_PRINTERS and pattern == first.raw
        return advice.doubted().adding("it always ends the line") if is_unfinished else advice
    if first and len(arguments) == 1:
        shown = '"{$text}"' if site.kind(first) in ("int", "float", "bool", "Array") else "$text"
        advice = site.rewrite(call, f"write `print({shown})`; `print` takes one string", "Free functions", text=first)
    elif text := site.interpolated([piece for argument in arguments for piece in (" ", argument)][1:]):
        advice = site.rewrite(call, f"write `print($text)`: {_ONE_STRING}", "Interpolation", text=text)
        advice = advice.doubted(any(is_wrapped(site.type(given)) or site.type(given).has_error for given in arguments))
    else:
        return Advice(_ONE_STRING, "Interpolation")
    if name in OTHER_PRINTERS or name in FORMAT_PRINTERS:
        return advice.doubted().adding(OTHER_PRINTERS.get(name, "it always ends the line"))
    return advice


def as_plain_string(site: Site, node: tree.Node) -> Advice:
    """`r"\\d"` is a tagged template here, with escapes and interpolation. Elsewhere it is raw."""
    text = 'a tagged string is a template, and never raw: write a plain `"..."`, doubling each backslash'
    written = site.text(node)
    if not written.startswith('r"') or written.startswith('r"""'):
        return Advice(text, "Tagged templates")
    escaped = re.sub(r'[\\{}"]', lambda character: f"\\{character[0]}", written[2:-1])
    advice = Advice(
        text, "Tagged templates", Fix("write it as a plain string", (Edit(node.lo, node.hi, f'"{escaped}"'),))
    )
    # `{2}` counts repeats in a pattern, but `{name}` may be meant to interpolate.
    values = node.values if isinstance(node, tree.Interpolation) else []
    return advice.doubted(not all(isinstance(value, tree.IntLiteral) for value in values))
