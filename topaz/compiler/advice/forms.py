"""Finds the row of a table that fits a call from another language, and turns it into advice."""

from collections.abc import Sequence

from topaz.compiler.advice.site import Advice, Operand, Site, kind_of
from topaz.compiler.advice.survey import plain
from topaz.compiler.advice.tables import MEMBERS
from topaz.compiler.advice.tables.rows import Form, Table
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree

_RECEIVER_NAMES = {"Array": "xs", "string": "s", "Map": "m", "Set": "items", "int": "n", "float": "x"}


def member_forms(receiver: Type, name: str) -> list[Form]:
    """Those for `Array[int]` come before those for every Array, and those for any receiver last."""
    kind = kind_of(receiver)
    keys = [f"{kind}[{kind_of(receiver.arguments[0])}]"] if kind == "Array" else []
    return [form for key in (*keys, kind, "any") for form in forms_in(MEMBERS.get(key, {}), name)]


def forms_in(table: Table, name: str) -> list[Form]:
    return table.get(plain(name), [])


def _is_of_kind(site: Site, argument: tree.Expr, kind: str, receiver: Type | None) -> bool:
    found = site.type(argument)
    if kind in ("T", "V"):
        held = receiver.arguments[0 if kind == "T" else -1] if receiver and receiver.arguments else None
        return held is not None and found.kind != "function" and (found.loose or held.loose or is_subtype(found, held))
    if kind.startswith("fn"):
        return found.kind == "function" and len(found.fixed_parameters) == int(kind[2:])
    if kind == "natural":
        return kind_of(found) == "int" and not isinstance(argument, tree.Unary)
    if kind.startswith("="):
        return site.text(argument) == kind[1:]
    return kind in ("any", kind_of(found))


def matching(
    site: Site, forms: Sequence[Form], whole: tree.Node, arguments: list[tree.Expr] | None, receiver: Type | None = None
) -> Form | None:
    for form in forms if arguments is not None else ():
        assert arguments is not None
        kinds = form.parameters.values()
        if len(kinds) != len(arguments) or (form.as_statement and not site.is_statement(whole)):
            continue
        if all(_is_of_kind(site, argument, kind, receiver) for argument, kind in zip(arguments, kinds, strict=True)):
            return form
    return None


def advice_from(
    site: Site,
    forms: Sequence[Form],
    whole: tree.Node,
    arguments: list[tree.Expr] | None,
    receiver: tree.Expr | None = None,
    receiver_type: Type | None = None,
) -> Advice | None:
    """`whole` is what a fix replaces. If no row fits the arguments, one is shown without them, and with no fix."""
    if not forms:
        return None
    operands: dict[str, Operand] = {}
    if receiver_type:
        operands["r"] = receiver or _RECEIVER_NAMES.get(kind_of(receiver_type), "value")
    form = matching(site, forms, whole, arguments, receiver_type)
    if form is None or arguments is None:
        form = next(
            (form for form in forms if arguments is not None and len(form.parameters) == len(arguments)), forms[0]
        )
        return site.tip(form.help, form.section, **operands)
    operands |= zip(form.parameters, arguments, strict=True)
    is_certain = form.is_certain and (receiver or not receiver_type) and not site.is_stage(whole)
    return site.rewrite(whole if is_certain else None, form.help, form.section, **operands)
