"""Between ints and floats. Elsewhere an int becomes a float by itself, and `/` on ints may give one."""

import re
from collections.abc import Mapping
from itertools import count

from topaz.compiler.advice.expectations import is_shown, operations_on
from topaz.compiler.advice.quotients import has_division, is_one_division, may_be_a_quotient
from topaz.compiler.advice.rewriting import Operand
from topaz.compiler.advice.site import Advice, Site, kind_of, positional
from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

CONVERTING = "Converting between types"
_REAL = re.compile(r"real\(\$([a-z]+)\)")
_ROUNDING = ("Math.floor", "Math.ceil", "Math.round")


def rewrite_with_floats(
    site: Site, node: tree.Node | None, text: str, section: str, operands: Mapping[str, Operand]
) -> Advice:
    """`site.rewrite` for a template in which `real($n)` stands for the int `n` as a float.

    Its divisions become real ones. If it only may come from a division somewhere else, the fix is a suggestion.
    """
    operands, is_doubtful = dict(operands), False
    slots = (f"part{'x' * number}" for number in count())

    def as_float(number: tree.Expr) -> str:
        nonlocal is_doubtful
        number = without_parens(number)
        if isinstance(number, tree.Binary) and number.operator in "+-*/" and has_division(site.survey, number):
            left, right = as_float(number.left), as_float(number.right)
            left = f"({left})" if isinstance(number.left, tree.Paren) and " " in left else left
            right = f"({right})" if isinstance(number.right, tree.Paren) and " " in right else right
            return f"{left} {number.operator} {right}"
        if isinstance(number, tree.IntLiteral):
            return f"{number.value}.0"
        is_doubtful |= may_be_a_quotient(site.survey, number)
        operands[slot := next(slots)] = number
        return f"${slot}" if site.kind(number) == "float" else f"toFloat(${slot})"

    for slot in dict.fromkeys(_REAL.findall(text)):
        number = operands.get(slot)
        if not isinstance(number, tree.Expr):
            text = text.replace(f"real(${slot})", f"toFloat(${slot})")
            continue
        if node and (advice := _as_real_variable(site, number)):
            return advice
        del operands[slot]
        converted = as_float(number)
        if " " in converted:
            text = re.sub(rf"(?<=[(`])real\(\${slot}\)(?=[,)`])", converted, text)
            converted = f"({converted})"
        text = text.replace(f"real(${slot})", converted)
    advice = site.rewrite(node, text, section, **operands)
    if is_doubtful:
        return advice.doubted().adding("it may come from a `/` on ints, which has already dropped the fraction")
    return advice


def _as_real_variable(site: Site, number: tree.Expr) -> Advice | None:
    """`let mean = total / count`, where `mean` is then wanted as a float and never as an int."""
    let = site.declaration(without_parens(number))
    if let is None or let.annotation or let.mutable or not has_division(site.survey, let.value):
        return None
    is_arithmetic = isinstance(without_parens(let.value), tree.Binary)
    if not is_arithmetic or any(kind_of(other) == "int" for _, other in operations_on(site, let.value)):
        return None
    text = "convert before dividing, since ints divide to an int: `real($value)`"
    advice = rewrite_with_floats(site, let.value, text, CONVERTING, {"value": let.value})
    # `"{weeks} weeks"` may well be meant to show a whole number.
    return advice.doubted(is_shown(site, let.value))


def divides_a_shown_int(site: Site, divisor: tree.Expr) -> bool:
    """`print(total / len(xs))` shows a fraction in Python, and nothing here would say that it is lost."""
    quotient = site.parent(divisor)
    if not (isinstance(quotient, tree.Binary) and quotient.operator == "/" and quotient.right is divisor):
        return False
    return site.kind(quotient.left) != "float" and is_shown(site, quotient)


def as_float(site: Site, node: tree.Expr, is_operand: bool = False) -> Advice:
    """As an operand, as in `price * (count / 3)`, a quotient may well be meant to drop its fraction."""
    inner = without_parens(node)
    number = inner.operand if isinstance(inner, tree.Unary) else inner
    if isinstance(number, tree.IntLiteral):
        return rewrite_with_floats(
            site, number, "an int never becomes a float by itself: write `real($n)`", CONVERTING, {"n": number}
        )
    divides = has_division(site.survey, node)
    reason = (
        "convert before dividing, since ints divide to an int" if divides else "an int never becomes a float by itself"
    )
    advice = rewrite_with_floats(site, node, f"{reason}: write `real($n)`", CONVERTING, {"n": node})
    return advice.doubted() if is_operand and may_be_a_quotient(site.survey, node) else advice


def as_int(site: Site, node: tree.Expr) -> Advice:
    """Certain only for a float that has been rounded, since nothing else says how to lose the fraction."""
    let = site.declaration(without_parens(node))
    origin = let.value if let and not let.mutable and not let.annotation else node
    is_whole = _is_rounded(site, origin)
    # Where the variable is never wanted as a float, its author takes it for an int wherever it is shown, too.
    is_int_everywhere = is_whole and all(kind_of(other) != "float" for _, other in operations_on(site, origin))
    target = origin if is_int_everywhere else node
    text = "a float never becomes an int by itself, and `Math.floor` and `Math.round` give floats: write `truncate($x)`"
    advice = site.rewrite(target, text, "float to int", x=target)
    return advice if is_whole else advice.doubted().adding("round it first with `Math.round`, `floor` or `ceil`")


def is_rounded(site: Site, node: tree.Expr) -> bool:
    """Whether the float is whole, by the way it is made."""
    let = site.declaration(without_parens(node))
    return _is_rounded(site, let.value if let and not let.mutable else node)


def _is_rounded(site: Site, node: tree.Expr) -> bool:
    call = without_parens(node)
    plan = site.facts.calls.get(call) if isinstance(call, tree.Call) else None
    if not (isinstance(call, tree.Call) and isinstance(plan, LibraryCall)):
        return False
    if plan.member.qualified_name in ("Math.abs", "Math.min", "Math.max"):
        return all(_is_rounded(site, argument) for argument in positional(call) or ())
    return plan.member.qualified_name in _ROUNDING


def whole_number_as_wanted(site: Site, node: tree.Node, template: str) -> tuple[str, bool]:
    """A rounded number is an int in Python and a float in Rust, so its uses decide. The flag says if they are clear."""
    operations = [(operator, kind_of(other)) for operator, other in operations_on(site, node)]
    operators = {operator for operator, _ in operations}
    is_divided_here = isinstance(site.parent(node), tree.Binary) and operators == {"/"}
    if operators.isdisjoint(("%", "[]")) and (is_divided_here or any(kind == "float" for _, kind in operations)):
        rounded = re.fullmatch(r"truncate\((.*)\)", template)
        return rounded[1] if rounded else f"toFloat({template})", True
    return template, "/" not in operators or "%" in operators


def math_on_ints(site: Site, call: tree.Call, name: str, arguments: list[tree.Expr]) -> Advice | None:
    """`Math.ceil(items / 10)`: the division was meant to keep its fraction, for the rounding to work on."""
    number = without_parens(arguments[0])
    if name not in ("floor", "ceil", "round") or len(arguments) > 1 or not may_be_a_quotient(site.survey, number):
        return None
    template, operands = f"truncate(Math.{name}(real($n)))", {"n": number}
    if isinstance(number, tree.Binary) and is_one_division(site.survey, number) and name != "round":
        template = f"divide{'Down' if name == 'floor' else 'Up'}($a, $b)"
        operands = {"a": number.left, "b": number.right}
    template, is_clear = whole_number_as_wanted(site, call, template)
    text = f"`/` on ints has dropped the fraction already: write `{template}`"
    return rewrite_with_floats(site, call, text, "float to int", operands).doubted(not is_clear)
