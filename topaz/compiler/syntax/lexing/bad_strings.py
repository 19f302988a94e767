"""Mistakes in string literals: escapes, braces, and a missing end."""

import re
import unicodedata

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.lexing.foreign_strings import rewritten, shown
from topaz.compiler.syntax.lexing.state import REACH, LexerState, OpenString
from topaz.diagnostics import Code, Edit, Fix

_REST_OF_STRING = re.compile(r'(?:[^"\\\n]|\\.)*')
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([dD][89abAB]\w\w\\u\w{4}|[0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{2})"
    r"|(0[0-7]{0,2})|\(([\w.]++(?:\([^()]*\)|[-\w +*/.\[\]])*+)(?<!\\)\)|([^\r\n]))"
)
_COMMENTED_INTERPOLATION = re.compile(r'\{[^{}"\n]*//')
_JSON_KEY = re.compile(r'\{\s*\\"[^"]*\\"\s*:')
_REGEX_ESCAPE = re.compile(r"\\[-dDwWsS.+*?^|\[\]()]")
_REPETITION = re.compile(r"(?<!\\)(?<!\\u)\{([0-9]+(?:,[0-9]*)?)\}")
_ESCAPES = 'the escapes are `\\n \\t \\r \\\\ \\" \\{ \\}`'
_LITERAL_BRACES = "`{` always starts an interpolation; write `\\{` and `\\}` for literal braces"


def pass_escaped_quote(lexer: LexerState, lo: int) -> int | None:
    """A `\\"` in an interpolation: the writer took the whole string for text, so it is read that way."""
    text, string = lexer.text, lexer.strings[-1]
    start = lexer.tokens[string.index].hi
    rest = _REST_OF_STRING.match(text, lo, lo + REACH)
    if not (rest and text.startswith('\\"', lo) and text.startswith('"', rest.end()) and string.quote == '"'):
        return None
    if lo - start > REACH:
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
    lexer.mistake(Code.UNEXPECTED_CHARACTER, lo, lo + 1, message, advice, sections.STRINGS, fix)
    lexer.abandon_string(len(lexer.strings) - 1, end + 1)
    return end + 1


def pass_bad_text(lexer: LexerState, lo: int) -> int:
    """A bare `}` or an unknown escape. Returns where the string's text goes on."""
    text = lexer.text
    if text[lo] == "}":
        fix = Fix("write `\\}`", (Edit(lo, lo, "\\"),))
        message, advice = "this `}` closes no interpolation", "write `\\}` for a literal brace; doubling is no escape"
        # Python and Rust write one brace as two.
        is_doubled = text.startswith("}", lo + 1) or (
            text[lo - 2 : lo] != "\\}" and text[lo - 1] == "}" and lexer.tokens[-1].hi < lo
        )
        lexer.mistake(Code.BARE_CLOSING_BRACE, lo, lo + 1, message, advice, sections.STRINGS, fix, is_doubled)
        return lo + 1
    escape = _ESCAPE.match(text, lo, lo + REACH)
    if not escape:
        advice = 'join the pieces with `+`, or use a `"""` string; write `\\\\` for a backslash'
        lexer.mistake(Code.INVALID_ESCAPE, lo, lo + 1, "a backslash cannot end a line", advice, sections.STRINGS)
        return lo + 1
    if lo >= lexer.escapes_reported:
        _report_escapes(lexer, escape)
    return escape.end()


def _report_escapes(lexer: LexerState, first: re.Match[str]) -> None:
    """One report mends the whole string, since a regular expression holds many of these."""
    text, lo, opener = lexer.text, first.start(), lexer.tokens[lexer.strings[-1].index]
    rest = _REST_OF_STRING.match(text, lo, lo + REACH)
    assert rest
    end = lexer.escapes_reported = rest.end()
    escape = text[lo : lo + 2] if text[lo + 1].isprintable() else "\\"
    message, advice = f"`{escape}` is not an escape: {_ESCAPES}", _unescaped(first)[1]
    if opener.text == 'r"' and text.startswith('"', end):
        written, is_guess = rewritten(text[opener.hi : end], "", is_raw=True)
        edits = [Edit(opener.lo, end + 1, written)]
        advice = f'`r"..."` is not a raw string: write each backslash twice, as in `{shown(written)}`'
    else:
        escapes = [found for found in _ESCAPE.finditer(text, lo, end) if found[0][1] not in 'ntr\\"{}']
        edits = [Edit(*found.span(), new) for found in escapes if (new := _unescaped(found)[0]) is not None]
        is_regex = any(found.lastindex == 7 and _REGEX_ESCAPE.fullmatch(found[0]) for found in escapes)
        # In a path such as `C:\data\new`, the escapes that Topaz does have are not meant either.
        is_guess = len(edits) < len(escapes) or opener.text[0] == "r" or text.endswith(":", 0, lo)
        is_guess |= not all(_is_certain(found, is_regex) for found in escapes)
        if is_regex:
            # Left as it is, the `{2}` of `\d{2}` would interpolate a 2.
            counts = _REPETITION.finditer(text, max(opener.hi, lo - REACH), end)
            edits += [Edit(*found.span(), f"\\{{{found[1]}\\}}") for found in counts]
    fix = Fix("rewrite the escapes", tuple(sorted(edits))) if edits else None
    lexer.mistake(Code.INVALID_ESCAPE, lo, lo + 2, message, advice, sections.STRINGS, fix, is_guess)


def _is_certain(escape: re.Match[str], is_regex: bool) -> bool:
    """`\\b`, `\\1`, `\\$` and `\\(x)` mean one thing in a regular expression, and another elsewhere."""
    if escape.lastindex == 6:
        return not is_regex
    if escape.lastindex != 7 or _REGEX_ESCAPE.fullmatch(escape[0]):
        return True
    return _unescaped(escape)[0] == escape[7]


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
        letter = content if content.isprintable() else ""
        return "\\\\" + content, f"for a backslash write two, as in `\\\\{letter}`"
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
    guess = None
    if sum((token.kind == "INTERP_OPEN") - (token.kind == "INTERP_CLOSE") for token in inside):
        message = "this string is never closed, because a `{` in it has no `}` on this line"
        advice = f"{_LITERAL_BRACES} (doubling is no escape)"
        if slashes := _COMMENTED_INTERPOLATION.search(lexer.text, hi, min(end, hi + 400)):
            # Only a guess, since `//` rounds down and `/` toward zero.
            guess = Fix("write `/`", (Edit(slashes.end() - 1, slashes.end(), ""),))
            advice = "`//` begins a comment, even between these braces; `/` on ints already gives an int"
    elif string.quote == '"':
        message, advice = "this string is not closed on its line", 'end it with `"`; for several lines, use `"""..."""`'
    else:
        message, advice = "this string is never closed", 'end it with `"""`'
    lexer.mistake(
        Code.UNTERMINATED_STRING, hi - len(string.quote), hi, message, advice, sections.STRINGS, guess, is_guess=True
    )
