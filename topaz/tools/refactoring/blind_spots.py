"""Names that the checker cannot tie to a declaration, because they are looked up by their spelling at run time.

In `value => match value { case Red => 1; case _ => 2 }` nothing says what `value` is. `Red` tests for the variant of
any enum that has one of that name, and otherwise binds. Were the variant renamed and this left, the first arm would
silently take every value. So a rename must not go near such a name.
"""

from functools import lru_cache
from typing import Literal

from topaz.compiler.checker.facts import DynamicCall, DynamicMember, Facts, Place
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import UNKNOWN, Nominal
from topaz.compiler.syntax import tree
from topaz.tools.symbols.occurrences import Occurrence, occurrences
from topaz.tools.symbols.reading import Reading, path_to_name

Role = Literal["member", "variant", "parameter", "type"]


def _roles_of(place: Place) -> tuple[Role, ...]:
    """The ways in which this declaration can be reached by its spelling."""
    path = path_to_name(place.module.program, place.name.lo)
    item, declarer = path[1], path[-2]
    is_method = isinstance(item, tree.ImplDecl) and isinstance(declarer, tree.Signature)
    if is_method or isinstance(declarer, tree.FieldDecl):
        return ("member",)
    if isinstance(declarer, tree.Variant):
        return ("variant",)
    if isinstance(declarer, tree.NewtypeDecl):
        return ("variant", "type")
    if isinstance(declarer, tree.TypeDecl) and declarer.name is place.name:
        return ("type",)
    return ("parameter",) if isinstance(declarer, tree.Parameter) else ()


def blind_use(reading: Reading, declaration: Place, spellings: tuple[str, str]) -> tree.Name | tree.Ident | None:
    """The first name in the file that may stand for the declaration under its old spelling, or under its new one."""
    roles = _roles_of(declaration)
    named = (found for found in occurrences(reading) if found.node.text in spellings)
    return next((found.node for found in named if _blind_role(reading.facts, found) in roles), None)


def may_test_a_variant(reading: Reading, binding: Occurrence, spellings: tuple[str, str]) -> bool:
    """The other way round: whether a name pattern is a test of some variant before it is renamed, or after."""
    if _blind_role(reading.facts, binding) != "variant":
        return False
    declared = (found for namespace in reading.facts.namespaces.values() for found in namespace.types.values())
    enums = (found for found in declared if isinstance(found, Nominal) and found.kind == "enum")
    return any(spelling in enum.variants for enum in enums for spelling in spellings)


def _blind_role(facts: Facts, found: Occurrence) -> Role | None:
    name, parent = found.node, found.parent
    if isinstance(parent, tree.NamePattern):
        subject = facts.types.get(parent, UNKNOWN)
        is_open = any(member.is_unknown or member.is_rigid for member in subject.members)
        is_mixed = subject.kind == "union" and any(nominal_of(member, "enum") for member in subject.members)
        return "variant" if is_open or is_mixed else None
    if found.declared:
        return None
    if isinstance(parent, tree.ConstructorPattern):
        return "variant"
    if isinstance(parent, tree.NamedType):
        return "type"
    return _looked_up_at_run_time(facts).get(name)


@lru_cache(maxsize=1)
def _looked_up_at_run_time(facts: Facts) -> dict[tree.Node, Role]:
    """Taken from the facts, since the calls and accesses of a pipeline or a `?.` are not in the tree."""
    roles: dict[tree.Node, Role] = {}
    for access, plan in facts.members.items():
        if isinstance(plan, DynamicMember):
            roles[access.name] = "member"
    for call, call_plan in facts.calls.items():
        if isinstance(call_plan, DynamicCall):
            roles.update((named.name, "parameter") for named in call.arguments if isinstance(named, tree.FieldValue))
    for node in facts.types:
        if isinstance(node, tree.Update) and facts.types.get(node.base, UNKNOWN).kind != "structural":
            roles.update((field.name, "member") for field in node.fields)
    return roles
