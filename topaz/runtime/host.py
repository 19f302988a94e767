"""What a program can see of the world outside it, and how its run ends."""

from __future__ import annotations

from topaz.runtime.faults import FaultReport
from topaz.runtime.files import Files
from topaz.runtime.values import Value


class Host:
    """Has no files and a logical clock. Subclasses say where text comes from and goes to.

    To end a run, a method raises anything but `Fault`, `TypeError`, `ValueError`, `LookupError`, `NameError`,
    `AttributeError` or `ArithmeticError`: the engines let it pass, as they do `MemoryError`.
    """

    def __init__(self, args: list[str], files: Files | None = None) -> None:
        self.args = args
        self.files = files or Files()
        self._logical_millis = -1

    def print(self, text: str) -> None:
        raise NotImplementedError

    def print_lines(self, lines: list[str]) -> None:
        for text in lines:
            self.print(text)

    def input(self) -> str:
        raise NotImplementedError

    def deferred_error(self, text: str) -> None:
        raise NotImplementedError

    def clock_millis(self) -> float:
        """Gains 1 ms at each reading, so that a timeout does not depend on the machine's speed."""
        self._logical_millis += 1
        return self._logical_millis


class Outcome:
    """`value` is the result of an exported `main` if there is one, else the final value; `()` after a fault."""

    __slots__ = ("called_main", "fault", "value")

    def __init__(self, value: Value, called_main: bool, fault: FaultReport | None) -> None:
        self.value = value
        self.called_main = called_main
        self.fault = fault
