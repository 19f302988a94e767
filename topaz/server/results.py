"""The results of the four language tools, as the source of their output schemas.

No object is closed, so a field can be added without breaking a client that validates.
"""

from typing import Any, Literal, NotRequired, Required

from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12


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


class Place(TypedDict):
    line: int
    file: NotRequired[str]


class StackFrame(Place):
    function: str


class Related(Place):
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


class ResourceProfile(TypedDict):
    source_byte_limit: int
    output_byte_limit: int
    diagnostic_limit: int
    wall_clock_millis: int
    memory_byte_limit: int
    concurrent_run_limit: NotRequired[int]
    cpu_hard_bound_claimed: bool
    operating_system_memory_ceiling: bool


class ProgramResult(TypedDict):
    warnings: list[LspDiagnostic]
    diagnostics_total: NotRequired[int]
    warnings_total: NotRequired[int]
    reason: NotRequired[str]
    compiler_selection: Literal["self", "reference"]
    resource_profile: ResourceProfile
    source_retained: bool
    source_logged: bool
    state_between_calls: str
    fallback: bool


class Toolchain(TypedDict):
    distribution: str
    sha256: str
    version: str
    compiler_support: dict[str, Any]
    mcp_protocol: str
    mcp_sdk: str


class CheckResult(ProgramResult):
    status: Literal["clean", "diagnostics", "limit-exceeded", "infrastructure-error"]
    diagnostics: list[LspDiagnostic]
    fixed_source: NotRequired[str]
    fixes_applied: NotRequired[int]
    limit: NotRequired[Literal["wall-clock", "memory", "subprocess-output"]]
    schema: Literal["topaz.mcp-check-result/v1", "topaz.mcp-check-result/v2"]
    profile: NotRequired[str]
    exit_status: int
    toolchain: Toolchain


class SemanticIdentity(TypedDict):
    topaz_product: str
    language_profile: str


class ExecutionIdentity(TypedDict):
    distribution: str
    worker: str
    isolation: list[str]


class RunResult(ProgramResult):
    status: Literal[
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
    diagnostics: NotRequired[list[RunDiagnostic]]
    value: NotRequired[str]
    stdout: NotRequired[list[str]]
    stdout_truncated: NotRequired[bool]
    deferred_errors: NotRequired[list[str]]
    limit: NotRequired[Literal["memory"]]
    schema: Literal["topaz.mcp-run-result/v1"]
    semantic_identity: SemanticIdentity
    execution_identity: ExecutionIdentity
    component_set: list[str]


class SectionRow(TypedDict, total=False):
    route: str
    heading: Required[str]
    covers: str


class SpecResult(TypedDict, total=False):
    status: Required[Literal["index", "found", "absent"]]
    schema: Required[str]
    authority: str
    heading: str
    covers: str
    related: list[str]
    markdown: str
    query: str
    sections: list[SectionRow]


class Example(TypedDict):
    route: str
    title: str
    heading: str
    source: str
    stdout: list[str]
    input: NotRequired[str]
    files: NotRequired[dict[str, str]]
    args: NotRequired[list[str]]


class ExamplesResult(TypedDict):
    status: Literal["found", "absent"]
    schema: str
    query: str
    asset_schema: str
    authority: str
    examples: list[Example]
