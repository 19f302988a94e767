"""Bit operators. What `a & b` means depends on the types, so it becomes `a.__and__(b)` for the checker's advice.

They bind as in Python and Rust, more tightly than a comparison. C and JavaScript read `n & 1 == 0` as `n & (1 == 0)`,
which no one means. A plain `a >> b` parses, as a composition, and so never comes here.
"""

import re
from typing import NamedTuple

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Code, Edit


class _Operator(NamedTuple):
    tightness: int
    member: str
    advice: str


_OPERATORS = {
    "|": _Operator(1, "or", "write `bitOr({a}, {b})` for ints, `||` for bools and `union` for sets; `|>` pipes"),
    "^": _Operator(2, "xor", "write `bitXor({a}, {b})` for ints and `!=` for bools; a power is `{a} ** {b}`"),
    "&": _Operator(3, "and", "write `bitAnd({a}, {b})` for ints, `&&` for bools and `intersection` for sets"),
    "<<": _Operator(4, "lshift", "to shift left, write `{a} * 2 ** {b}`; to append to an array, `{a}.push({b})`"),
    ">>": _Operator(4, "rshift", "to shift right, write `divideDown({a}, 2 ** {b})`"),
}
_COMPARISONS = words("< <= > >= == !=")
_LOOSER = _COMPARISONS | words("in && || ?? |> .. ..< by and or not if else for match ? : { =>")
_UNSIGNED_TYPES = ("u8", "u16", "u32", "u64")
_CUT_TO_32_BITS = re.compile(r" >>>=? |(?<!\|)\|=? *0(?![\w.])|\b(\w+) (?:= \1 &|&=) \1;?\s*$", re.MULTILINE)
# The fixes of earlier rounds count too.
_SIGN_OF_BITS = re.compile(r"\b0[xb]\w|(?i:xor)|\bbit(?:And|Or)|\.__i?(?:and|or|[lr]shift)__")


def bit_operator(scene: Scene) -> Remedy | None:
    start = next((place for place in range(scene.at - 2, scene.at + 1) if _is_at_the_misfit(scene, place)), None)
    if start is None:
        return None
    symbol, end, assigns = _operator_at(scene, start)
    operator = _OPERATORS[symbol]
    first = _left_operand(scene, start, operator.tightness)
    last = scene.expression_end(end + 1) if assigns else _right_operand(scene, end, operator.tightness)
    advice = operator.advice.format(a=scene.shown(first, start - 1, "a"), b=scene.shown(end + 1, last, "b"))
    remedy = Remedy(
        f"Topaz has no bit operators, so there is no `{scene.written(start, end)}`",
        advice,
        sections.BITS,
        span=scene.span(start, end),
        code=Code.UNEXPECTED_CHARACTER if symbol in "&^" else Code.UNEXPECTED_TOKEN,
    )
    has_operands = first < start and last > end and scene.ends_operand(start - 1) and scene.ends_operand(last)
    if not has_operands or scene.within("after-type pattern"):
        return remedy
    # `|=` has a name of its own, as in Python, where it changes a set in place.
    call = f".__i{operator.member}__(" if assigns else f".__{operator.member}__("
    edits: tuple[Edit, ...]
    if assigns:
        edits = (scene.between(start - 1, end + 1, f" = {scene.written(first, start - 1)}{call}"),)
    else:
        edits = (*scene.parenthesise(first, start - 1), scene.between(start - 1, end + 1, call))
    is_guess = (
        (assigns and scene.has_call(first, start - 1))  # it would be made twice
        or scene.kind(start - 1) == "}"  # the left side may be the last branch of an `if`
        or (scene.text(first - 1) in _COMPARISONS and scene.text(last + 1) in _COMPARISONS)  # `a < b & c < d` in Java
        or (symbol == "^" and not assigns and not scene.draft.once("bits", lambda: _works_on_bits(scene)))
        or scene.draft.once("wraps", lambda: _counts_on_wrapping(scene))
    )
    return remedy._replace(title="call a function", edits=(*edits, scene.after(last, ")")), is_guess=is_guess)


def _operator_at(scene: Scene, place: int) -> tuple[str, int, bool]:
    """Its symbol, or nothing if there is none; its last token; and whether it ends in `=`."""
    written, end = scene.text(place), place
    if written not in ("&", "|", "^", "<", ">"):
        return "", place, False
    while end < place + 2 and scene.touches(end + 1) and scene.text(end + 1) in ("<", ">", "<=", ">=", "="):
        end += 1
        written += scene.text(end)
    symbol = written.removesuffix("=")
    return symbol if symbol in _OPERATORS else "", end, symbol != written


def _is_at_the_misfit(scene: Scene, place: int) -> bool:
    symbol, end, assigns = _operator_at(scene, place)
    if symbol == "|":  # it also divides patterns, types and a closure's parameters
        return place == scene.at and scene.within("after-value")
    return bool(symbol) and end >= scene.at and (symbol != ">>" or assigns)


def _left_operand(scene: Scene, operator: int, tightness: int) -> int:
    """Its first token. Operators of one tightness group to the left."""
    edge, first = scene.expression_start(operator), operator
    for place in scene.backward(operator):
        is_second_half = scene.touches(place) and scene.written(place - 1, place) in ("<<", ">>")
        symbol, _, _ = _operator_at(scene, place - 1 if is_second_half else place)
        is_looser = _OPERATORS[symbol].tightness < tightness if symbol else _is_looser(scene, place)
        if place < edge or is_looser:
            break
        first = place
    return first


def _right_operand(scene: Scene, operator: int, tightness: int) -> int:
    """Its last token."""
    last = operator
    for place in scene.onward(operator + 1):
        if place <= last:
            continue
        symbol, end, _ = _operator_at(scene, place)
        is_looser = _OPERATORS[symbol].tightness <= tightness if symbol else _is_looser(scene, place)
        if is_looser or scene.kind(place) in ("SEP", ","):
            break
        last = end if symbol else scene.last[place]
    return last


def _is_looser(scene: Scene, place: int) -> bool:
    is_propagation = scene.text(place) == "?" and scene.touches(place)
    return scene.text(place) in _LOOSER and scene.kind(place - 1) != "." and not is_propagation


def _works_on_bits(scene: Scene) -> bool:
    """Without another sign of bits, `x ^ 2` may be meant as a power."""
    places = [place for symbol in "&<>^" for place in scene.draft.places(symbol)]
    operators = [_operator_at(scene, place) for place in places]
    has_other = any(symbol and (symbol != "^" or assigns) for symbol, _, assigns in operators)
    return has_other or _SIGN_OF_BITS.search(scene.source.text) is not None


def _counts_on_wrapping(scene: Scene) -> bool:
    """JavaScript's `>>>`, `| 0` and `n &= n` cut a number to 32 bits, and a shift in an unsigned type drops bits."""
    text, draft = scene.source.text, scene.draft
    drops_bits = "<<" in text and any(draft.places(name) for name in _UNSIGNED_TYPES)
    return drops_bits or _CUT_TO_32_BITS.search(text) is not None
