"""Turns the printing and formatting calls of other languages into one interpolated string."""

import re

from topaz.compiler.advice.site import Advice, Operand, Site, positional
from topaz.compiler.syntax import tree

_PLAIN_VERB = re.compile(r"%[dsv]")


def formatted(site: Site, pattern: tree.Expr, values: list[tree.Expr], ends_line: bool = False) -> str | None:
    """`"%d of %s"` and its values. None if the pattern asks for anything that interpolation does not do."""
    if not isinstance(pattern, tree.StringLiteral) or site.text(pattern).startswith('"""'):
        return None
    texts = _PLAIN_VERB.split(re.sub(r"(?<!\\)\\n$|%n$", "", pattern.raw) if ends_line else pattern.raw)
    if len(texts) != len(values) + 1 or any("%" in text.replace("%%", "") for text in texts):
        return None
    pieces: list[Operand] = [texts[0].replace("%%", "%")]
    for value, text in zip(values, texts[1:], strict=True):
        pieces += [value, text.replace("%%", "%")]
    return site.interpolated(pieces)


def as_print(site: Site, call: tree.Call, name: str) -> Advice:
    arguments = positional(call)
    general = (
        '`print` takes one string, so interpolate the values, as in `print("{a} {b}")`, and it always ends the line'
    )
    if arguments is None or site.is_stage(call):
        return Advice(general, "Interpolation")
    first = arguments[0] if arguments else None
    is_format = isinstance(first, tree.StringLiteral) and len(arguments) > 1 and re.search(r"%[-.\d]*[a-z]", first.raw)
    if first and (is_format or name.endswith("printf")):
        text = formatted(site, first, arguments[1:], ends_line=True)
    elif len(arguments) == 1:
        return site.rewrite(call, "write `print($text)`; `print` takes one string", "Free functions", text=arguments[0])
    else:
        text = site.interpolated([piece for argument in arguments for piece in (" ", argument)][1:])
    if text is None:
        return Advice(f"{general}; there are no format specifiers", "fixed decimals")
    advice = "`print($text)`: `print` takes one string, so interpolate the values"
    return site.rewrite(call, f"write {advice}", "Interpolation", text=text)
