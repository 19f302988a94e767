"""Faults: what stops a program. The engine that catches one knows where it happened."""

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


def not_of_its_type() -> Fault:
    message = "a value here is not of its declared type: unchecked code has put another into a shared collection"
    return Fault(TYPE_MISMATCH, message)


FAULT_CAUSES = (Fault, TypeError, ValueError, LookupError, NameError, AttributeError, ArithmeticError, RecursionError)
"""Compiled code leaves many checks to Python, so these too mean that the program has faulted."""


class FaultReport:
    """A fault with its place. `file` is a `SourceFile.name`, never that of a `std` module; offsets index its text.

    `notes` give the values involved. `stack` has (function, file, offset), innermost first, at most MAX_STACK_FRAMES.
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
        stack: tuple[tuple[str, str, int], ...],
    ) -> None:
        self.code = code
        self.message = message
        self.file = file
        self.lo = lo
        self.hi = hi
        self.notes = notes
        self.stack = stack
