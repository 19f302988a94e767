"""Faults: what stops a program. The engine that catches one knows where it happened."""

import os

# `diagnostics.codes` takes these from here, since the runtime imports nothing from outside itself.
INDEX_OUT_OF_BOUNDS = "TPZ4001"
DIVISION_BY_ZERO = "TPZ4002"
ZERO_RANGE_STEP = "TPZ4003"
INTEGER_OVERFLOW = "TPZ4004"
NEGATIVE_EXPONENT = "TPZ4005"
NO_MATCHING_ARM = "TPZ4006"
ASSERTION_FAILED = "TPZ4007"
DUPLICATE_KEY = "TPZ4601"
TYPE_MISMATCH = "TPZ5001"
UNBOUND_NAME = "TPZ5002"
IMMUTABLE_ASSIGNMENT = "TPZ5003"
ARITY = "TPZ5004"
NOT_CALLABLE = "TPZ5005"
UNKNOWN_MEMBER = "TPZ5006"
NOT_COMPARABLE = "TPZ5007"
RECURSION_LIMIT = "TPZ5009"

MAX_CALL_DEPTH = 1000
MAX_STACK_FRAMES = 16

Stack = tuple[tuple[str, str, int], ...]
"""The function, file and offset of each active call, innermost first. It has at most MAX_STACK_FRAMES."""


class Fault(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


def too_deep() -> Fault:
    return Fault(RECURSION_LIMIT, f"more than {MAX_CALL_DEPTH} calls are active at once")


def used_too_early(name: str) -> Fault:
    return Fault(UNBOUND_NAME, f"`{name}` is used before its declaration has run")


def in_constant(fault: Fault) -> Fault:
    """Arithmetic that fails in a top-level `const` is reported as the checker would have reported it."""
    if not fault.code.startswith("TPZ4"):
        return fault
    return Fault(TYPE_MISMATCH, f"this constant cannot be computed: {fault.message}")


def cannot_leave(word: str) -> Fault:
    return Fault(TYPE_MISMATCH, f"`{word}` cannot leave a deferred action or a `concurrent` arm")


class UnexplainedError(Exception):
    """Under `TOPAZ_TRACEBACK`, a Python error that no rule of the language explains. Its cause has the traceback."""


def unforeseen(error: BaseException) -> Fault:
    """What a Python error means where an engine expected none.

    A program can cause one, by putting a value of the wrong type into a collection that typed code shares. But a bug
    in the runtime looks just the same, and would do so on both engines, so the tests ask for the error itself.
    """
    if isinstance(error, RecursionError):
        return too_deep()
    if isinstance(error, OverflowError):
        raise MemoryError from error
    if os.environ.get("TOPAZ_TRACEBACK"):
        raise UnexplainedError(repr(error)) from error
    return Fault(
        TYPE_MISMATCH,
        "a value here is not of its declared type: unchecked code has put another into a shared collection "
        "(if none has, this is a bug in the toolchain, and TOPAZ_TRACEBACK=1 shows where)",
    )


FAULT_CAUSES = (Fault, TypeError, ValueError, LookupError, NameError, AttributeError, ArithmeticError, RecursionError)
"""Compiled code leaves many checks to Python, so these too mean that the program has faulted."""


class FaultReport:
    """A fault with its place. `file` is a `SourceFile.name`, never that of a `std` module; offsets index its text.

    `notes` give the values involved.
    """

    __slots__ = ("code", "file", "hi", "lo", "message", "notes", "stack")

    def __init__(
        self,
        code: str,
        message: str,
        file: str,
        lo: int,
        hi: int,
        notes: tuple[str, ...],
        stack: Stack,
    ) -> None:
        self.code = code
        self.message = message
        self.file = file
        self.lo = lo
        self.hi = hi
        self.notes = notes
        self.stack = stack
