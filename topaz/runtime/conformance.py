"""Whether a value has a type: for typed patterns, and for the guards between unchecked and checked code."""

from __future__ import annotations

from topaz.runtime.keys import freeze, thaw_all
from topaz.runtime.passed_tests import PASSED
from topaz.runtime.values import ERR, OrderedSet, Range, RuntimeType, Signature, Value, kind_of, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.library.declare import Member

_PYTHON_TYPES = {"int": int, "float": float, "string": str, "bool": bool}

# A value and a type may each use one part twice at every level. Shallow ones, which nearly all are, cannot gain much
# by that, so only below this level is it worth remembering answers.
_REMEMBERED_BELOW = 8


class _Arguments:
    """The type arguments of the generic value in hand, which are themselves to be read in the `outer` ones."""

    __slots__ = ("outer", "types")

    def __init__(self, types: tuple[RuntimeType, ...], outer: _Arguments | None) -> None:
        self.types = types
        self.outer = outer


_Seen = dict[object, Value]
"""Each generic value that is being tested, by its `id`; and each remembered answer, with the value that it is about."""


def conforms(value: Value, wanted: RuntimeType) -> bool:
    return _conforms(value, wanted, None, {}, 0)


def has_outline(value: Value, wanted: RuntimeType) -> bool:
    """Whether it is the right kind of container or record. Its parts are not looked at."""
    if wanted.kind == "nominal":
        return type(value) is tuple and value[0].declaration is wanted.detail
    return kind_of(value) == wanted.kind and (wanted.kind != "structural" or value[0].fields == wanted.detail)


def _conforms(value: Value, wanted: RuntimeType, given: _Arguments | None, seen: _Seen, level: int) -> bool:
    while wanted.kind == "parameter" and given:
        wanted, given = given.types[wanted.detail], given.outer
    kind = wanted.kind
    if kind in _PYTHON_TYPES:
        return type(value) is _PYTHON_TYPES[kind]
    if kind in ("any", "parameter"):
        return True
    if kind == "literal":
        return type(value) is type(wanted.detail) and bool(value == wanted.detail)
    if level < _REMEMBERED_BELOW:
        return _parts_conform(value, wanted, given, seen, level + 1)
    key = (id(value), wanted, given)
    if key not in seen:
        seen[key] = (_parts_conform(value, wanted, given, seen, level), value)
    return bool(seen[key][0])


def _parts_conform(value: Value, wanted: RuntimeType, given: _Arguments | None, seen: _Seen, level: int) -> bool:
    kind, arguments = wanted.kind, wanted.arguments
    if kind == "union":
        return True in [_conforms(value, member, given, seen, level) for member in arguments]
    if kind == "nominal":
        return _is_instance(value, wanted, given, seen, level)
    if kind == "function":
        signature = signature_of(value)
        return signature is not None and takes(signature, len(arguments) - 1 - wanted.detail, wanted.detail)
    if kind == "Iterable" and type(value) is Range:
        return _conforms(0, arguments[0], given, seen, level)
    if kind_of(value) != kind and not (kind == "Iterable" and isinstance(value, list | OrderedSet)):
        return False
    if kind == "structural":
        positions = value[0].positions
        if positions.keys() != set(wanted.detail):
            return False
        return _each_conforms([value[positions[name]] for name in wanted.detail], arguments, given, seen, level)
    if kind in ("Option", "Result"):
        return len(value) == 1 or _conforms(value[1], arguments[value[0] is ERR], given, seen, level)
    if not (PASSED.is_on and arguments):
        return _elements_conform(value, wanted, given, seen, level)
    if given is None and wanted in PASSED.types_of(value):
        return True
    has_passed = _elements_conform(value, wanted, given, seen, level)
    if has_passed:
        PASSED.add(value, None if given else wanted)
    return has_passed


def note_store(collection: Value, *stored: Value) -> None:
    """Keeps `PASSED` true. `stored` is an element, or a key and its value; or nothing, if it is not known."""
    for wanted in PASSED.types_of(collection):
        if not (wanted and stored and all(map(conforms, stored, wanted.arguments))):
            PASSED.reset(is_on=True)
            return


def note_change(member: Member, collection: Value, *arguments: Value) -> None:
    """`note_store` for a mutator that has been called with these arguments."""
    if not PASSED.types_of(collection):
        return
    name = member.qualified_name
    if name in ("Array.push", "Array.insert", "Set.add"):
        note_store(collection, arguments[-1])
    elif name in ("Map.insert", "Map.update") and (key := freeze(arguments[0])) in collection:
        note_store(collection, arguments[0], collection[key])
    elif member.may_add_elements or member.calls_back:
        note_store(collection)


def _elements_conform(value: Value, wanted: RuntimeType, given: _Arguments | None, seen: _Seen, level: int) -> bool:
    arguments = wanted.arguments
    if wanted.kind == "Map" and not _all_conform(value.values(), arguments[1], given, seen, level):
        return False
    if not arguments or arguments[0].kind == "any":
        return True
    return _all_conform(value if isinstance(value, list) else thaw_all(value), arguments[0], given, seen, level)


def _all_conform(values: Value, wanted: RuntimeType, given: _Arguments | None, seen: _Seen, level: int) -> bool:
    if wanted.kind in _PYTHON_TYPES:
        return {_PYTHON_TYPES[wanted.kind]}.issuperset(map(type, values))
    if wanted.kind == "any" or (wanted.kind == "parameter" and given is None):
        return True
    return _each_conforms(values, (wanted,) * len(values), given, seen, level)


def _each_conforms(
    values: Value, wanted: tuple[RuntimeType, ...], given: _Arguments | None, seen: _Seen, level: int
) -> bool:
    # Not `all`: a generator would put each level of a long generic list on the C stack.
    for value, its_type in zip(values, wanted, strict=True):  # noqa: SIM110
        if not _conforms(value, its_type, given, seen, level):
            return False
    return True


def _is_instance(value: Value, wanted: RuntimeType, given: _Arguments | None, seen: _Seen, level: int) -> bool:
    if type(value) is not tuple or value[0].declaration is not wanted.detail:
        return False
    if not wanted.arguments or id(value) in seen:
        return True
    # The `List<T>` inside a `List<T>` keeps the arguments in hand. Otherwise each link would look through all before.
    if not all(part.kind == "parameter" and part.detail == at for at, part in enumerate(wanted.arguments)):
        given = _Arguments(wanted.arguments, given)
    seen[id(value)] = value
    found = _each_conforms(value[1:], wanted.detail.parts[value[0]], given, seen, level)
    del seen[id(value)]
    return found


def takes(signature: Signature, count: int, variadic: bool = False) -> bool:
    """Whether a function can be called with that many positional arguments, and if `variadic` with any more."""
    if signature.variadic is None and (variadic or count > len(signature.names)):
        return False
    return all(signature.defaulted[count:])


def describe_type(wanted: RuntimeType, levels: int = 4) -> str:
    kind = wanted.kind
    if kind in ("any", "parameter") or not levels:
        return "?"
    if kind == "literal":
        return f'"{wanted.detail}"' if type(wanted.detail) is str else str(wanted.detail).lower()
    parts = [describe_type(argument, levels - 1) for argument in wanted.arguments[:12]]
    if kind == "union":
        return " | ".join(sorted(parts))
    if kind == "structural":
        return "{ " + ", ".join(f"{name}: {part}" for name, part in zip(wanted.detail, parts, strict=False)) + " }"
    if kind == "function":
        return f"({', '.join(parts[:-1])}) -> {parts[-1]}"
    name = wanted.detail.name if kind == "nominal" else kind
    return f"{name}<{', '.join(parts)}>" if parts else name
