"""What is said of one unportable form, and the edits that several of them share."""

from typing import NamedTuple

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type, parts_of
from topaz.compiler.lints.shapes import fresh_name
from topaz.compiler.lints.walk import Walk
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_UNWRITABLE = ("unknown", "hole", "projection", "range", "Iterable", "variable")
_LONGEST_TYPE = 200


class Form(NamedTuple):
    rule: str
    node: tree.Node
    reason: str
    """What the original does with it."""
    spelling: str
    """What to write instead."""
    fix: Fix | None = None


def written(walk: Walk, type_: Type) -> str | None:
    """The type as it can be written anywhere in this module, if it can."""
    for part in parts_of(type_):
        if part.kind in _UNWRITABLE or (part.kind == "nominal" and part.nominal.module is not walk.module):
            return None
    text = type_.text(_LONGEST_TYPE)
    return None if text.endswith("...") else text


def _renamings(walk: Walk) -> dict[Binding, tuple[str, Fix | None]]:
    return {}


def renaming(walk: Walk, binding: Binding) -> tuple[str, Fix | None]:
    """Advice to give a `let` another name, and the fix if only this module can see it."""
    known = walk.state(_renamings)
    if binding not in known:
        old, declared = binding.name.text, binding.declaration
        new = fresh_name(walk, "inputText" if old == "input" else f"own{old[0].upper()}{old[1:]}")
        is_private = isinstance(declared, tree.Let) and not declared.exported and walk.bound_value(binding)
        places: list[tree.Node] = [binding.name, *walk.uses.get(binding, ())]
        fix = Fix(f"rename it to `{new}`", tuple(sorted(Edit(place.lo, place.hi, new) for place in places)))
        known[binding] = f"give the `let` a name of its own, such as `{new}`", fix if is_private else None
    return known[binding]
