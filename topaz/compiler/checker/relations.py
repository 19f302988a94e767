"""How two types relate: assignability, overlap, and the solving of holes."""

from collections.abc import Callable

from topaz.compiler.checker.types import GENERICS, HAS_HOLE, HAS_UNKNOWN, INT, RANGE, Type, fill_holes, parts_of, widen

_COVARIANT = ("Option", "Result", "structural")
_PLAIN = frozenset(("int", "float", "string", "bool", "()", "null", "literal", "union", "range", "structural"))

_Seen = dict[tuple[Type, Type], bool]
_Relation = Callable[[Type, Type, _Seen], bool]


def _pairwise(relation: _Relation, left: Type, right: Type, seen: _Seen) -> bool:
    """Relates the arguments of one constructor. A function's parameters go the other way round."""
    known = seen.get((left, right))
    if known is None:
        pairs = list(zip(left.arguments, right.arguments, strict=True))
        if left.kind == "function":
            pairs[:-1] = [(b, a) for a, b in pairs[:-1]]
        known = seen[left, right] = all(relation(a, b, seen) for a, b in pairs)
    return known


def is_subtype(found: Type, wanted: Type) -> bool:
    return found is wanted or _subtype(found, wanted, {})


def _subtype(found: Type, wanted: Type, seen: _Seen) -> bool:
    if found is wanted:
        return True
    if found.kind == "union":
        same = set(wanted.members)
        return all(member in same or _subtype(member, wanted, seen) for member in found.arguments)
    if wanted.kind == "union":
        return found in wanted.arguments or any(_subtype(found, member, seen) for member in wanted.arguments)
    if found.kind == "literal":
        return found.arguments[0] is wanted
    varies = found.kind in _COVARIANT or found.kind == "function"
    return varies and found.is_built_like(wanted) and _pairwise(_subtype, found, wanted, seen)


def surely_conforms(found: Type, wanted: Type) -> bool:
    """Whether a run-time test of `wanted` could never fail on a value of type `found`. No value fills a hole."""
    return found is wanted or _conforms(found, wanted, {})


def _conforms(found: Type, wanted: Type, seen: _Seen) -> bool:
    if found is wanted or found.kind == "hole" or wanted.is_unknown or wanted.is_rigid:
        return True
    if found.kind == "union":
        same = set(wanted.members)
        return all(member in same or _conforms(member, wanted, seen) for member in found.arguments)
    if wanted.kind == "union":
        return any(_conforms(found, member, seen) for member in wanted.arguments)
    if found.kind == "literal":
        return found.arguments[0] is wanted
    if wanted.kind == "Iterable":
        element = element_of(found)
        return element is not None and _conforms(element, wanted.arguments[0], seen)
    return found.is_built_like(wanted) and _pairwise(_conforms, found, wanted, seen)


def element_of(iterable: Type) -> Type | None:
    if iterable is RANGE:
        return INT
    return iterable.arguments[0] if iterable.kind in ("Array", "Set") else None


def is_plain(type_: Type) -> bool:
    """Whether the checker knows enough about its values to call a pattern impossible."""
    return all(part.kind in _PLAIN or part.kind in GENERICS for part in parts_of(type_))


def overlap(left: Type, right: Type) -> bool:
    return _overlap(left, right, {})


def _overlap(left: Type, right: Type, seen: _Seen) -> bool:
    if left.kind == "union" or right.kind == "union":
        if not set(left.members).isdisjoint(right.members):
            return True
        return any(_overlap(a, b, seen) for a in left.members for b in right.members)
    if left.kind == right.kind == "structural":
        return left.is_built_like(right) and _pairwise(_overlap, left, right, seen)
    return (left.kind == right.kind and left.kind in GENERICS) or is_subtype(left, right) or is_subtype(right, left)


def solve(pattern: Type, actual: Type, solution: dict[Type, Type], *, widening: bool = False) -> None:
    """Binds the holes of `pattern` to the matching parts of `actual`. The first binding of a hole is final."""
    pending = [(pattern, actual, widening)]
    seen = set()
    while pending:
        step = pending.pop()
        pattern, actual, widening = step
        if not pattern.flags & HAS_HOLE or step in seen:
            continue
        seen.add(step)
        if pattern.kind == "hole":
            if pattern not in solution and not actual.flags & HAS_UNKNOWN:
                actual = fill_holes(actual, solution)
                if not actual.flags & HAS_HOLE or pattern not in parts_of(actual):
                    solution[pattern] = widen(actual) if widening else actual
        elif pattern.kind == "union":
            pending += [(member, actual, widening) for member in reversed(pattern.arguments)]
        elif pattern.is_built_like(actual):
            # An invariant argument has to be taken as it is, or the value it came from would no longer fit.
            widening &= pattern.kind in _COVARIANT or pattern.kind == "function"
            pairs = zip(pattern.arguments, actual.arguments, strict=True)
            pending += reversed([(a, b, widening) for a, b in pairs])
