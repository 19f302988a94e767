"""Finding a protocol's method in one look-up, for generic code of the compiled engine."""

from __future__ import annotations

from topaz.runtime.calling import call_protocol, drive
from topaz.runtime.compare import compare, equal
from topaz.runtime.render import render
from topaz.runtime.values import Declaration, Shape, Value

_DERIVED = {
    "Show.show": lambda depth, value: render(value),
    "Eq.equals": lambda depth, a, b: equal(a, b),
    "Order.compare": lambda depth, a, b: compare(a, b),
}


def _compare_natively(depth: Value, a: Value, b: Value) -> int:
    return -1 if a < b else 1 if b < a else 0


class Dispatch(dict[Shape | None, Value]):
    """The function to call for a `method` such as `Show.show`, by the shape of the first argument.

    Under None is one that tests its arguments first. Python's own order is right for the `natively_ordered` types.
    """

    def __init__(self, method: str, natively_ordered: list[Declaration]) -> None:
        self._method = method
        self._natively_ordered = natively_ordered

    def __missing__(self, shape: Shape | None) -> Value:
        declaration = shape.declaration if shape else None
        found: Value = self._call_with_tests
        if declaration in self._natively_ordered:
            found = _compare_natively
        elif declaration:
            found = declaration.methods.get(self._method) or _DERIVED.get(self._method, found)
        self[shape] = found
        return found

    def _call_with_tests(self, depth: Value, *arguments: Value) -> Value:
        return drive(depth, call_protocol(self._method, list(arguments)))
