"""A diagnostic as a person reads it: the message, the marked source, then notes, help and the fixed line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from topaz.diagnostics.display import visible, width, window
from topaz.diagnostics.edits import apply_edits
from topaz.diagnostics.model import Diagnostic, Edit, Fix, Label, StackFrame
from topaz.diagnostics.source import SourceFile

# A longer line is cut to this many characters, starting a little before its mark.
_LONGEST_LINE = 160
_ELLIPSIS = "..."

_RED, _GREEN, _YELLOW, _BLUE, _BOLD = "1;31", "32", "1;33", "1;34", "1"


def render(diagnostic: Diagnostic, *, colour: bool = False) -> str:
    """Whole lines, the last of them empty."""
    return "".join(f"{row}\n" for row in _Block(diagnostic, colour).rows()) + "\n"


class _Block:
    def __init__(self, diagnostic: Diagnostic, colour: bool) -> None:
        self._diagnostic = diagnostic
        self._colour = colour
        self._primary = Label(diagnostic.source, diagnostic.lo, diagnostic.hi, diagnostic.label)
        self._fixed = _fixed_line(diagnostic.source, diagnostic.fixes[0]) if diagnostic.fixes else None
        numbers = [label.source.line_number(label.lo) for label in (self._primary, *diagnostic.secondary)]
        self._margin = " " * len(str(max([*numbers, self._fixed[0] if self._fixed else 0])))

    def rows(self) -> Iterator[str]:
        diagnostic = self._diagnostic
        severity, style = ("warning", _YELLOW) if diagnostic.is_warning else ("error", _RED)
        first, *others = _lines(diagnostic.message)
        yield self._paint(style, f"{severity}[{diagnostic.code}]") + self._paint(_BOLD, f": {first}")
        yield from (f"    {line}" for line in others)
        yield from self._excerpt(self._primary, "^", style)
        for label in diagnostic.secondary:
            yield from self._excerpt(label, "-", _BLUE)
        for note in diagnostic.notes:
            yield from self._remark("note", note)
        if len(diagnostic.stack) > 1:
            yield from self._remark("stack", "\n".join(_stack_lines(diagnostic.stack)))
        if diagnostic.help and diagnostic.help not in diagnostic.notes:
            yield from self._remark("help", diagnostic.help)
        if diagnostic.fixes:
            yield from self._remark("fix", diagnostic.fixes[0].title)
        if self._fixed:
            yield self._numbered(self._fixed[0], self._paint(_GREEN, self._fixed[1]))
        for suggestion in diagnostic.suggestions:
            yield from self._remark("maybe", suggestion.title)

    def _excerpt(self, label: Label, mark: str, style: str) -> Iterator[str]:
        source = label.source
        number, column = source.line_and_column(label.lo)
        yield f"{self._margin}{self._paint(_BLUE, '-->')} {visible(source.name)}:{number}:{column}"
        if not source.text:
            return
        before, marked, after = _split(source.line_text(number), column - 1, label.hi - label.lo)
        marks = f"{mark * max(width(marked), 1)} {visible(label.message)}".rstrip()
        yield self._numbered("", "")
        yield self._numbered(number, before + marked + after)
        yield self._numbered("", " " * width(before) + self._paint(style, marks))

    def _numbered(self, number: int | str, text: str) -> str:
        return f"{self._paint(_BLUE, f'{number:>{len(self._margin)}} |')} {text}".rstrip(" ")

    def _remark(self, kind: str, text: str) -> Iterator[str]:
        first, *others = _lines(text)
        yield f"{self._margin} {self._paint(_BLUE, '=')} {self._paint(_BOLD, kind)}: {first}"
        indent = self._margin + " " * len(f" = {kind}: ")
        yield from (f"{indent}{line}".rstrip(" ") for line in others)

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text


def _lines(text: str) -> list[str]:
    return [visible(line) for line in text.split("\n")]


def _split(line: str, start: int, length: int) -> tuple[str, str, str]:
    """The visible text before, in and after a span."""
    left, right = window(line, start, _LONGEST_LINE)
    end = min(start + length, right)
    before = (_ELLIPSIS if left else "") + line[left:start]
    after = line[end:right] + (_ELLIPSIS if right < len(line) else "")
    return visible(before), visible(line[start:end]), visible(after)


def _fixed_line(source: SourceFile, fix: Fix) -> tuple[int, str] | None:
    """The number and new text of the line that a fix changes, if it changes only one."""
    numbers = {source.line_number(offset) for edit in fix.edits for offset in (edit.lo, edit.hi)}
    if len(numbers) != 1 or any("\n" in edit.text for edit in fix.edits):
        return None
    number = numbers.pop()
    line, start = source.line_text(number), source.line_start(number)
    line = apply_edits(line, (Edit(max(lo - start, 0), max(hi - start, 0), text) for lo, hi, text in fix.edits))
    return (number, "".join(_split(line, max(min(fix.edits).lo - start, 0), 0))) if line.strip() else None


def _stack_lines(stack: Sequence[StackFrame]) -> Iterator[str]:
    for frame, repeats in groupby(stack):
        number, column = frame.source.line_and_column(frame.offset)
        count = len(list(repeats))
        yield f"{frame.function} at {frame.source.name}:{number}:{column}" + (" (repeated)" if count > 1 else "")
