"""The jobs that go down to a child, and the outcomes that `Sandbox` makes of what comes back.

Both sides of a pipe use these types, so mypy finds a key that only one of them knows. A child imports this module
under `TYPE_CHECKING` alone. The outcomes are also the first fields of the MCP results (`server/results.py`).
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.installation import Engine, Tier
from topaz.sandbox.sources import PackedSources
from topaz.text import Json


class CheckJob(TypedDict):
    task: Literal["check"]
    seconds: float
    sources: PackedSources
    profile: str | None
    portable: bool
    fix: bool


class CompileJob(TypedDict):
    task: Literal["compile"]
    seconds: float
    sources: PackedSources
    fix: bool
    engine: Engine
    tier: Tier
    has_args: bool


class LowerJob(TypedDict):
    """For the native image of a program that a worker is already running."""

    task: Literal["lower"]
    seconds: float
    sources: PackedSources
    texts: bytes
    """The `SOURCES` frame that came with its image."""
    memory_bytes: int


class FaultJob(TypedDict):
    task: Literal["describe-fault"]
    seconds: float
    texts: bytes
    """The `SOURCES` frame that came with the image."""
    entry: str
    fault: bytes
    """The worker's `FAULT` frame."""


class ConsultJob(TypedDict):
    task: Literal["consult"]
    seconds: float
    sources: PackedSources
    module: str
    question: Json


CheckerJob = CheckJob | CompileJob | LowerJob | FaultJob | ConsultJob


class RunJob(TypedDict):
    image: bytes
    input: str
    args: list[str]
    seconds: float
    memory_bytes: int
    output_bytes: int
    require_isolation: bool
    seconds_in_python: float | None
    """How long it runs before it tries the native tier. None if it never does."""
    driver: tuple[str, Json] | None
    """See `Sandbox.drive`."""


class Position(TypedDict):
    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class ByteRange(TypedDict):
    encoding: Literal["source-byte-offset"]
    lo: int
    hi: int


class TextEdit(TypedDict):
    range: Range
    newText: str


class Fix(TypedDict):
    title: str
    edits: list[TextEdit]


class Line(TypedDict):
    line: int
    file: NotRequired[str]


class StackFrame(Line):
    function: str


class Related(Line):
    message: str


class Data(TypedDict, total=False):
    line: int
    column: int
    excerpt: str
    help: str
    notes: list[str]
    related: list[Related]
    section: str
    fixes: list[Fix]
    suggestions: list[Fix]
    profileRule: str
    stack: list[StackFrame]


class Finding(TypedDict):
    code: str
    message: str
    file: NotRequired[str]
    data: NotRequired[Data]


class LspDiagnostic(Finding):
    range: Range
    severity: Literal[1, 2]
    source: str


class RunDiagnostic(Finding):
    range: ByteRange


class Remarks(TypedDict):
    """What a checker says besides the errors. It stands in the result however the run then ends."""

    warnings: list[LspDiagnostic]
    diagnostics_total: NotRequired[int]
    warnings_total: NotRequired[int]
    fixes_applied: NotRequired[int]
    fixed_source: NotRequired[str]
    fixed_files: NotRequired[dict[str, str]]
    files_checked: NotRequired[int]


class CheckReport(TypedDict):
    """The `REPORT` frame of a `CheckJob`."""

    diagnostics: list[LspDiagnostic]
    remarks: Remarks


class CompileReport(TypedDict):
    """The `REPORT` frame of any other job."""

    diagnostics: list[RunDiagnostic]
    remarks: Remarks
    seconds_in_python: NotRequired[float | None]


CheckLimit = Literal["wall-clock", "memory", "subprocess-output"]


class CheckOutcome(Remarks):
    status: Literal["clean", "diagnostics", "limit-exceeded", "infrastructure-error"]
    diagnostics: list[LspDiagnostic]
    limit: NotRequired[CheckLimit]
    reason: NotRequired[str]
    exit_status: int


RunStatus = Literal[
    "completed",
    "static-rejected",
    "runtime-rejected",
    "host-limit",
    "wall-limit",
    "output-limit",
    "busy",
    "cancelled",
    "worker-fault",
    "protocol-failure",
]


class RunOutcome(Remarks):
    status: RunStatus
    diagnostics: NotRequired[list[RunDiagnostic]]
    value: NotRequired[str]
    stack: NotRequired[list[StackFrame]]
    stdout: NotRequired[list[str]]
    stdout_truncated: NotRequired[bool]
    deferred_errors: NotRequired[list[str]]
    limit: NotRequired[Literal["memory"]]
    reason: NotRequired[str]
