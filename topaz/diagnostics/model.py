"""A diagnostic says what is wrong, where, and what to write instead."""

from typing import NamedTuple

from topaz.diagnostics.codes import Code
from topaz.diagnostics.source import SourceFile


class Edit(NamedTuple):
    """Replaces `lo..hi` of the diagnostic's own source."""

    lo: int
    hi: int
    text: str


class Helper(NamedTuple):
    """A function, written in Topaz, that a fix calls and that the module must therefore hold."""

    name: str
    signature: str
    text: str


class Fix(NamedTuple):
    """Edits that do not overlap, and that are applied together or not at all."""

    title: str
    edits: tuple[Edit, ...]
    needs: tuple[Helper, ...] = ()
    """Only between advice and mending, which turns them into one more edit."""


class Label(NamedTuple):
    source: SourceFile
    lo: int
    hi: int
    message: str


class StackFrame(NamedTuple):
    function: str
    source: SourceFile
    offset: int


class Diagnostic(NamedTuple):
    code: Code
    message: str
    source: SourceFile
    lo: int
    hi: int
    label: str = ""
    secondary: tuple[Label, ...] = ()
    notes: tuple[str, ...] = ()
    help: str = ""
    fixes: tuple[Fix, ...] = ()
    """Right or loud: with the first applied, the program does what its author meant, or faults and says why."""
    suggestions: tuple[Fix, ...] = ()
    """Guesses. They are shown and offered in editors, and never applied unasked."""
    stand_in: Fix | None = None
    """A likely repair, for a copy of the text alone: with it the checker learns a type, and sees what follows."""
    section: str = ""
    """A `topaz_spec` query that finds the rule, where there is a better one than the code."""
    rule: str = ""
    """The profile rule, for TPZ5801."""
    stack: tuple[StackFrame, ...] = ()
    """A fault's calls, innermost first."""

    @property
    def is_warning(self) -> bool:
        return self.code.is_warning
