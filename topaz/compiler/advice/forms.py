"""Finds the row of a table that fits a call from another language, and turns it into advice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topaz.compiler.advice import numbers
from topaz.compiler.advice.effects import is_fresh
from topaz.compiler.advice.expectations import is_taken_as_wrapped, is_wrapped
from topaz.compiler.advice.live_loops import minding_the_loop
from topaz.compiler.advice.quotients import is_one_division, may_be_a_quotient
from topaz.compiler.advice.rewriting import Operand
from topaz.compiler.advice.site import Advice, Site, called_member, kind_of
from topaz.compiler.advice.survey import plain
from topaz.compiler.advice.tables import MEMBERS
from topaz.compiler.advice.tables.rows import Form, Table
from topaz.compiler.checker.capabilities import parts_within
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.types import UNKNOWN, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_RECEIVER_NAMES = {"Array": "xs", "string": "s", "Map": "m", "Set": "items", "int": "n", "float": "x"}
_ELEMENTS = {
    "ints": "int",
    "floats": "float",
    "texts": "string",
    "bools": "bool",
    "options": "Option",
    "arrays": "Array",
}
_SHARED_KINDS = ("Array", "Map", "Set", "ByteBuffer", "variable", "unknown")
_REPLACEMENT_PATTERN = re.compile(r"\$[$&`']")
_ARITIES = {"fn0": 0, "fn1": 1, "fn2": 2, "test": 1, "compare": 2}

Argument = tree.Expr | tree.FieldValue | tree.Spread


class Use(NamedTuple):
    """A foreign call or constant. `whole` is what a fix replaces."""

    whole: tree.Node
    arguments: Sequence[Argument] | None
    """None if they cannot be told, as in a pipeline."""
    receiver_type: Type | None = None
    receiver: tree.Expr | None = None
    is_optional: bool = False
    """Whether the receiver is reached by `?.`."""


def member_forms(receiver: Type, name: str) -> list[Form]:
    """Those for its own kind come before those for any receiver."""
    own = forms_in(MEMBERS.get(kind_of(receiver), {}), name)
    return own if own and is_wrapped(receiver) else own + forms_in(MEMBERS["any"], name)


def forms_in(table: Table, name: str) -> list[Form]:
    return table.get(plain(name), [])


def holds_no_collection(type_: Type) -> bool:
    return all(part.kind not in _SHARED_KINDS for part in parts_within(type_))


def _is_of_kind(found: Type, kind: str) -> bool:
    element = found.arguments[0] if found.kind == "Array" else UNKNOWN
    if kind in _ELEMENTS:
        return kind_of(element) == _ELEMENTS[kind]
    if kind == "scalar":
        return holds_no_collection(found) and not is_wrapped(found)
    if kind == "flat":
        is_collection = found.kind in ("Array", "Map", "Set")
        return all(map(holds_no_collection, found.arguments)) if is_collection else holds_no_collection(found)
    if kind == "grid":
        return element.kind == "Array" and _is_of_kind(element, "flat")
    if kind in _ARITIES:
        return found.kind == "function" and len(found.fixed_parameters) == _ARITIES[kind]
    return kind in ("any", kind_of(found))


def _fits(site: Site, argument: Argument, name: str, kind: str, receiver: Type | None) -> bool:
    label = f"{argument.name.text}=" if isinstance(argument, tree.FieldValue) else ""
    if isinstance(argument, tree.Spread) or label != (name if name.endswith("=") else ""):
        return False
    value = argument.value if isinstance(argument, tree.FieldValue) else argument
    found = site.type(value)
    if kind in ("T", "V"):
        held = receiver.arguments[0 if kind == "T" else -1] if receiver and receiver.arguments else None
        # What is not of the element's type may still become so, as an int does a float; a collection does not.
        is_near = held is not None and found.kind not in ("Array", "function") and not isinstance(value, tree.Lambda)
        is_exact = held is not None and (found.loose or held.loose or is_subtype(found, held))
        is_convertible = is_near and (is_wrapped(found) or (kind_of(found), kind_of(held or found)) == ("int", "float"))
        return found.kind != "function" and not found.is_unknown and (is_exact or is_convertible)
    if kind == "natural":
        return kind_of(found) == "int" and is_natural(value)
    if kind == "verbatim":
        return kind_of(found) == "string" and not _REPLACEMENT_PATTERN.search(site.text(value))
    if kind == "fresh":
        return is_fresh(site.survey, value)
    return site.text(value) == kind[1:] if kind.startswith("=") else _is_of_kind(found, kind)


def is_natural(node: tree.Expr) -> bool:
    """Whether an int cannot be negative, by the way it is written."""
    node = without_parens(node)
    if isinstance(node, tree.Binary):
        return node.operator in ("+", "*", "/") and is_natural(node.left) and is_natural(node.right)
    return isinstance(node, tree.IntLiteral) or (isinstance(node, tree.Member) and node.name.text == "length")


def _has_receiver(site: Site, use: Use, kind: str) -> bool:
    if test := {"quotient": may_be_a_quotient, "division": is_one_division}.get(kind):
        return use.receiver is not None and test(site.survey, use.receiver)
    if kind == "rounded":
        return use.receiver is not None and numbers.is_rounded(site, use.receiver)
    return _is_of_kind(use.receiver_type or UNKNOWN, kind)


def matching(site: Site, forms: Sequence[Form], use: Use) -> list[Form]:
    def fits(form: Form) -> bool:
        if use.arguments is None or len(form.parameters) != len(use.arguments):
            return False
        if form.gives == "nothing" and not site.is_statement(use.whole):
            return False
        pairs = zip(use.arguments, form.parameters.items(), strict=True)
        return _has_receiver(site, use, form.receiver) and all(
            _fits(site, given, name, kind, use.receiver_type) for given, (name, kind) in pairs
        )

    return list(filter(fits, forms))


def advice_from(site: Site, forms: Sequence[Form], use: Use) -> Advice | None:
    """If no row fits the arguments, one is shown, with no fix."""
    if not forms:
        return None
    offers = []
    for form in matching(site, forms, use):
        offers.append(_applied(site, form, use))
        if offers[-1].fix or form.strength != "fix":
            return offers[-1] if offers[-1].fix else offers[0]
    if offers:
        return offers[0]
    form = next((form for form in forms if len(form.parameters) == len(use.arguments or ())), forms[0])
    return numbers.rewrite_with_floats(site, None, form.help, form.section, _operands(form, use, are_fitting=False))


def _operands(form: Form, use: Use, are_fitting: bool = True) -> dict[str, Operand]:
    operands: dict[str, Operand] = {}
    if use.receiver_type:
        operands["r"] = use.receiver or _RECEIVER_NAMES.get(kind_of(use.receiver_type), "value")
    if are_fitting or len(form.parameters) == len(use.arguments or ()):
        for name, argument in zip(form.parameters, use.arguments or (), strict=True):
            operands[name.rstrip("=").lower()] = argument if isinstance(argument, tree.Expr) else argument.value
    return operands


def _applied(site: Site, form: Form, use: Use) -> Advice:
    operands = _operands(form, use)
    if form.strength == "tip":
        return site.tip(form.help, form.section, **operands)
    opening, template, rest = form.help.split("`", 2)
    is_clear = form.strength == "fix"
    if use.is_optional:
        passing = "flatMap" if form.gives in ("Option", "removed", "position") else "map"
        template = f"$r.{passing}(each => {template.replace('$r', 'each')})"
        is_clear &= form.gives not in ("nothing", "Result")
    elif form.gives == "whole":
        template, has_clear_uses = numbers.whole_number_as_wanted(site, use.whole, template)
        is_clear &= has_clear_uses
    elif form.gives in ("Option", "removed", "Result", "position"):
        element = use.receiver_type.arguments[-1] if use.receiver_type and use.receiver_type.arguments else UNKNOWN
        must_be_there = form.gives == "removed" and site.is_statement(use.whole)
        if not must_be_there and is_taken_as_wrapped(site, use.whole, element):
            rest = f", which gives {'a Result' if form.gives == 'Result' else 'an Option'}{rest}"
        else:
            template = opened(site, use.whole, template, form.gives)
    is_bare = use.receiver is None and use.receiver_type is not None
    is_misplaced = "=" in template.split() or "+=" in template.split()
    if is_misplaced and not isinstance(site.parent(use.whole), tree.ExprStatement | tree.Block):
        template = f"{{ {template} }}"
    node = None if is_bare or site.is_stage(use.whole) else use.whole
    advice = numbers.rewrite_with_floats(site, node, f"{opening}`{template}`{rest}", form.section, operands)
    if use.receiver and _may_be_half_open(site, use.receiver):
        advice = advice.doubted().adding("mind that `..` includes its end, and `..<` leaves it out")
    if form.gives == "view":
        advice = minding_the_loop(
            site, advice, use.whole, [part for part in operands.values() if not isinstance(part, str)]
        )
    return advice.doubted(not is_clear)


def _may_be_half_open(site: Site, receiver: tree.Expr) -> bool:
    """`(0..n).rev()` stops before `n` in Rust. An author who writes `..<` somewhere knows the difference."""
    span = without_parens(receiver)
    if not (isinstance(span, tree.Range) and span.inclusive and site.text(span.low) == "0"):
        return False
    return not site.text(span.high).endswith("- 1") and "..<" not in site.source.text


def opened(site: Site, node: tree.Node, template: str, wrapper: str) -> str:
    """The template for the value inside, which stops the run if there is none."""
    # As the end of a slice, -1 would count from the back elsewhere, and here it would give nothing.
    if wrapper == "position" and called_member(site.parent(node) or node) != "slice":
        return f"{template} ?? -1"
    if wrapper == "Result":
        return f"unwrapOk({template})"
    return f'unwrap({template}, "{site.quoted_text(node, "an expression")} gave no value")'
