"""Strings such as `"{"` and `"([{}])"`, whose author forgot that every `{` interpolates.

Some of these are errors, and others quietly mean something else: `"{[()]}"` is `[()]`, and `c == "{" || c == "}"` is
one comparison. So the first that is an error gets a fix for all of them. They are found by reading each line again,
with such strings taken as text; a line whose quotes then do not pair up was meant otherwise, and is left alone.
"""

import re

from topaz.diagnostics import Code, Diagnostic, Edit, Fix, SourceFile

_BRACKETS = r"[(){}\[\]<>,; ]*+"
# Only brackets, or text with a `}` at its start or a `{` at its end; and then something that can follow a string.
_LITERAL = rf'"(?:{_BRACKETS}| *\}}?(?:[^"\\{{}}\n]|\\.)*+(?:\{{ *)?)"(?=[\s,;:.)\]}}]|\Z)'
_INNER = r'"(?:[^"\\{}\n]|\\.|\{[^"{}\n]*+\})*+"'
_STRING = rf'"(?:[^"\\{{}}\n]|\\.|\{{(?:[^"{{}}\n]|{_INNER}|\{{(?:[^"{{}}\n]|{_INNER})*+\}})*+\}})*+"'
_SKIPPED = r'(?s:""".*?(?:"""|\Z)|/\*.*?(?:\*/|\Z))|//.*|' r"`[^`\n]*`|'(?:[^'\\\n]|\\.)*'"
_PIECE = re.compile(rf'{_SKIPPED}|\w{_STRING}|(?P<literal>{_LITERAL})|{_STRING}|(?P<unpaired>".*)|(?P<line_end>\n|\Z)')
_BRACE = re.compile(r"\\.|[{}]")
_FORMATTING_CALL = re.compile(r"(?:print|println|format|!)\(\Z")


def escape_literal_braces(text: str) -> tuple[Fix, bool]:
    """The fix, which may have no edits, and whether it is a guess."""
    edits: list[Edit] = []
    line: list[re.Match[str]] = []
    has_single_brace = False
    for piece in _PIECE.finditer(text):
        if piece["literal"] and not _is_template(text, piece):
            line.append(piece)
        elif piece["unpaired"]:
            line = []
        elif piece["line_end"] is not None:
            for string in line:
                braces = [found.start() for found in _BRACE.finditer(text, *string.span()) if len(found[0]) == 1]
                edits += [Edit(place, place, "\\") for place in braces]
                has_single_brace |= bool(re.search("[{}]", re.sub(r"\\.|\{\{|\}\}", "", string[0])))
            line = []
    # Python and Rust write one brace as two.
    return Fix("escape the braces", tuple(edits)), not has_single_brace


def with_braces_escaped(source: SourceFile, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """On the lines of such strings the lexer took code for text, so its own fixes give way to this one."""
    if not any(found.code in (Code.UNTERMINATED_STRING, Code.BARE_CLOSING_BRACE) for found in diagnostics):
        return diagnostics
    fix, is_guess = escape_literal_braces(source.text)
    lines = {source.line_number(edit.lo) for edit in fix.edits}
    offered: tuple[Fix, ...] = (fix,)
    result = []
    for found in diagnostics:
        if source.line_number(found.lo) in lines:
            found = found._replace(fixes=() if is_guess else offered, suggestions=offered if is_guess else ())
            offered = ()
        result.append(found)
    return result


def _is_template(text: str, string: re.Match[str]) -> bool:
    start, end = string.span()
    is_followed_by_values = text.startswith(",", end) or text.endswith("!(", 0, start)
    is_call = is_followed_by_values and _FORMATTING_CALL.search(text, max(start - 10, 0), start)
    return bool(is_call) or text.startswith(".format(", end)
