"""Saves a new text over a user's source file."""

from topaz.cli.output import ToolError
from topaz.compiler.resolve import LoadError
from topaz.diagnostics import SourceFile
from topaz.packages.text_files import read_bytes
from topaz.runtime.atomic import write_atomically


def rewrite(path: str, original: SourceFile, text: str) -> None:
    try:
        if read_bytes(path, original.name) != original.text.encode():
            raise ToolError(f"`{original.name}` changed after it was read, so it was not rewritten")
        write_atomically(path, text.encode())
    except LoadError as error:
        raise ToolError(error.message) from None
    except OSError as error:
        raise ToolError(f"cannot rewrite `{original.name}`: {error.strerror}") from None
