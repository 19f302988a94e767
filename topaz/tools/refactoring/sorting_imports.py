"""Puts imports into the formatter's order, and changes nothing else."""

import re
from typing import NamedTuple

from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, SourceFile

_REST_OF_LINE = re.compile(r"[ \t]*;?[ \t]*(?://[^\n]*?)?(?=\r?\n|\Z)")


class _Lines(NamedTuple):
    """Those of one import, without their last line end."""

    module: str
    lo: int
    hi: int


def sort_imports(source: SourceFile, program: tree.Program) -> list[Edit]:
    """Sorts each run of imports that have lines to themselves. A blank line or a comment's line ends a run."""
    runs: list[list[_Lines]] = []
    for item in program.items:
        if isinstance(item, tree.Import) and (lines := _own_lines(source, item)):
            if not runs or source.line_number(lines.lo) > source.line_number(runs[-1][-1].hi) + 1:
                runs.append([])
            runs[-1].append(lines)
    return [
        Edit(present.lo, present.hi, source.text[wanted.lo : wanted.hi])
        for run in runs
        for present, wanted in zip(run, sorted(run), strict=True)
        if present is not wanted
    ]


def _own_lines(source: SourceFile, item: tree.Import) -> _Lines | None:
    start = source.line_start(source.line_number(item.lo))
    rest = _REST_OF_LINE.match(source.text, item.hi)
    if rest is None or source.text[start : item.lo].strip():
        return None
    return _Lines(".".join(segment.text for segment in item.path), start, rest.end())
