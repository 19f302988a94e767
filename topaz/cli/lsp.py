"""`topaz lsp`."""

import argparse
import os
from importlib.util import find_spec

from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError
from topaz.sandbox.limits import Limits


def main(words: list[str]) -> int:
    description = "Serve an editor over the Language Server Protocol, on standard input and output."
    parser = Parser("lsp", "[flags]", description, ["--compiler"])
    parser.add_argument(
        "--timeout", type=float, default=20, metavar="SECONDS", help="stop an analysis after this long (default: 20)"
    )
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # some editors always pass it
    options = parser.parse(words)
    try:
        limits = Limits(seconds=options.timeout)
    except ValueError as error:
        parser.error(f"`--timeout`: {error}")
    if options.root and not os.path.isdir(options.root):
        raise ToolError(f"the root `{options.root}` is not a folder")
    if find_spec("pygls") is None:
        raise ToolError("`topaz lsp` needs the `lsp` extra: in this toolchain's folder, run `pip install '.[lsp]'`")
    from topaz.lsp.server import serve
    from topaz.lsp.transport import BrokenFraming

    try:
        return serve(options.root and os.path.realpath(options.root), limits)
    except BrokenFraming as error:
        raise ToolError(f"this is not the Language Server Protocol: {error}") from None
