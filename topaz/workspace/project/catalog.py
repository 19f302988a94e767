"""The `project` tools as a client sees them."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.sandbox.limits import Limits
from topaz.sandbox.messages import LspDiagnostic
from topaz.server.tool import Tool

INSTRUCTIONS = "In the workspace, topaz_symbols finds declarations and their uses, and topaz_test runs the tests."


class TestArguments(TypedDict, total=False):
    path: Annotated[str, Field(description="A test file or a folder, relative to the workspace. Default: `tests/`.")]
    filter: Annotated[str, Field(description="Run only the tests whose `FILE::NAME` contains this text.")]


class Frame(TypedDict):
    function: str
    file: str
    line: int


class Failure(TypedDict):
    kind: str
    message: str
    file: str
    line: int
    column: int
    code: NotRequired[str]
    expected: NotRequired[str]
    actual: NotRequired[str]
    difference: NotRequired[str]
    left: NotRequired[str]
    operator: NotRequired[str]
    right: NotRequired[str]
    notes: NotRequired[list[str]]
    stack: NotRequired[list[Frame]]


class OneTest(TypedDict):
    file: str
    name: str | None
    line: int
    status: Literal["passed", "failed", "not-run"]
    assertions: int
    seconds: float
    failure: NotRequired[Failure]
    reason: NotRequired[str]
    deferred_errors: NotRequired[list[str]]
    stdout: NotRequired[str]


class TestResult(TypedDict):
    status: Literal["passed", "failed", "no-tests"]
    passed: int
    failed: int
    not_run: int
    notices: list[str]
    diagnostics: list[LspDiagnostic]
    warnings: list[LspDiagnostic]
    tests: list[OneTest]
    schema: str


def test_tool(limits: Limits) -> Tool:
    description = (
        "Run the Topaz tests in the workspace, and get each failure's file, line, and expected and actual values. "
        "In a file under `tests/`, a test is a top-level function without parameters, named like `testTotal`, that "
        "the file does not call: `function testTotal() { Test.assertEq(total([1, 2]), 3) }`. A file with none is one "
        "test. A fault, a failed assertion or a returned `Err` fails a test. Each runs from fresh state in a confined "
        f"process, for at most {limits.seconds:g} s. It can read the files that its package may read; what it writes "
        "stays in memory. Failures come first, and `notices` say what was not run or was left out."
    )
    return Tool("topaz_test", "Run Topaz tests", description, TestArguments, TestResult)


class SymbolsArguments(TypedDict, total=False):
    path: Annotated[
        str,
        Field(description="A .tpz file or a folder, relative to the workspace. With `name`: where it is declared."),
    ]
    name: Annotated[str, Field(description="A declared name, such as `total`, `Cart.total` or `src.cart.total`.")]


class Use(TypedDict):
    file: str
    line: int
    column: int
    text: str


class Symbol(TypedDict):
    name: str
    kind: str
    file: str
    line: int
    end_line: int
    declaration: str
    container: NotRequired[str]
    documentation: NotRequired[str]
    type: NotRequired[str]
    uses_total: NotRequired[int]
    uses: NotRequired[list[Use]]


class SymbolsResult(TypedDict):
    status: Literal["found", "absent"]
    notices: list[str]
    symbols: list[Symbol]
    possible_uses: NotRequired[list[Use]]


SYMBOLS = Tool(
    "topaz_symbols",
    "Find Topaz declarations",
    "Navigate the Topaz code in the workspace. With `path` alone: the outline of that file or folder, with each "
    "declaration's head and lines. With `name`: each function, type, field, variant, method or top-level variable of "
    "that name, with its declaration, its documentation and its uses in every file, found by the checker and not by "
    "text. `possible_uses` are mentions that the checker could not tie to a declaration. For the language's own "
    "library, use topaz_spec.",
    SymbolsArguments,
    SymbolsResult,
)
