"""Number literals."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit

_NUMBER = re.compile(
    r"""(?:(?P<based>0[xX][0-9a-fA-F_]{1,40}|0[bB][01_]{1,80}|0[oO][0-7_]{1,40})
          |(?P<plain>[0-9][0-9_]{0,60}(?:\.[0-9][0-9_]{0,60})?)(?P<exponent>[eE][-+]?[0-9]{1,3})?)
        (?P<suffix>[iu](?:8|16|32|64|128|size)|f32|f64|[uU]?[lL]{1,2}|[fFdDnuU])?(?!\w)""",
    re.VERBOSE,
)


def number(scene: Scene) -> Remedy | None:
    at, kind = scene.at, scene.token.kind
    if scene.text(at) in ("m", "M") and scene.kind(at - 1) == "FLOAT" and scene.text(scene.opener + 1) != "timeout":
        advice = f'write `Decimal.parse("{scene.shown(at - 1, at - 1)}")`, which gives an Option'
        return Remedy("there are no decimal literals", advice, "Decimal")
    if kind == "DURATION":
        advice = "a duration stands only in `concurrent(timeout: 250ms)`; elsewhere, count milliseconds in an int"
        return Remedy("a duration is not a value", advice, sections.CONCURRENCY)
    if "DURATION" in scene.expected:
        advice = "write a whole number and `ms`, `s` or `m`: `concurrent(timeout: 2500ms)`"
        return Remedy("a timeout must be a duration literal", advice, sections.CONCURRENCY)
    if kind == "." and scene.kind(at + 1) == "INT" and scene.touches(at + 1):
        advice = f"write `0.{scene.shown(at + 1, at + 1)}`"
        return Remedy("a float has digits before its point", advice, "", "add the `0`", (scene.before(at, "0"),))
    if scene.kind(at - 1) == "." and scene.kind(at - 2) == "INT" and scene.touches(at - 1):
        advice = f"write `{scene.shown(at - 2, at - 2)}.0`"
        return Remedy("a float has digits after its point", advice, "", "add the `0`", (scene.after(at - 1, "0"),))
    if kind not in ("NAME", "_") or scene.kind(at - 1) not in ("INT", "FLOAT") or not scene.touches(at):
        return None
    found = _NUMBER.match(scene.source.text, scene[at - 1].lo)
    if not found or found.end() <= scene.token.lo:
        advice = "a name cannot start with a digit; to multiply, write `2 * x`; a timeout is whole, as in `2500ms`"
        return Remedy("a number cannot run into a name", advice)
    written = _plain_number(found)
    what = (
        "base prefix" if found["based"] else "exponent" if found["exponent"] else "suffix" if found["suffix"] else "`_`"
    )
    advice = (
        f"write `{written}`" if len(written) < 60 else "write the digits out, or use a power such as `10.0 ** 100.0`"
    )
    edits = (Edit(*found.span(), written),) if len(written) < 60 else ()
    return Remedy(f"numbers are plain decimals, with no {what}", advice, sections.BINDINGS, advice, edits)


def _plain_number(found: re.Match[str]) -> str:
    from decimal import Decimal

    if found["based"]:
        digits = found["based"].replace("_", "")
        return str(int(digits, 0)) if len(digits) > 2 else "0"
    digits = format(Decimal(found["plain"].replace("_", "") + (found["exponent"] or "")), "f")
    is_float = found["exponent"] or (found["suffix"] or "i")[0] in "fFdD"
    return digits + ".0" if is_float and "." not in digits else digits
