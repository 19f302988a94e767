"""Mistakes in string literals, and strings in the quotes of other languages."""

import re
import unicodedata

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.lexing.state import LexerState, OpenString
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, SourceFile

# How far a rule looks along the text, so that a file of nothing but mistakes still takes linear time.
_REACH = 4000

_FOREIGN_STRING = re.compile(
    r"""'''(.*?)''' | '((?:[^'\\\n]|\\.)*)' | `((?:[^`\\]|\\.)*)`
      | [“”„]([^“”"\n]*)[“”"] | [‘’]([^’\n]*)’ | «([^»\n]*)»""",
    re.VERBOSE | re.DOTALL,
)
_FOREIGN_PIECE = re.compile(r"""\$?\{(?:[^{}\n]|\{[^{}\n]*\})*+\}|\\.|["{}\n\r]""", re.DOTALL)
_REST_OF_STRING = re.compile(r'(?:[^"\\\n]|\\.)*')
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([dD][89abAB]\w\w\\u\w{4}|[0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{2})"
    r"|(0[0-7]{0,2})|\(([\w.]++(?:\([^()]*\)|[-\w +*/.\[\]])*+)(?<!\\)\)|([^\r\n]))"
)
_COMMENTED_INTERPOLATION = re.compile(r'\{[^{}"\n]*//')
_JSON_KEY = re.compile(r'\{\s*\\"[^"]*\\"\s*:')
_ESCAPES = 'the escapes are `\\n \\t \\r \\\\ \\" \\{ \\}`'
_LITERAL_BRACES = "`{` always starts an interpolation; write `\\{` and `\\}` for literal braces"


def _diagnostic(
    code: Code, source: SourceFile, lo: int, hi: int, message: str, advice: str, fix: Fix | None = None
) -> Diagnostic:
    return Diagnostic(code, message, source, lo, hi, help=advice, fixes=(fix,) if fix else (), section=sections.STRINGS)


def unknown_tag(source: SourceFile, lo: int, hi: int) -> Diagnostic:
    tag = source.text[lo:hi]
    advice, fix = 'write a plain `"..."` without the tag, or put an operator or comma between the two', None
    if tag.lower() in ("f", "rf", "fr", "s", "u"):
        advice = f'remove the `{tag}`: every string interpolates, as in `"{{n}} items"`'
        fix = Fix(f"remove the `{tag}`", (Edit(lo, hi, ""),))
    elif tag.lower() in ("b", "br", "rb"):
        advice = 'there are no byte strings; write `Bytes.encodeUtf8("...")`'
    message = f"`{tag[:40]}` is not a string tag: the tags are `p`, `r`, `sh` and `sql`"
    return _diagnostic(Code.UNKNOWN_STRING_TAG, source, lo, hi, message, advice, fix)


def pass_foreign_string(lexer: LexerState, lo: int) -> int | None:
    """Reads a string in single quotes, backticks or curly quotes as one string."""
    found = _FOREIGN_STRING.match(lexer.text, lo, lo + _REACH)
    if not found or (lexer.strings and "\n" in found[0]):
        return None
    quote, content = found[0][0], found[found.lastindex or 0]
    before = lexer.tokens[-1] if lexer.tokens and lexer.tokens[-1].hi == lo else None
    prefix = before.text if before and before.text in ("f", "r") else ""
    if prefix:
        lexer.line_break = lexer.tokens.pop().line_break

    def converted(piece: re.Match[str]) -> str:
        text = piece[0]
        if text[0] == "\\":
            return "\\" + text.replace("\\", "\\\\")[1:] if prefix == "r" and text[1] == "\\" else _kept_escape(text)
        if len(text) > 1 and (prefix == "f" or (quote == "`" and text[0] == "$")):
            return text.removeprefix("$")
        if len(text) > 1 and quote != "`" and re.fullmatch(r"\{[^\W\d][\w.]*\}", text):
            return text
        return re.sub('["{}]', r"\\\g<0>", text).replace("\n", "\\n").replace("\r", "")

    written = f'"{_FOREIGN_PIECE.sub(converted, content)}"'
    shown = written if len(written) <= 40 and written.isprintable() else '"..."'
    if quote == "'":
        message, advice = "single quotes do not make a string", f"use double quotes, for characters too: `{shown}`"
    elif quote == "`":
        message, advice = "backticks do not make a string", f"use double quotes, with `{{x}}` for `${{x}}`: `{shown}`"
    else:
        message, advice = "curly quotes do not make a string", f"use straight double quotes: `{shown}`"
    fix = Fix("use double quotes", (Edit(lo - len(prefix), found.end(), written),))
    lexer.report(_diagnostic(Code.UNEXPECTED_CHARACTER, lexer.source, lo, lo + 1, message, advice, fix))
    lexer.add("STR_OPEN", lo - len(prefix), lo + 1)
    lexer.tokens[-1].text = '"'
    lexer.tokens.append(Token("STR_CLOSE", '"', found.end() - 1, found.end()))
    return found.end()


def _kept_escape(escape: str) -> str:
    return escape[1] if escape[1] in "'`" else escape


def pass_escaped_quote(lexer: LexerState, lo: int) -> int | None:
    """A `\\"` in an interpolation: the writer took the whole string for text, so it is read that way."""
    text, string = lexer.text, lexer.strings[-1]
    start = lexer.tokens[string.index].hi
    rest = _REST_OF_STRING.match(text, lo, lo + _REACH)
    if not (rest and text.startswith('\\"', lo) and text.startswith('"', rest.end()) and string.quote == '"'):
        return None
    if lo - start > _REACH:
        return None
    end = rest.end()
    edits = []
    # For each open brace, whether it is text.
    braces: list[bool] = []
    for piece in re.compile(r"\\.|[{}]").finditer(text, start, end):
        at = piece.start()
        if piece[0] == "{":
            braces.append(bool(_JSON_KEY.match(text, at, end)) or text.startswith("{}", at))
            is_text = braces[-1]
        elif piece[0] == "}":
            is_text = braces.pop() if braces else True
        else:
            if piece[0] == '\\"' and braces and not braces[-1]:
                edits.append(Edit(at, at + 1, ""))
            continue
        if is_text:
            edits.append(Edit(at, at, "\\"))
    if Edit(lo, lo + 1, "") in edits:
        advice, title = 'inside `{ }` quotes are not escaped: `"{xs.join(", ")}"`', "remove the backslashes"
        advice += f". {_LITERAL_BRACES}"
    else:
        advice, title = _LITERAL_BRACES, "escape the braces"
    fix = Fix(title, tuple(edits)) if edits else None
    message = '`\\"` stands inside an interpolation, which is code'
    lexer.report(_diagnostic(Code.UNEXPECTED_CHARACTER, lexer.source, lo, lo + 1, message, advice, fix))
    lexer.abandon_string(len(lexer.strings) - 1, end + 1)
    return end + 1


def pass_bad_text(lexer: LexerState, lo: int) -> int:
    """A bare `}` or an unknown escape. Returns where the string's text goes on."""
    text, source = lexer.text, lexer.source
    if text[lo] == "}":
        fix = Fix("write `\\}`", (Edit(lo, lo, "\\"),))
        message, advice = "this `}` closes no interpolation", "write `\\}` for a literal brace; doubling is no escape"
        lexer.report(_diagnostic(Code.BARE_CLOSING_BRACE, source, lo, lo + 1, message, advice, fix))
        return lo + 1
    escape = _ESCAPE.match(text, lo, lo + _REACH)
    if not escape:
        advice = 'join the pieces with `+`, or use a `"""` string; write `\\\\` for a backslash'
        lexer.report(_diagnostic(Code.INVALID_ESCAPE, source, lo, lo + 1, "a backslash cannot end a line", advice))
        return lo + 1
    if lo >= lexer.escapes_reported:
        # One report mends the whole string, since a regular expression holds many of these.
        rest = _REST_OF_STRING.match(text, lo, lo + _REACH)
        assert rest
        lexer.escapes_reported = rest.end()
        escapes = [found for found in _ESCAPE.finditer(text, lo, rest.end()) if found[0][1] not in 'ntr\\"{}']
        edits = [Edit(*found.span(), written) for found in escapes if (written := _unescaped(found)[0]) is not None]
        fix_all = Fix("rewrite the escapes", tuple(edits)) if edits and edits[0].lo == lo else None
        shown = text[lo : lo + 2] if text[lo + 1].isprintable() else "\\"
        message = f"`{shown}` is not an escape: {_ESCAPES}"
        lexer.report(_diagnostic(Code.INVALID_ESCAPE, source, lo, lo + 2, message, _unescaped(escape)[1], fix_all))
    return escape.end()


def _unescaped(escape: re.Match[str]) -> tuple[str | None, str]:
    """What to write in its place, if that is certain, and the advice."""
    group = escape.lastindex or 0
    content = escape[group]
    if group == 6:
        return f"{{{content}}}", 'interpolate with braces: `"{name}"`'
    if group == 7:
        is_money = content == "$" and escape.string[escape.end() : escape.end() + 1] in tuple("0123456789{")
        if content in "'`" or is_money:
            return content, f"write {content} with no backslash"
        if content in "uUxNae":
            return None, "write the character itself or use `fromCodePoint(n)`; for a backslash, write `\\\\`"
        shown = content if content.isprintable() else ""
        return "\\\\" + content, f'for a backslash write two, as in `\\\\{shown}`, in `r"..."` strings too'
    try:
        units = [chr(int(unit, 8 if group == 5 else 16)) for unit in content.split("\\u")]
        character = "".join(units).encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, OverflowError):
        return None, "write the character itself, or build it with `fromCodePoint(n)`"
    if character.isprintable() and not unicodedata.combining(character):
        written = "\\" + character if character in '"\\{}' else character
        return written, f"write the character itself, `{written}`, or build it with `fromCodePoint({ord(character)})`"
    built = f'{{fromCodePoint({ord(character)}) ?? ""}}'
    return built, f"build this character in an interpolation: `{built}`"


def report_unterminated(lexer: LexerState, string: OpenString, end: int) -> None:
    hi = lexer.tokens[string.index].hi
    inside = lexer.tokens[string.index :]
    line = lexer.source.line_start(lexer.source.line_number(hi))
    # A quote that was meant to close the string has opened another, and the words before it are no tag.
    while lexer.diagnostics and lexer.diagnostics[-1].lo >= line and lexer.diagnostics[-1].code.phase == "parse":
        lexer.diagnostics.pop()
    if sum((token.kind == "INTERP_OPEN") - (token.kind == "INTERP_CLOSE") for token in inside):
        message = "this string is never closed, because a `{` in it has no `}` on this line"
        advice = f"{_LITERAL_BRACES} (doubling is no escape)"
        if _COMMENTED_INTERPOLATION.search(lexer.text, hi, min(end, hi + 400)):
            advice = "`//` begins a comment, even between these braces; `/` on ints already gives an int"
    elif string.quote == '"':
        message, advice = "this string is not closed on its line", 'end it with `"`; for several lines, use `"""..."""`'
    else:
        message, advice = "this string is never closed", 'end it with `"""`'
    lexer.report(_diagnostic(Code.UNTERMINATED_STRING, lexer.source, hi - len(string.quote), hi, message, advice))
