"""Finishes the statement at the cursor, because the parser drops one that has a mistake.

With the cursor after the dot of `if names.contains(user.`, the `(` is still open and the `if` has no body. Endings are
tried until one parses, here `) {}`. The checker then gives `user` its type, and completion can list its members.

Only text after the cursor changes, and every line keeps its number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.names import name_run_end
from topaz.diagnostics import SourceFile
from topaz.lsp.question import Question
from topaz.tools.symbols.reading import Reading, path_to_name

_IN_CODE = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""|["()\[\]{},\n]')
_IN_STRING = re.compile(r'\\.|"""|["{\n]')
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"', '"""': '"""'}
_TOP_LEVEL_LINE = re.compile(r"^(?=\w)(?!else\b|case\b)", re.MULTILINE)

# What goes straight after the cursor's word, and what goes after the brackets that its line leaves open.
_ENDINGS = (
    *(("", after) for after in ("", " {}", " { case _ => 0 }", " => 0", " = 0")),
    *((inside, "") for inside in (": 0", " => 0", " {}")),
)


@dataclass(slots=True)
class Open:
    """A bracket or string that is still open. `item` is where its latest element begins."""

    opener: str
    lo: int
    item: int
    commas: int = 0

    @property
    def is_string(self) -> bool:
        return self.opener[0] == '"'


class Focus(NamedTuple):
    reading: Reading
    path: list[tree.Node]
    """Down to the name at the cursor."""


def still_open(text: str, end: int) -> list[Open] | None:
    """Outermost first; None inside a comment. The lexer cannot tell: it drops what an unclosed string holds."""
    stack: list[Open] = []
    position = 0
    while found := (_IN_STRING if stack and stack[-1].is_string else _IN_CODE).search(text, position, end):
        mark, position = found[0], found.end()
        top = stack[-1] if stack else Open(" ", 0, 0)
        if mark[0] == "/" and position == end and (mark[1] == "/" or not mark.endswith("*/")):
            return None
        if mark == "\n":
            # A line end abandons a one-line string, with all that was opened inside it.
            while any(outer.opener == '"' for outer in stack):
                stack.pop()
        elif top.is_string and mark.startswith(top.opener):
            position = found.start() + len(stack.pop().opener)
        elif mark == "{" or (mark in _CLOSERS and not top.is_string):
            stack.append(Open(mark, found.start(), position))
        elif mark == ",":
            top.item, top.commas = position, top.commas + 1
        elif mark in (")", "]", "}"):
            # A brace also ends the brackets that were left open inside it.
            while mark == "}" and stack and stack[-1].opener in "([":
                stack.pop()
            if stack and _CLOSERS[stack[-1].opener] == mark:
                stack.pop()
    return stack


def word_around(text: str, offset: int) -> tuple[int, int]:
    start = offset
    while start and name_run_end(text, start - 1) >= start:
        start -= 1
    return start, name_run_end(text, offset)


def focus(question: Question, offset: int, marker: str = "") -> Focus | None:
    """On the name at the offset. With a marker, that name stands in for the word there, or for a missing one."""
    text = question.source.text
    start, end = word_around(text, offset)
    if marker:
        text, end = text[:start] + marker + text[end:], start + len(marker)
    stack = still_open(text, end)
    if start == end or stack is None or (stack and stack[-1].is_string):
        return None
    reading = question.project.with_texts({question.path: text}).reading(question.path)
    path = path_to_name(reading.entry.program, end)
    if not path and not reading.parses and (finished := _finished(text, end, stack)):
        reading = question.project.with_texts({question.path: finished}).reading(question.path)
        path = path_to_name(reading.entry.program, end)
    return Focus(reading, path) if path else None


def _finished(text: str, cursor: int, stack: list[Open]) -> str | None:
    """Tries each way on the top-level item alone, so that a long file is not parsed for each."""
    outermost = stack[0].lo if stack else cursor
    start = max((found.start() for found in _TOP_LEVEL_LINE.finditer(text, 0, outermost + 1)), default=0)
    following = _TOP_LEVEL_LINE.search(text, cursor + 1)
    end = following.start() if following else len(text)
    best = None
    for tail in _tails(text, cursor, end, stack):
        program, diagnostics, *_ = parse(SourceFile("", text[start:cursor] + tail))
        if path_to_name(program, cursor - start) and (best is None or not diagnostics):
            best = text[:cursor] + tail + text[end:]
            if not diagnostics:
                break
    return best


def _tails(text: str, cursor: int, end: int, stack: list[Open]) -> Iterator[str]:
    """Candidates for `cursor..end`: with the rest of the line, without it, and without the rest of the item."""
    line_start = text.rfind("\n", 0, cursor) + 1
    line_end = text.find("\n", cursor, end) if "\n" in text[cursor:end] else end
    # The closers of what was opened on the cursor's line, and of what was opened above it.
    own = "".join(_CLOSERS[found.opener] for found in reversed(stack) if found.lo >= line_start)
    outer = "".join(_CLOSERS[found.opener] for found in reversed(stack) if found.lo < line_start)
    for inside, after in _ENDINGS[1:]:
        yield inside + after + text[cursor:end]
    for rest in (text[line_end:end], outer + "\n" * text.count("\n", cursor, end)):
        for inside, after in _ENDINGS:
            yield inside + own + after + rest
    # A header that goes on to open its body: `if f(x.| {`.
    if text[cursor:line_end].rstrip().endswith("{"):
        yield own + " {" + text[line_end:end]
