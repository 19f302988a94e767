"""Everything that compiled code can name, besides what its own program declares. It has no Python builtins."""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]  # `collections` is slow to import
from math import sqrt

from topaz.runtime import calling, compare, keys, long_strings, members, operators, values
from topaz.runtime.conformance import conforms, has_outline, note_change, note_store
from topaz.runtime.faults import Fault
from topaz.runtime.library.options import flattened
from topaz.runtime.library.prelude import snapshot
from topaz.runtime.listings import Listing, entries_as_stored
from topaz.runtime.queues import Queue, with_a_queue
from topaz.runtime.render import render, render_float
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


class ZeroDivisor:
    """Stands in for 0.0 or -0.0 in `a / (b or ZeroDivisor(b))`, where Python would raise."""

    __slots__ = ("zero",)

    def __init__(self, zero: float) -> None:
        self.zero = zero

    def __rtruediv__(self, dividend: float) -> float:
        return operators.divide_floats(dividend, self.zero)


def fail(code: str, message: str) -> NoReturn:
    raise Fault(code, message)


def _public(module: Value, names: str) -> dict[str, Value]:
    return {name: getattr(module, name) for name in names.split()}


NAMES: dict[str, Value] = {
    **{kind.__name__: kind for kind in (type, int, float, str, bool, tuple, list, dict, range)},
    **{kind.__name__: kind for kind in (map, deque, Queue, with_a_queue, Listing, ZeroDivisor)},
    **{
        function.__name__: function
        for function in (isinstance, sum, len, abs, sqrt, ord, chr, sorted, fail, entries_as_stored)
    },
    **{
        function.__name__: function
        for function in (render, render_float, snapshot, flattened, conforms, has_outline, note_change, note_store)
    },
    **_public(values, "NULL NONE SOME OK ERR OrderedSet"),
    **_public(long_strings, "ALONE appended getrefcount"),
    **_public(keys, "freeze thaw ARRAY_KEY array_key bool_key bool_array_key set_of_keys"),
    **_public(compare, "compare equal contains index_of sort_by_keys sort_by_plain_keys"),
    **_public(calling, "OMITTED Composition compose drive LibraryFunction guard call call_protocol"),
    **_public(members, "member_of callee_of updated with_field is_absent is_some payload as_option is_error"),
    **_public(members, "is_constructed fits_name has_fields"),
    **_public(operators, "overflow divide_ints remainder_of_ints power_of_ints power_of_floats checked_index"),
    **_public(operators, "element_at spread_items new_range new_set new_map new_template no_arm no_fit"),
    **_public(operators, "comes_twice"),
}
