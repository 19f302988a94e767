"""Turns a Python exception in compiled code into a Topaz fault, at no cost to a run that has none.

Compiled code leaves most checks to Python, and keeps no record of where it is. Instead, each operation that may fault
has a numbered `FaultSite`, and the generator writes that number as the operation's *column* in the Python code.
Python keeps a column for each instruction anyway, so a traceback names the site of every active call.

For example, `xs[i + 1]` becomes the Python `v1[v2 + 1]` at column 7, with this as site 7:

    FaultSite("index", "pick", "main.tpz", lo=40, hi=49, probes=("v1", ("+", "v2", [1])))

If it raises `IndexError`, the traceback leads to column 7. The site's kind says that this means TPZ4001, and its span
says where. Its *probes* read the array and the index again from the failed frame, for the message.
"""

from __future__ import annotations

from topaz.runtime import faults
from topaz.runtime.faults import Fault, FaultReport
from topaz.runtime.operators import decimal_too_long, division_by_zero, misfit, out_of_bounds
from topaz.runtime.render import excerpt
from topaz.runtime.values import Value

STACK_OF_FRAME = "stack_of_frame"
"""The global under which each engine offers `stack_at` its way to read a Python frame."""

_STD = "<std."
_OPERATORS = {
    "[]": lambda a, b: a[b],
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "//": lambda a, b: a // b,
    "%": lambda a, b: a % b,
}


class FaultSite:
    """An operation of the program: `lo..hi` of `file`, within what a call stack shows as `function`.

    `kind` says what a Python exception here means. It is `index`, an arithmetic operator, `Decimal` (a product),
    `pattern` (an array that is unpacked), `name` (a variable that may have no value yet), `entry` or `callback` (where
    a call is counted), or empty where only a `Fault` is expected.
    """

    __slots__ = ("file", "function", "hi", "inlined_at", "kind", "lo", "prior", "probes")

    def __init__(
        self,
        kind: str,
        function: str,
        file: str,
        lo: int,
        hi: int,
        probes: tuple[Value, ...] = (),
        prior: int = 0,
        inlined_at: int = 0,
    ) -> None:
        self.kind = kind
        self.function = function
        self.file = file
        self.lo = lo
        self.hi = hi
        self.probes = probes
        """One for each operand: a variable's name, a constant in a list, or `(operator, probe, probe)`.
        A `name` site has the Topaz name instead."""
        self.prior = prior
        """The site of an array write whose bounds the language checks before this operation, and the compiled code
        only after it; or 0."""
        self.inlined_at = inlined_at
        """In a function that is written out in place, the site of its call; or 0."""

    def row(self) -> tuple[Value, ...]:
        """As an image stores it: the arguments that make it again."""
        return self.kind, self.function, self.file, self.lo, self.hi, self.probes, self.prior, self.inlined_at


def _read(probe: Value, frame: Value) -> Value:
    if type(probe) is list:
        return probe[0]
    if type(probe) is str:
        return frame.f_locals[probe] if probe in frame.f_locals else frame.f_globals[probe]
    operator, left, right = probe
    return _OPERATORS[operator](_read(left, frame), _read(right, frame))


def _operands(site: FaultSite, frame: Value) -> list[Value]:
    """Empty if they can no longer be read."""
    try:
        return [_read(probe, frame) for probe in site.probes]
    except faults.FAULT_CAUSES:
        return []


def _bounds_fault(site: FaultSite, frame: Value) -> Fault | None:
    operands = _operands(site, frame)
    if not operands:
        return None
    array, index = operands
    return None if 0 <= index < len(array) else out_of_bounds(index, len(array))


class Sites:
    """The sites of one run. Site 0 stands for no site."""

    def __init__(self, image: dict[str, Value], namespace: dict[str, Value]) -> None:
        self._rows = image["sites"]
        self._in_constants = image["constant_sites"]
        self._entry_file = image["entry_file"]
        self._namespace = namespace
        self._columns: dict[Value, list[Value]] = {}

    def __getitem__(self, number: int) -> FaultSite:
        return FaultSite(*self._rows[number])

    def report(self, error: BaseException) -> FaultReport:
        numbers, frame = self._trace(error)
        innermost = self[numbers[0] if numbers else 0]
        notes: tuple[str, ...] = ()
        fault = _bounds_fault(self[innermost.prior], frame)
        if fault:
            numbers[0] = innermost.prior
        else:
            fault, notes = _explain(error, innermost, frame)
        if numbers and numbers[0] in self._in_constants:
            fault = faults.in_constant(fault)
        calls = [site for site in self._calls(numbers) if site.kind != "entry"]
        place = calls[0] if calls else FaultSite("", "", self._entry_file, 0, 0)
        return FaultReport(fault.code, fault.message, place.file, place.lo, place.hi, notes, _stack(calls))

    def stack_of_frame(self, frame: Value, most: int) -> faults.Stack:
        numbers: list[int] = []
        while frame and len(numbers) < most:
            if frame.f_globals is self._namespace:
                # A signal may come at an instruction that has no site. The nearest one before it stands in.
                columns, position = self._columns_of(frame.f_code), frame.f_lasti // 2
                while position > 0 and not columns[position]:
                    position -= 1
                if columns[position] and not self[columns[position]].file.startswith(_STD):
                    numbers.append(columns[position])
            frame = frame.f_back
        return _stack(self._calls(numbers), most)

    def _columns_of(self, code: Value) -> list[Value]:
        """One for each instruction, and an instruction has two bytes."""
        if code not in self._columns:
            self._columns[code] = [column for _, _, column, _ in code.co_positions()]
        return self._columns[code]

    def _trace(self, error: BaseException) -> tuple[list[int], Value]:
        """The site of each active call of compiled code, innermost first, and the frame of the innermost."""
        numbers, innermost = [], None
        step = error.__traceback__
        while step:
            frame = step.tb_frame
            if frame.f_globals is self._namespace and (number := self._columns_of(frame.f_code)[step.tb_lasti // 2]):
                numbers.append(number)
                innermost = frame
            step = step.tb_next
        return numbers[::-1], innermost

    def _calls(self, numbers: list[int]) -> list[FaultSite]:
        """The calls as the program's author sees them: with those of inlined functions, and without those in `std`."""
        found = []
        for number in numbers:
            found.append(self[number])
            while found[-1].inlined_at:
                found.append(self[found[-1].inlined_at])
        return [site for site in found if not site.file.startswith(_STD)]


def stack_at(frame: Value, most: int = faults.MAX_STACK_FRAMES) -> faults.Stack:
    """Where a running program is, given the Python frame that a signal interrupted. Empty if none is running."""
    while frame:
        read = frame.f_globals.get(STACK_OF_FRAME)
        stack: faults.Stack | None = read(frame, most) if read else None
        if stack is not None:
            return stack
        frame = frame.f_back
    return ()


def _stack(calls: list[FaultSite], most: int = faults.MAX_STACK_FRAMES) -> faults.Stack:
    return tuple((site.function, site.file, site.lo) for site in calls[:most])


def _explain(error: BaseException, site: FaultSite, frame: Value) -> tuple[Fault, tuple[str, ...]]:
    """The fault that the error means at this site, and notes on its operands."""
    operands = [] if site.kind in ("name", "index") else _operands(site, frame)
    notes = (f"the operands are {' and '.join(map(excerpt, operands))}",) if operands else ()
    if isinstance(error, Fault):
        return error, notes
    if site.kind in ("entry", "callback"):
        return faults.too_deep(), ()
    if site.kind == "name":
        return faults.used_too_early(site.probes[0]), ()
    if site.kind in ("/", "%") and isinstance(error, ZeroDivisionError):
        return division_by_zero(site.kind), notes
    if site.kind == "pattern" and isinstance(error, ValueError):
        return misfit(*operands), ()
    if site.kind == "Decimal" and isinstance(error, ArithmeticError):
        return decimal_too_long(), ()
    if site.kind == "index" and isinstance(error, IndexError):
        return _bounds_fault(site, frame) or Fault(faults.INDEX_OUT_OF_BOUNDS, "this index is out of bounds"), ()
    return faults.unforeseen(error), ()
