"""Saves a new text over a user's source file."""

import os
from collections.abc import Sequence
from functools import cache

from topaz.cli.output import ToolError, tell
from topaz.compiler.resolve import LoadError
from topaz.diagnostics import SourceFile
from topaz.packages.drafts import clear_drafts
from topaz.packages.text_files import read_bytes
from topaz.runtime.atomic import write_atomically

_clear_drafts_once = cache(clear_drafts)


def rewrite(path: str, original: SourceFile, text: str) -> None:
    clear_drafts_beside(path)
    try:
        if read_bytes(path, original.name) != original.text.encode():
            raise ToolError(f"`{original.name}` changed after it was read, so it was not rewritten")
        has_other_names = os.stat(path).st_nlink > 1
        write_atomically(path, text.encode(), keep_hard_links=False)
    except LoadError as error:
        raise ToolError(error.message) from None
    except OSError as error:
        raise ToolError(f"cannot rewrite `{original.name}`: {error.strerror}") from None
    if has_other_names and os.stat(path).st_nlink == 1:
        tell(f"`{original.name}` was a hard link; its other names keep the old text")


def rewrite_all(changes: Sequence[tuple[str, SourceFile, str]]) -> None:
    """Each has the arguments of `rewrite`. If one fails, or the user interrupts, those before it are put back."""
    done = []
    try:
        for path, original, text in changes:
            rewrite(path, original, text)
            done.append((path, original, text))
    except BaseException:
        for path, original, text in done:
            try:
                rewrite(path, SourceFile(original.name, text), original.text)
            except ToolError as error:
                tell(f"{error}; it keeps the new text")
        raise


def clear_drafts_beside(path: str) -> None:
    """What a run that was killed while it rewrote a file has left."""
    _clear_drafts_once(os.path.dirname(os.path.realpath(path)))
