"""What analyses may assume of the members that change a collection. Of one that is not named here, nothing."""

from topaz.runtime import library
from topaz.runtime.library.declare import Member

_ONLY_REMOVE_OR_REORDER = {
    "Array.pop",
    "Array.removeAt",
    "Array.clear",
    "Array.reverse",
    "Array.sort",
    "Array.sortBy",
    "Array.retain",
    "Map.remove",
    "Map.clear",
    "Set.remove",
    "Set.clear",
}


def may_add_elements(member: Member) -> bool:
    """Whether the receiver may afterwards hold a value that it did not hold before."""
    return member.mutates and member.qualified_name not in _ONLY_REMOVE_OR_REORDER


def may_add_elements_by_name(name: str) -> bool:
    """For a member of a receiver whose type is not known."""
    members = (library.member(table, name) for table in ("Array", "Map", "Set"))
    return any(member and may_add_elements(member) for member in members)
