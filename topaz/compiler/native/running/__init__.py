"""Runs a native image, and answers what it asks. A worker imports this, so it needs nothing of the compiler."""

from __future__ import annotations

import marshal
import sys
from time import perf_counter

from topaz.compiler.native import layout
from topaz.compiler.native.running import requests
from topaz.compiler.native.running.heap import Heap
from topaz.compiler.native.running.ledger import Ledger
from topaz.compiler.native.running.wasmtime import Engine, Instance
from topaz.compiler.tiers import StaysInPython
from topaz.runtime import faults
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.faults import Fault, FaultReport
from topaz.runtime.host import Host, Outcome
from topaz.runtime.render import MAX_VALUES
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

# Reading a long linked list takes two Python frames for each link.
_RECURSION_LIMIT = 400_000
# A confined worker cannot import a codec later.
"".encode("utf-32-le")


class NativeProgram:
    """Calling one raises `StaysInPython` if it gives up.

    If it `must_gain`, it also gives up when copying values to and from the library costs more than it saves.
    """

    def __init__(self, image: bytes, engine: Engine, *, must_gain: bool = False) -> None:
        self.text, self.memory_bytes, self.tables = marshal.loads(image)
        self.engine = engine
        self.must_gain = must_gain

    def __call__(self, host: Host) -> Outcome:
        recursion_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
        try:
            return _Run(self, host).outcome()
        except (MemoryError, RecursionError):
            raise StaysInPython("a value is too large to copy") from None
        finally:
            sys.setrecursionlimit(recursion_limit)


class _Site:
    """A row of `lowering.tables.Tables.site`. Each of its `frames` is a function, a file and a span."""

    def __init__(
        self, request: tuple[Value, ...], frames: tuple[tuple[str, str, int, int], ...], context: str, reports: bool
    ) -> None:
        self.request = request
        self.kind: str = request[0]
        self.frames = frames
        self.context = context
        self.reports_faults = reports


class _Run:
    def __init__(self, program: NativeProgram, host: Host) -> None:
        self._program, self._host = program, host
        self._sites = [_Site(*row) for row in program.tables["sites"]]
        self._known = Descriptions(program.tables["types"], program.tables["declarations"])
        self._stopped_by: BaseException | None = None
        self._ledger = Ledger(program.must_gain)
        answers = self._answers()
        next(answers)
        self._instance = Instance(program.engine, program.text, answers.send)
        self._heap = Heap(self._instance, program.memory_bytes, program.tables, self._known, self._ledger)

    def outcome(self) -> Outcome:
        try:
            self._ledger.open()
            self._instance.call(b"run", 0)
            self._ledger.close()
            self._host.print_lines(self._heap.take_printed_lines())
            value = self._heap.read(self._heap.words[layout.OPERANDS // 8], {}, MAX_VALUES)
            return Outcome(value, self._program.tables["calls_main"], None)
        except StaysInPython:
            if isinstance(self._stopped_by, Fault):
                return Outcome(None, False, self._report(self._stopped_by))
            if isinstance(self._stopped_by, faults.FAULT_CAUSES):
                raise StaysInPython(f"the library raised {self._stopped_by!r}") from self._stopped_by
            if self._stopped_by:
                raise self._stopped_by from self._stopped_by.__cause__
            raise
        finally:
            self._instance.close()

    def _answers(self) -> Generator[int, None, None]:
        """Native code resumes this for each request.

        It is a generator because of signals. One that came while native code ran is handled at the first step that
        Python takes, and what its handler raises can be caught only if that step is already inside a `try`.
        """
        try:
            yield 0
            halves, enter, leave = self._heap.halves, self._ledger.enter_python, self._ledger.leave_python
            asked, answered, printed = layout.ASKED_SITE // 4, layout.ANSWERED // 4, layout.PRINTED_BYTES // 4
            steps: list[Callable[[], None] | None] = [None] * len(self._sites)
            while True:
                enter()
                if halves[printed]:
                    self._print_waiting_lines()
                step = steps[halves[asked]]
                if step is None:
                    step = steps[halves[asked]] = self._step_for(self._sites[halves[asked]].request)
                step()
                halves[answered] = 1
                leave()
                yield 0
        except GeneratorExit:
            raise
        except BaseException as error:
            self._stopped_by = error
        yield 0

    def _print_waiting_lines(self) -> None:
        lines, began = self._heap.take_printed_lines(), perf_counter()
        self._host.print_lines(lines)
        self._ledger.seconds_in_library += perf_counter() - began

    def _step_for(self, request: tuple[Value, ...]) -> Callable[[], None]:
        """What answers one site's requests."""
        heap, ledger, first = self._heap, self._ledger, layout.OPERANDS // 8
        if request[0] == "pause":
            return heap.notice_collection
        is_of_floats = request[0] == "floats"
        count, serve = requests.server_of(request[1:] if is_of_floats else request, self._host, self._known)
        cells: Value = (heap.floats if is_of_floats else heap.words)[first:]
        operands, read, write = cells[:count], heap.read, heap.write
        # No rendering looks further into an array.
        most = MAX_VALUES if request[0] == "render" else 1 << 31

        def on_floats() -> None:
            cells[0] = serve(*operands)

        def on_words() -> None:
            seen: dict[int, Value] = {}
            given = (read(cells[0], seen, most),) if count == 1 else [read(word, seen, most) for word in operands]
            began = perf_counter()
            result = serve(*given)
            ledger.seconds_in_library += perf_counter() - began
            cells[0] = write(result)

        return on_floats if is_of_floats else on_words

    def active_sites(self) -> list[_Site]:
        """The request in hand, and then the calls that led to it."""
        halves, first = self._heap.halves, layout.CALL_SITES // 4
        callers = halves[first : first + halves[layout.ASKED_DEPTH // 4]].tolist()
        return [self._sites[number] for number in (halves[layout.ASKED_SITE // 4], *reversed(callers))]

    def _report(self, fault: Fault) -> FaultReport:
        sites = self.active_sites()
        if not all(site.reports_faults for site in sites):
            raise StaysInPython("it met a fault that only the Python tier reports")
        innermost, outermost = sites[0], sites[-1]
        calls = [frame for site in sites for frame in site.frames]
        if not calls:
            raise StaysInPython("it met a fault outside the program's own files")
        notes: tuple[str, ...] = ()
        if innermost.kind == "arithmetic":
            words = self._heap.words[layout.OPERANDS // 8 :][: 1 if innermost.request[1] == "unary" else 2]
            notes = (f"the operands are {' and '.join(str(self._heap.read(word, {})) for word in words)}",)
        _, file, lo, hi = calls[0]
        stack = _stack_of(sites, faults.MAX_STACK_FRAMES)
        return FaultReport(fault.code, fault.message + outermost.context, file, lo, hi, notes, stack)


def _stack_of(sites: list[_Site], most: int) -> faults.Stack:
    return tuple((function, file, lo) for site in sites for function, file, lo, _ in site.frames)[:most]


def stack_of_frame(frame: Value, most: int) -> faults.Stack | None:
    """For `runtime.sites.stack_at`, which looks for this name."""
    return _stack_of(frame.f_locals["self"].active_sites(), most) if frame.f_code is _Run._answers.__code__ else None
