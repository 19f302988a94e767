"""Format specifications, such as `>8.2f` or `%05d`, as calls of helpers that give the same text."""

import re

from topaz.compiler.advice.rewriting import Operand
from topaz.compiler.advice.site import Advice, Site, kind_of
from topaz.compiler.checker import types
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree

_NUMBER = r"\d+|\$sizex*"
_SPECIFICATION = re.compile(
    rf"(?:(?P<fill>[^\\{{}}\"`$])?(?P<align>[<>^]))?(?P<sign>\+)?(?P<zeros>0)?(?P<width>{_NUMBER})?(?P<commas>,)?"
    rf"(?:\.(?P<places>{_NUMBER}))?(?P<style>[sdfxXob%?]?)"
)
_PERCENT_VERB = re.compile(r"%([-+0,]*)(\d*)(\.\d+)?l*([a-zA-Z%])")
_PADDING = {"<": "padRight", ">": "padLeft", "^": "padBoth"}
_RADIXES = {"x": 16, "X": 16, "o": 8, "b": 2}
NO_FORMATS = "there are no format specifications"


def formatting(specification: str, value: Type, slot: str) -> str | None:
    """A template for the formatted text of `slot`. None if no helper does exactly what is asked."""
    parts = _SPECIFICATION.fullmatch(specification)
    text = _unpadded(parts, value, f"${slot}") if parts else None
    if parts is None or text is None:
        return None
    is_number = kind_of(value) in ("int", "float")
    if (parts["sign"] or parts["commas"] or parts["zeros"]) and not is_number:
        return None
    text = f"withCommas({text})" if parts["commas"] else text
    text = f"withSign({text})" if parts["sign"] else text
    text += ' + "%"' if parts["style"] == "%" else ""
    if parts["width"] is None:
        return text
    if parts["zeros"]:
        # With commas Python groups the zeros too, and with an alignment the languages disagree.
        return None if parts["commas"] or parts["align"] else f"padZeros({text}, {parts['width']})"
    fill = f', "{parts["fill"]}"' if parts["fill"] and parts["fill"] != " " else ""
    return f"{_PADDING[parts['align'] or ('>' if is_number else '<')]}({text}, {parts['width']}{fill})"


def _unpadded(parts: re.Match[str], value: Type, operand: str) -> str | None:
    kind, style, places = kind_of(value), parts["style"], parts["places"]
    if value.loose or (kind in ("Option", "Result", "nullable") and style != "?"):
        return None
    if style in ("f", "%") or (places and not style and kind == "float"):
        number = {"float": operand, "int": f"real({operand})"}.get(kind)
        return number and f"withDecimals({number}{' * 100.0' if style == '%' else ''}, {places or 6})"
    if places:
        return f"{operand}.slice(0, {places})" if kind == "string" and style in ("", "s") else None
    if style in _RADIXES:
        digits = f"BigInt.fromInt({operand}).toString({_RADIXES[style]})"
        return None if kind != "int" else f"upperCase({digits})" if style == "X" else digits
    if style == "?":
        # The debugging form quotes strings, and names records in its own way.
        is_plain = all(
            part.kind in ("int", "float", "bool", "Array", "Option", "literal") for part in types.parts_of(value)
        )
        return f'"{{{operand}}}"' if is_plain else None
    if (style == "d" and kind != "int") or kind in ("Decimal", "BigInt", "Date"):
        return None
    return operand if kind == "string" else f'"{{{operand}}}"'


def specification_in(site: Site, argument: tree.Expr) -> tuple[str, dict[str, Operand]] | None:
    """`">{width}"` gives `>$width` and that operand."""
    if isinstance(argument, tree.StringLiteral):
        return argument.value, {}
    if not isinstance(argument, tree.Interpolation) or any(site.kind(value) != "int" for value in argument.values):
        return None
    slots = {f"size{'x' * number}": value for number, value in enumerate(argument.values)}
    text = argument.parts[0] + "".join(f"${slot}{part}" for slot, part in zip(slots, argument.parts[1:], strict=True))
    return text, dict(slots)


def percent_template(site: Site, pattern: str, values: list[tree.Expr]) -> tuple[str, dict[str, Operand]] | None:
    """`%-6s|%5.1f` and its values, as one interpolated string. `pattern` is as it is written between its quotes."""
    operands: dict[str, Operand] = {}
    template, position = "", 0
    for verb in _PERCENT_VERB.finditer(pattern):
        flags, width, places, style = verb.groups("")
        template, position = template + pattern[position : verb.start()], verb.end()
        if style in "%n":
            template += "%" if style == "%" else "\\n"
            continue
        if len(operands) == len(values):
            return None
        slot, value = f"value{'x' * len(operands)}", values[len(operands)]
        align = "<" if "-" in flags else "" if "0" in flags or not width else ">"
        sign, zeros, commas = (flag if flag in flags else "" for flag in "+0,")
        style = {"i": "d", "v": ""}.get(style, style)
        text = formatting(f"{align}{sign}{zeros}{width}{commas}{places}{style}", site.type(value), slot)
        if text is None:
            return None
        operands[slot] = value
        template += text[1:-1] if text == f'"{{${slot}}}"' else f"{{{text}}}"
    template += pattern[position:]
    is_whole = len(operands) == len(values) and "`" not in pattern and not re.search(r"\$[a-z]", pattern)
    return (f'"{template}"', operands) if is_whole else None


def unsupported(specification: str, value: Type) -> Advice:
    text = f"{NO_FORMATS}, and no helper does `{specification}` for a value of type `{types.widen(value)}`"
    return Advice(f"{text}: build the text with a function, and interpolate that", "fixed decimals", message=NO_FORMATS)
