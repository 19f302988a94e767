"""The results of the four language tools, as the source of their output schemas.

That of a check or a run is the sandbox's outcome (`sandbox/messages.py`) in an envelope (`envelopes.py`).
"""

from typing import Any, Literal, NotRequired, Required

from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.installation import Engine
from topaz.sandbox.messages import CheckOutcome, RunOutcome


class ResourceProfile(TypedDict):
    source_byte_limit: int
    output_byte_limit: int
    diagnostic_limit: int
    wall_clock_millis: int
    memory_byte_limit: int
    concurrent_run_limit: NotRequired[int]
    cpu_hard_bound_claimed: bool
    operating_system_memory_ceiling: bool


class Promises(TypedDict):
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


class CheckResult(CheckOutcome, Promises):
    schema: Literal["topaz.mcp-check-result/v1", "topaz.mcp-check-result/v2"]
    profile: NotRequired[str]
    compiler_selection: Engine
    toolchain: Toolchain
    resource_profile: ResourceProfile


class SemanticIdentity(TypedDict):
    topaz_product: str
    language_profile: str


class ExecutionIdentity(TypedDict):
    distribution: str
    worker: str
    tier: Literal["python", "native"]
    isolation: list[str]


class RunResult(RunOutcome, Promises):
    schema: Literal["topaz.mcp-run-result/v1"]
    compiler_selection: Engine
    semantic_identity: SemanticIdentity
    execution_identity: ExecutionIdentity
    resource_profile: ResourceProfile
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
