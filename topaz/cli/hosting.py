"""What `topaz run` and a built program both do around a run. It is bundled, so it imports only what is bundled."""

from collections.abc import Callable

from topaz.cli.output import ToolError, tell
from topaz.runtime.console import UnreadableInput, final_error
from topaz.runtime.host import Host, Outcome
from topaz.text import why_not_utf8

_LONGEST_VALUE = 1000


def run_on(host: Host, program: Callable[[Host], Outcome]) -> Outcome:
    try:
        return program(host)
    except UnreadableInput as error:
        raise ToolError(input_problem(error)) from None


def input_problem(error: UnreadableInput) -> str:
    cause = error.__cause__
    if isinstance(cause, UnicodeDecodeError):
        return f"standard input is not UTF-8: {why_not_utf8(cause)}; convert the input to UTF-8"
    return f"cannot read standard input: {cause}"


def warn_of_final_error(entry: str, outcome: Outcome) -> None:
    if (value := final_error(outcome)) is not None:
        shown = value if len(value) <= _LONGEST_VALUE else value[:_LONGEST_VALUE] + "..."
        tell(f"warning: {entry} ended with {shown}; only an `Err` from an exported `main` fails a run")
