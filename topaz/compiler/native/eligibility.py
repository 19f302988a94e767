"""Which programs this tier takes. It refuses whatever `lowering` has no rule for, so a new form cannot go wrong here.

Only code that the top level or `main` can reach is looked at.
"""

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.types import Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.compiler.tiers import StaysInPython
from topaz.runtime.library.declare import Member
from topaz.runtime.values import RuntimeType

UNKNOWN_TYPE = "the type of a value here is not known before the run"
_HOST_MEMBERS_WITHOUT_FILES = ("print", "input")


class Ineligible(StaysInPython):
    """Its text names the place and the reason."""

    def __init__(self, module: Module, node: tree.Node, reason: str) -> None:
        super().__init__(f"{module.source.name}:{module.source.line_number(node.lo)}: {reason}")


def objection_to_node(facts: Facts, distrusted: dict[tree.Node, str], node: tree.Node) -> str | None:
    if node in facts.faults or node in facts.escapes:
        return "this can only fault"
    if isinstance(node, tree.Concurrent):
        return "the program uses `concurrent`"
    if isinstance(node, tree.Using):
        return "the program uses files"
    return distrusted.get(node)


def objection_to_host_call(member: Member) -> str | None:
    """The library is given copies, so it must neither change a collection nor hand a part of one back."""
    if member.uses_host and member.qualified_name not in _HOST_MEMBERS_WITHOUT_FILES:
        return "the program uses files"
    if member.calls_back or member.mutates or (_is_generic(member.result) and not member.typed):
        return f"`{member.qualified_name}` has no native form"
    return None


def _is_generic(type_: RuntimeType) -> bool:
    return type_.kind in ("parameter", "any") or any(map(_is_generic, type_.arguments))


def is_opaque(type_: Type) -> bool:
    """Whether a value of the type may be of any kind at all."""
    return any(member.is_unknown or member.is_rigid for member in type_.members)
