"""Cutting a program down for as long as it goes wrong in the same way."""

import time
from collections.abc import Callable, Iterator

from fuzz.trial import Files
from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import children, descendants
from topaz.diagnostics import SourceFile

_SECONDS = 15


def _smaller(text: str) -> Iterator[tuple[int, int, str]]:
    """Edits, from the start of the text to its end and the largest first."""
    for node in descendants(parse(SourceFile("", text)).program):
        if isinstance(node, tree.Statement | tree.Arm):
            yield node.lo, node.hi + text.startswith((";", "\n"), node.hi), ""
        elif isinstance(node, tree.Expr) and (parts := children(node)):
            inner = [found for part in parts for found in (part, *children(part)) if isinstance(found, tree.Expr)]
            for replacement in ("0", "true", *(text[part.lo : part.hi] for part in inner)):
                yield node.lo, node.hi, replacement


def shrink(files: Files, still_fails: Callable[[Files], bool]) -> Files:
    deadline = time.process_time() + _SECONDS
    size = 0
    while size != (size := sum(map(len, files.values()))):
        for name in files:
            start: int | None = 0
            while start is not None:
                text, first, start = files[name], start, None
                for lo, hi, replacement in _smaller(text):
                    if time.process_time() > deadline:
                        return files
                    if lo >= first and len(replacement) < hi - lo:
                        candidate = files | {name: text[:lo] + replacement + text[hi:]}
                        if still_fails(candidate):
                            files, start = candidate, lo
                            break
    return files
