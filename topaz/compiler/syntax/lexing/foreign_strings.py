"""Strings of other languages, rewritten as the plain Topaz string with the same value."""

import re
from typing import Literal, NamedTuple

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.lexing.state import REACH, LexerState
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Edit, Fix

_AMOUNT = r"(?:[0-9]+|\{[^{}\n]+\}|\w+\$)"
SPECIFIER = re.compile(rf"""(?:[^"\\{{}}\n]?[<>^=])?[-+ ]?\#?0?{_AMOUNT}?[,_]?(?:\.{_AMOUNT})?[bcdeEfFgGnosxX%?]?""")
"""What follows the colon of `{x:>8.2f}`, in Python or in Rust."""

_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\})*+\}"
_QUOTED = re.compile(
    rf"""\'\'\'(.*?)\'\'\' | '((?:[^'\\\n]|\\.)*)' | `((?:\${_BRACED}|[^`\\]|\\.)*+)`
      | [“”„]([^“”"\n]*)[“”"] | [‘’]([^’\n]*)’ | «([^»\n]*)»""",
    re.VERBOSE | re.DOTALL,
)
_FORMATTED = re.compile(rf'"((?:\{{\{{|{_BRACED}|[^"\\\n]|\\.)*+)"')
_PIECE = re.compile(rf"""\${_BRACED}|\{{[^{{}}\\\n]*\}}|\\.|["{{}}\n\r]""", re.DOTALL)
_FORMATTED_PIECE = re.compile(rf"""\{{\{{|\}}\}}|{_BRACED}|\\[^{{}}]|["\\{{}}\n\r]""", re.DOTALL)
_LIKE_AN_INTERPOLATION = re.compile(r"\{[^\W\d][^:\"]*\}|\{[\w.]+:\S+\}")

_Interpolates = Literal["{}", "${}", ""]


class Rewritten(NamedTuple):
    text: str
    is_guess: bool


def rewritten(content: str, interpolates: _Interpolates, is_raw: bool) -> Rewritten:
    """`content` is the text between the quotes."""
    doubts = []

    def piece(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == "\\" and not is_raw:
            return text[1] if text[1:] in ("'", "`", "$") and (text[1] != "$" or interpolates == "${}") else text
        if interpolates == "{}" and text in ("{{", "}}"):
            return "\\" + text[0]
        if interpolates and len(text) > 1 and text.startswith(interpolates[:-1]):
            return text.removeprefix("$")
        # These braces are text in their own language, but their author may know that every Topaz string interpolates.
        if _LIKE_AN_INTERPOLATION.search(text) or (
            interpolates and text == "{" and content.endswith("$", 0, found.start())
        ):
            doubts.append(text)
        return re.sub(r'["{}\\]', r"\\\g<0>", text).replace("\n", "\\n").replace("\r", "")

    pieces = _FORMATTED_PIECE if interpolates == "{}" else _PIECE
    return Rewritten(f'"{pieces.sub(piece, content)}"', bool(doubts))


def shown(written: str) -> str:
    return written if len(written) <= 40 and written.isprintable() else '"..."'


def pass_foreign_string(lexer: LexerState, lo: int) -> int | None:
    """Reads a string in single quotes, backticks or curly quotes as one string."""
    found = _QUOTED.match(lexer.text, lo, lo + REACH)
    if not found or (lexer.strings and "\n" in found[0]):
        return None
    quote, content = found[0][0], found[found.lastindex or 0]
    before = lexer.tokens[-1] if lexer.tokens and lexer.tokens[-1].hi == lo else None
    prefix = before.text if before and before.text in ("f", "r", "rf", "fr") else ""
    if prefix:
        lexer.line_break = lexer.tokens.pop().line_break
    is_template = "f" in prefix or quote not in "'`" or lexer.text.startswith(".format(", found.end())
    written, is_guess = rewritten(content, "{}" if is_template else "${}" if quote == "`" else "", "r" in prefix)
    if quote == "'":
        message, advice = "single quotes do not make a string", "use double quotes, for characters too"
    elif quote == "`":
        message, advice = "backticks do not make a string", "use double quotes, with `{x}` for `${x}`"
    else:
        message, advice = "curly quotes do not make a string", "use straight double quotes"
    fix = Fix("use double quotes", (Edit(lo - len(prefix), found.end(), written),))
    advice += f": `{shown(written)}`"
    lexer.mistake(Code.UNEXPECTED_CHARACTER, lo, lo + 1, message, advice, sections.STRINGS, fix, is_guess)
    return _add_empty_string(lexer, lo - len(prefix), lo + 1, found.end())


def pass_unknown_tag(lexer: LexerState, lo: int, hi: int) -> int | None:
    """Reports the tag `lo..hi`. Returns the string's end if it had to be read by the rules of an f-string."""
    tag = lexer.text[lo:hi]
    advice, fix, is_guess, end = (
        'write a plain `"..."` without the tag, or put an operator or comma between the two',
        None,
        True,
        None,
    )
    if tag.lower() in ("f", "rf", "fr", "s", "u"):
        advice = f"remove the `{tag}`: every string interpolates, and `\\{{` is a literal brace"
        fix = Fix(f"remove the `{tag}`", (Edit(lo, hi, ""),))
    elif tag.lower() in ("b", "br", "rb"):
        advice = 'there are no byte strings; write `Bytes.encodeUtf8("...")`'
    if tag.lower() in ("f", "rf", "fr") and lexer.text.startswith('"""', hi):
        content = lexer.text[hi + 3 : hi + REACH].partition('"""')[0]
        # Topaz drops a first line break and the margin, which Python keeps.
        is_guess = len(tag) > 1 or "{{" in content or content.startswith(("\n", "\r")) or content.endswith((" ", "\t"))
    elif tag.lower() in ("f", "rf", "fr") and (found := _FORMATTED.match(lexer.text, hi, hi + REACH)):
        written, is_guess = rewritten(found[1], "{}", len(tag) > 1)
        if written != found[0]:
            fix, end = Fix(f"remove the `{tag}`", (Edit(lo, found.end(), written),)), found.end()
    message = f"`{tag[:40]}` is not a string tag: the tags are `p`, `r`, `sh` and `sql`"
    lexer.mistake(Code.UNKNOWN_STRING_TAG, lo, hi, message, advice, sections.STRINGS, fix, is_guess)
    return end and _add_empty_string(lexer, lo, hi + 1, end)


def _add_empty_string(lexer: LexerState, lo: int, content_lo: int, end: int) -> int:
    lexer.add("STR_OPEN", lo, content_lo)
    lexer.tokens[-1].text = '"'
    lexer.tokens.append(Token("STR_CLOSE", '"', end - 1, end))
    return end


def is_in_specifier(lexer: LexerState, lo: int) -> bool:
    """Whether this is the `^` of `{s:^9}` or the like, which is best reported with the whole specifier."""
    if not lexer.strings or lexer.strings[-1].braces:
        return False
    colon = next((token for token in reversed(lexer.tokens[-6:]) if token.kind in (":", "INTERP_OPEN")), None)
    found = SPECIFIER.match(lexer.text, colon.hi) if colon and colon.kind == ":" else None
    return found is not None and found.end() > lo and lexer.text.startswith("}", found.end())
