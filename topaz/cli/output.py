"""The toolchain's own lines, as opposed to a program's. They quote users' text, so control characters are shown."""

import os
import sys
from typing import TextIO

from topaz.diagnostics.display import visible, visible_lines
from topaz.text import compact_json


class ToolError(Exception):
    """Ends a command with `topaz: <text>` and status 1."""


def takes_no_arguments(entry: str) -> ToolError:
    main = "export function main(args: Array<string>, stdin: string) -> Result<int, string>"
    return ToolError(f"{entry} takes no arguments: it has no `{main}`")


def say(line: str) -> None:
    """A result, on standard output."""
    print(visible(line))


def write_text(text: str) -> None:
    """Source or a diff, on standard output: exactly for a file or pipe, and harmlessly for a terminal."""
    sys.stdout.write(visible_lines(text) if sys.stdout.isatty() else text)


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


def wants_colour(stream: TextIO) -> bool:
    is_capable = bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")
    return is_capable and not os.environ.get("NO_COLOR")


def json_line(value: object) -> str:
    return compact_json(value) + "\n"
