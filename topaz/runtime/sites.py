"""Turns a Python exception in compiled code into a Topaz fault.

Compiled code leaves most checks to Python: an index too large raises `IndexError`, and so on. Each operation that may
fault has a *site*, whose number is its column in the code object, so the traceback says which one failed.

A site is `(kind, function, file, lo, hi, probes, prior, inlined_at)`. A *probe* re-reads an operand from the failed
frame: it is a variable's name, a constant in a list, or `(operator, probe, probe)`. `prior` is the site of an array
write whose bounds the language checks before this operation and the compiled code only after it, or 0. `inlined_at` is,
for a site in a lambda that has no frame of its own, the site of the call that it was given to, or 0.
"""

from __future__ import annotations

from topaz.runtime import faults
from topaz.runtime.faults import Fault, FaultReport
from topaz.runtime.operators import division_by_zero, out_of_bounds
from topaz.runtime.render import excerpt
from topaz.runtime.values import Value

_OPERATORS = {
    "[]": lambda a, b: a[b],
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "//": lambda a, b: a // b,
    "%": lambda a, b: a % b,
}


def _read(probe: Value, frame: Value) -> Value:
    if type(probe) is list:
        return probe[0]
    if type(probe) is str:
        return frame.f_locals[probe] if probe in frame.f_locals else frame.f_globals[probe]
    return _OPERATORS[probe[0]](_read(probe[1], frame), _read(probe[2], frame))


def _operands(probes: Value, frame: Value) -> list[Value]:
    """Empty if they can no longer be read."""
    try:
        return [_read(probe, frame) for probe in probes]
    except faults.FAULT_CAUSES:
        return []


def _bounds_fault(probes: Value, frame: Value) -> Fault | None:
    array, index = _operands(probes, frame) or ([None], 0)
    return None if 0 <= index < len(array) else out_of_bounds(index, len(array))


class Sites:
    def __init__(self, image: dict[str, Value], namespace: dict[str, Value]) -> None:
        self._sites = image["sites"]
        self._in_constants = [self._sites[number] for number in image["constant_sites"]]
        self._entry_file = image["entry_file"]
        self._namespace = namespace

    def _trace(self, error: BaseException) -> list[tuple[Value, Value]]:
        """The site and frame of each active call of compiled code, innermost first."""
        found = []
        columns: dict[Value, list[Value]] = {}
        step = error.__traceback__
        while step:
            frame = step.tb_frame
            if frame.f_globals is self._namespace:
                if frame.f_code not in columns:
                    columns[frame.f_code] = [position[2] for position in frame.f_code.co_positions()]
                if number := columns[frame.f_code][step.tb_lasti // 2]:
                    found.append((self._sites[number], frame))
            step = step.tb_next
        return found[::-1]

    def _with_inlined_callers(self, site: Value) -> list[Value]:
        found = [site]
        while found[-1][7]:
            found.append(self._sites[found[-1][7]])
        return found

    def report(self, error: BaseException) -> FaultReport:
        trace = self._trace(error)
        fault, notes = self._explain(error, trace)
        if trace and trace[0][0] in self._in_constants:
            fault = faults.in_constant(fault)
        calls = [call for site, _ in trace for call in self._with_inlined_callers(site)]
        shown = [site for site in calls if site[0] != "entry" and not site[2].startswith("<std.")]
        file, lo, hi = shown[0][2:5] if shown else (self._entry_file, 0, 0)
        stack = tuple((site[1], site[2], site[3]) for site in shown[: faults.MAX_STACK_FRAMES])
        return FaultReport(fault.code, fault.message, file, lo, hi, notes, stack)

    def _explain(self, error: BaseException, trace: list[tuple[Value, Value]]) -> tuple[Fault, tuple[str, ...]]:
        site, frame = trace[0] if trace else (self._sites[0], None)
        kind, probes, prior = site[0], site[5], site[6]
        if prior and (earlier := _bounds_fault(self._sites[prior][5], frame)):
            trace[0] = (self._sites[prior], frame)
            return earlier, ()
        operands = _operands(probes, frame) if kind != "name" else []
        notes = (f"the operands are {' and '.join(map(excerpt, operands))}",) if operands and kind != "index" else ()
        if isinstance(error, Fault):
            return error, notes
        if isinstance(error, RecursionError) or kind in ("entry", "callback"):
            return faults.too_deep(), ()
        if kind == "name":
            return faults.used_too_early(probes[0]), ()
        if isinstance(error, ZeroDivisionError):
            return division_by_zero(kind), notes
        if isinstance(error, IndexError) and kind == "index":
            return _bounds_fault(probes, frame) or Fault(faults.INDEX_OUT_OF_BOUNDS, "this index is out of bounds"), ()
        if isinstance(error, OverflowError):
            raise MemoryError from error
        return faults.not_of_its_type(), ()
