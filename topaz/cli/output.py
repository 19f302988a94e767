"""The toolchain's own lines, as opposed to a program's. They quote users' text, so control characters are shown."""

import os
import sys

from topaz.diagnostics.display import visible
from topaz.text import compact_json


class ToolError(Exception):
    """Ends a command with `topaz: <text>` and status 1."""


def takes_no_arguments(entry: str) -> ToolError:
    main = "export function main(args: Array<string>, stdin: string) -> Result<int, string>"
    return ToolError(f"{entry} takes no arguments: it has no `{main}`")


def say(line: str) -> None:
    """A result, on standard output."""
    print(visible(line))


def complain(line: str) -> None:
    write_error(visible(line) + "\n")


def tell(message: str) -> None:
    """A tool error or a notice. The message may have several lines."""
    write_error("topaz: " + "".join(visible(line) + "\n" for line in message.split("\n")))


def write_error(text: str) -> None:
    # Where both streams go to one place, what was printed earlier must come first.
    sys.stdout.flush()
    sys.stderr.write(text)
    sys.stderr.flush()


def wants_colour() -> bool:
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def json_line(value: object) -> str:
    return compact_json(value) + "\n"
