"""Makes the classes of `tree` from their annotations."""

from __future__ import annotations

import types
from functools import cache
from typing import TypeVar, cast, dataclass_transform

_N = TypeVar("_N")

# The annotations of fields that hold no node.
_PLAIN_DATA = ("bool", "int", "float", "str", "str | None", "list[str]")


@cache
def _initialiser(count: int) -> types.CodeType:
    """Of `def __init__(self, a0, a1): self.a0 = a0; self.a1 = a1`. Renaming these is far quicker than compiling."""
    names = [f"a{place}" for place in range(count)]
    defined: dict[str, types.FunctionType] = {}
    exec(f"def __init__(self, {', '.join(names)}): " + "; ".join(f"self.{name} = {name}" for name in names), defined)
    return defined["__init__"].__code__


@dataclass_transform(eq_default=False)
def node_class(cls: type[_N]) -> type[_N]:
    """As `dataclass(slots=True, eq=False)`, which would take a fifth of the time of a whole `topaz check`."""
    own = {name: written for name, written in cls.__annotations__.items() if not written.startswith("ClassVar")}
    fields = (*getattr(cls, "__match_args__", ()), *own)
    children = [name for name in own if own[name] not in _PLAIN_DATA]
    initialiser = _initialiser(len(fields)).replace(co_varnames=("self", *fields), co_names=fields)
    members = {
        "__init__": types.FunctionType(initialiser, {}),
        "__module__": cls.__module__,
        "__doc__": cls.__doc__,
        "__annotations__": cls.__annotations__,
        "__slots__": tuple(own),
        "__match_args__": fields,
        "child_fields": (*getattr(cls, "child_fields", ()), *children),
    }
    return cast("type[_N]", type(cls.__name__, cls.__bases__, members))
