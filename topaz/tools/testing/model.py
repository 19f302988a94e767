"""A test file that is ready to run, and what came of its tests."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from topaz.diagnostics import SourceFile, StackFrame


class Declared(NamedTuple):
    """A function of the test file, with the span of its name."""

    name: str
    lo: int
    hi: int
    gives_bool: bool
    holds_assertions: bool


@dataclass(slots=True)
class Plan:
    label: str
    """What results call the file."""
    entry: str
    sources: dict[str, str]
    """The text of each module, by the name that faults give it."""
    test_names: list[str]
    tests: list[Declared]
    """The named tests that the filter chose."""
    is_chosen: bool
    """Whether the filter chose the file as a whole."""
    exports_main: bool
    idle_main: Declared | None
    """A `main` that nothing calls."""
    bystanders: list[Declared]
    """Functions that look like tests or hold assertions, and that run only if the file calls them."""
    last_item: tuple[int, int]
    file_image: bytes = b""
    """The file as a program. It is empty if the file only declares things for its named tests."""
    tests_image: bytes = b""


FailureKind = Literal["check", "fault", "error", "false", "main", "status", "defer", "limit", "uncalled"]


@dataclass(slots=True)
class Failure:
    kind: FailureKind
    message: str
    source: SourceFile
    lo: int
    hi: int
    code: str = ""
    values: dict[str, str] = field(default_factory=dict)
    """`expected`, `actual` and `difference`; `left`, `operator` and `right` for a comparison in an `assert`."""
    notes: tuple[str, ...] = ()
    stack: tuple[StackFrame, ...] = ()


@dataclass(slots=True)
class Result:
    file: str
    name: str | None
    """None for a file that is itself the test."""
    line: int
    status: Literal["passed", "failed", "not-run"]
    failure: Failure | None = None
    reason: str = ""
    """Why it was not run."""
    deferred_errors: list[str] = field(default_factory=list)
    stdout: str = ""
    assertions: int = 0
    seconds: float = 0.0
    exit_status: int = 0

    @property
    def title(self) -> str:
        return title_of(self.file, self.name)


@dataclass(slots=True)
class Report:
    results: list[Result] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why a pass may prove less than it seems to, as when no assertion ran. They count as warnings."""
    notices: list[str] = field(default_factory=list)
    """What was left out of the run."""

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)


def title_of(file: str, name: str | None) -> str:
    return f"{file}::{name}" if name else file


def is_chosen(text: str, file: str, name: str | None) -> bool:
    """Whether `--filter TEXT` chooses the test. A text with no capital letter ignores case."""
    title = title_of(file, name)
    return text in (title.lower() if text == text.lower() else title)
