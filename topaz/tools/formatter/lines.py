"""Pieces into lines, and what concerns whole lines: blank ones, the order of imports, comments in a column."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from topaz.compiler.syntax import tree
from topaz.diagnostics import SourceFile
from topaz.diagnostics.display import visible, width
from topaz.tools.formatter.indentation import Indenter
from topaz.tools.formatter.pieces import CLOSERS, OPENERS, Piece
from topaz.tools.formatter.spacing import space_between

INDENT = "    "


@dataclass(slots=True)
class Line:
    """A string or block comment in `code` may span several lines of the file. `lo..hi` is that code in the source."""

    lo: int
    hi: int
    code: str
    follows_blank: bool
    comment: str = ""
    comment_column: int | None = None
    """Where the author had the comment that ends this line."""


@dataclass(slots=True)
class _Row:
    """The pieces of one line."""

    follows_blank: bool
    pieces: list[Piece] = field(default_factory=list)


def break_into_lines(source: SourceFile, pieces: list[Piece]) -> list[Line]:
    indenter = Indenter()
    code = [piece for piece in reversed(pieces) if piece.kind != "COMMENT"]
    lines = []
    for row in _rows(source.text, pieces):
        first = row.pieces[0]
        upcoming = code[-1] if code else None
        level = indenter.level_for_comment(upcoming) if first.kind == "COMMENT" else indenter.level_for(first)
        indenter.begin_line(level)
        for place in range(sum(piece.kind != "COMMENT" for piece in row.pieces)):
            indenter.take(code.pop(), starts_line=place == 0)
        lines.append(_write(source, row, INDENT * level))
    return lines


def _rows(text: str, pieces: list[Piece]) -> list[_Row]:
    """One blank line stands for any number, and none is kept just inside a bracket."""
    rows: list[_Row] = []
    end = 0
    for piece in pieces:
        line_ends = text.count("\n", end, piece.lo)
        if not rows:
            rows.append(_Row(False))
        elif line_ends:
            last = next((found.kind for found in reversed(rows[-1].pieces) if found.kind != "COMMENT"), "")
            rows.append(_Row(line_ends > 1 and last not in OPENERS and piece.kind not in CLOSERS))
        rows[-1].pieces.append(piece)
        end = piece.hi
    return rows


def _write(source: SourceFile, row: _Row, indent: str) -> Line:
    pieces = row.pieces
    comment = pieces.pop() if len(pieces) > 1 and pieces[-1].text.startswith("//") else None
    line_start = source.line_start(source.line_number(pieces[0].lo))
    old_indent = source.text[line_start : pieces[0].lo]
    parts = [indent]
    for place, piece in enumerate(pieces):
        parts += [space_between(pieces[place - 1], piece) if place else "", _moved(piece, old_indent, indent)]
    line = Line(pieces[0].lo, pieces[-1].hi, "".join(parts), row.follows_blank)
    if comment:
        line.comment = _moved(comment, old_indent, indent)
        if "\n" not in line.code:
            line.comment_column = width(visible(source.text[line_start : comment.lo]))
    return line


def _moved(piece: Piece, old_indent: str, indent: str) -> str:
    """The piece's text, on a line whose indentation changes."""
    if piece.kind == "MARGIN_STRING":
        margin = piece.text.rpartition("\n")[2].removesuffix('"""')
        return _shifted(piece.text, margin, indent + INDENT if len(margin) > len(old_indent) else indent)
    if piece.kind != "COMMENT":
        return piece.text
    return piece.text.rstrip(" \t\r") if piece.text.startswith("//") else _shifted(piece.text, old_indent, indent)


def _shifted(text: str, old: str, new: str) -> str:
    """Blank lines stay as they are: in a string they have no margin, and are part of its value."""
    first, *rest = text.split("\n")
    is_blank = [not line.removesuffix("\r").strip(" \t") for line in rest]
    if not all(blank or line.startswith(old) for line, blank in zip(rest, is_blank, strict=True)):
        return text
    moved = (line if blank else new + line[len(old) :] for line, blank in zip(rest, is_blank, strict=True))
    return "\n".join([first, *moved])


def sort_imports(lines: list[Line], program: tree.Program) -> list[Line]:
    """Sorts each run of imports that have lines to themselves. A blank line or a comment's line ends a run."""
    starts = {line.lo: place for place, line in enumerate(lines)}
    ends = {line.hi: place + 1 for place, line in enumerate(lines)}
    runs: list[list[slice]] = []
    for item in program.items:
        if isinstance(item, tree.Import) and item.lo in starts and item.hi in ends:
            span = slice(starts[item.lo], ends[item.hi])
            if not runs or runs[-1][-1].stop != span.start or lines[span.start].follows_blank:
                runs.append([])
            runs[-1].append(span)
    for run in runs:
        first = lines[run[0].start]
        follows_blank, first.follows_blank = first.follows_blank, False
        imports = sorted((lines[span] for span in run), key=lambda own: [line.code for line in own])
        lines[run[0].start : run[-1].stop] = [line for own in imports for line in own]
        imports[0][0].follows_blank = follows_blank
    return lines


def align_comments(lines: list[Line]) -> Iterator[str]:
    """The finished rows. Comments that the author lined up stay lined up; any other follows its code by one space."""
    paragraph = 0

    def column(line: Line) -> tuple[int, int | None]:
        nonlocal paragraph
        paragraph += line.follows_blank
        return paragraph, line.comment_column

    for (_, old_column), group in groupby(lines, column):
        run = list(group)
        widths = [0 if old_column is None else width(visible(line.code)) for line in run]
        widest = max(widths)
        for line, own in zip(run, widths, strict=True):
            if line.follows_blank:
                yield ""
            yield f"{line.code}{' ' * (widest - own)} {line.comment}" if line.comment else line.code
