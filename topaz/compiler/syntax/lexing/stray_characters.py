"""Characters that start no token. Each is reported, and read as what it most likely stands for."""

import re
import unicodedata

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.lexing.bad_strings import pass_escaped_quote
from topaz.compiler.syntax.lexing.foreign_strings import is_in_specifier, pass_foreign_string, rewritten
from topaz.compiler.syntax.lexing.state import REACH, LexerState
from topaz.compiler.syntax.names import name_end, name_run_end
from topaz.compiler.syntax.tokens import OPERAND_ENDS
from topaz.diagnostics import Code, Edit, Fix

_LABEL_USE = re.compile(r":\s*(?:loop|while|for)\b")
_REST_OF_LINE = re.compile(r"[^\n]*?(?=\r?\n|\Z)")
_ATTRIBUTE = re.compile(r"#!?\[[^\]\n]{0,200}\]|@[\w.]+(?:\([^()\n]{0,200}\))?")
_DERIVED = re.compile(r"#\[derive\(([\w, ]*)\)\]\s*((?:pub |export )?(?:struct|record|enum) +\w+)(?= *\{)")
_PROTOCOLS = {"Eq": "Eq", "PartialEq": "Eq", "Ord": "Order", "Order": "Order", "Show": "Show", "Serialize": "JSON"}
_BORROW = re.compile(r"&(?:'\w+ +)?(?:mut +)?(?=[\w(\[\"])")
_SCALAR = re.compile(r"int|float|bool|char|str|[sS]tring|[iuf](?:[0-9]+|size)|Option|[A-Z]")
_CONTINUATION = re.compile(r"\\[ \t]*\r?\n[ \t]*")
_TYPE_ALIAS = re.compile(r"\btype \w+ *=[^\n]*\Z")
_RAW_STRING = re.compile(r'(?<=r)(#+)".{0,2000}?"\1|@"(?:[^"\n]|""){0,2000}+"', re.DOTALL)
_REGEX_START = re.compile(r"[(=,] */[^/\n]*\Z")
_REGEX_REST = re.compile(r"(?:\\.|[^/\\\n]){1,200}(?=/)")
_LOOK_ALIKES = {
    **dict(zip("≤≥≠×÷→⇒…、。", ("<=", ">=", "!=", "*", "/", "->", "=>", "...", ",", "."), strict=True)),
    **dict.fromkeys("−–—‐‑", "-"),
}


def pass_stray(lexer: LexerState, lo: int) -> int:
    """Returns where lexing goes on."""
    text = lexer.text
    character = text[lo]
    if text.startswith("/*", lo):
        message, advice = "this comment is never closed", "end it with `*/`; block comments do not nest"
        lexer.mistake(Code.UNTERMINATED_COMMENT, lo, len(text), message, advice)
        return len(text)
    if is_in_specifier(lexer, lo):
        # No rule of the grammar takes this kind, and the parser stops at the colon before it.
        return lexer.add("SPECIFIER_MARK", lo, lo + 1)
    if character == "'":
        end = name_end(text, lo + 1)
        is_lifetime = text[lo - 1 : lo] == "<" and not text.startswith("'", end)
        if end > lo + 1 and (is_lifetime or _LABEL_USE.match(text, end)):
            return lexer.add("LABEL", lo, end)
        return pass_foreign_string(lexer, lo) or (lexer.add("LABEL", lo, end) if end > lo + 1 else _quote(lexer, lo))
    if character in "`“”„‘’«":
        return pass_foreign_string(lexer, lo) or _quote(lexer, lo)
    if raw := _RAW_STRING.match(text, lo):
        advice = 'write `"..."`, or `"""..."""` for several lines, with `\\\\` for a backslash and `\\{` for a brace'
        edit, is_guess = None, False
        if hashes := raw[1]:
            written, is_guess = rewritten(raw[0][len(hashes) + 1 : -len(hashes) - 1], "", is_raw=True)
            edit = Edit(lo - 1, raw.end(), written)
        _report(lexer, lo, "there are no raw strings", advice, edit, sections.STRINGS, is_guess)
        return raw.end() if character == "#" else lexer.add("NAME", lo, raw.end())
    handler = {"#": _hash, "@": _at, "&": _ampersand, "^": _bit_operator, "$": _dollar, "\\": _backslash}.get(character)
    return (handler or _other)(lexer, lo)


def _report(
    lexer: LexerState,
    lo: int,
    message: str,
    advice: str,
    edit: Edit | None = None,
    section: str = "",
    is_guess: bool = False,
) -> None:
    fix = None
    if edit and edit.text.strip():
        fix = Fix(f"write `{edit.text.strip()}`" if len(edit.text) < 60 else "rewrite it", (edit,))
    elif edit:
        fix = Fix("write a plain space" if edit.text else "remove it", (edit,))
    lexer.mistake(Code.UNEXPECTED_CHARACTER, lo, lo + 1, message, advice, section, fix, is_guess)


def _follows_operand(lexer: LexerState) -> bool:
    return bool(lexer.tokens) and lexer.tokens[-1].kind in OPERAND_ENDS and lexer.line_break < 0


def _quote(lexer: LexerState, lo: int) -> int:
    advice = 'strings and characters are written in straight double quotes: `"..."`'
    _report(lexer, lo, f"{lexer.text[lo]} does not start a string", advice, section=sections.STRINGS)
    return lo + 1


def _hash(lexer: LexerState, lo: int) -> int:
    text = lexer.text
    if attribute := _ATTRIBUTE.match(text, lo):
        advice = (
            "derive in the declaration's head: `record P derives Eq, Order, Show { ... }`; others have no equivalent"
        )
        edit = None
        if derived := _DERIVED.match(text, lo, lo + 400):
            protocols = dict.fromkeys(_PROTOCOLS[name] for name in re.findall(r"\w+", derived[1]) if name in _PROTOCOLS)
            edit = Edit(lo, derived.end(), derived[2] + f" derives {', '.join(protocols)}" * bool(protocols))
        removal = Edit(lo, attribute.end(), "")
        _report(lexer, lo, "Topaz has no attributes", advice, edit or removal, sections.DATA, is_guess=not edit)
        return attribute.end()
    if text.startswith("#{", lo):
        _report(lexer, lo, "`#{` does not start a set", "write `set { 1, 2 }`", Edit(lo, lo + 1, "set "))
        return lo + 1
    if lexer.strings or text[lo - 1 : lo] in (".", ":") or text.startswith('#"', lo):
        _report(lexer, lo, "`#` has no meaning in Topaz", "names are made of letters, digits and `_`")
        return lo + 1
    rest = _REST_OF_LINE.match(text, lo)
    assert rest
    # `#if` is a directive, and `#xs` a length or a private name.
    is_code = name_end(text, lo + 1) > lo + 1
    message = "Topaz has no `#!` line" if text.startswith("#!", lo) else "`#` does not start a comment"
    _report(lexer, lo, message, "a comment starts with `//`", Edit(lo, lo + 1, "//"), is_guess=is_code)
    return rest.end()


def _at(lexer: LexerState, lo: int) -> int:
    decorator = _ATTRIBUTE.match(lexer.text, lo)
    if decorator and not _follows_operand(lexer):
        advice = "leave it out; a data class is `record P derives Eq { x: int }`, and a cache is a `Map` that you keep"
        is_inert = decorator[0] in ("@dataclass", "@Override", "@override")
        removal = Edit(lo, decorator.end(), "")
        _report(lexer, lo, "Topaz has no decorators or annotations", advice, removal, sections.DATA, not is_inert)
        return decorator.end()
    advice = (
        "to bind and test a value, use a guard: `case n if n in 1..5 => ...`; to label a loop, `loop 'outer { ... }`"
    )
    _report(lexer, lo, "`@` has no meaning in Topaz", advice, section=sections.CONTROL)
    return lo + 1


def _ampersand(lexer: LexerState, lo: int) -> int:
    borrow = _BORROW.match(lexer.text, lo)
    if borrow and not _follows_operand(lexer):
        borrowed = lexer.text[borrow.end() : name_end(lexer.text, borrow.end())]
        is_str = borrowed == "str"
        edit = Edit(lo, borrow.end() + 3, "string") if is_str else Edit(lo, borrow.end(), "")
        advice = (
            "write `string`"
            if is_str
            else "remove the `&` and write the value or type itself: `self`, `xs`, `Array<int>`"
        )
        # A change to such a value would be made to a copy, and lost.
        is_guess = "mut " in borrow[0] and _SCALAR.fullmatch(borrowed) is not None
        advice += "; to change a value, return the new one" if is_guess else ""
        _report(lexer, lo, "Topaz has no references or borrowing", advice, edit, is_guess=is_guess)
        return borrow.end()
    if not _TYPE_ALIAS.search(lexer.text, max(lo - 200, 0), lo):
        return _bit_operator(lexer, lo)
    advice = "there are no intersection types: write one record type with all the fields"
    _report(lexer, lo, "a single `&` is not an operator", advice)
    return lexer.add("*", lo, lo + 1)


def _bit_operator(lexer: LexerState, lo: int) -> int:
    """No rule of the grammar takes this kind, so the parser stops here, and its advice knows the operands."""
    return lexer.add("BIT_OPERATOR", lo, lo + 1)


def _dollar(lexer: LexerState, lo: int) -> int:
    following = lexer.text[lo + 1 : lo + 2]
    if following.isdigit():
        _report(lexer, lo, "Topaz has no `$0` parameters", "name the parameter: `xs.map(x => x * 2)`")
    elif following == '"':
        advice = 'every string interpolates: `"{name}"`'
        is_doubled = "{{" in lexer.text[lo : lo + REACH].partition("\n")[0]
        _report(
            lexer, lo, "a string needs no `$` before it", advice, Edit(lo, lo + 1, ""), sections.STRINGS, is_doubled
        )
    else:
        advice = 'leave it out: names are letters, digits and `_`, and interpolation is `"{name}"`'
        _report(lexer, lo, "`$` cannot be part of a name", advice)
    return lo + 1


def _backslash(lexer: LexerState, lo: int) -> int:
    if lexer.strings and (end := pass_escaped_quote(lexer, lo)):
        return end
    continuation = _CONTINUATION.match(lexer.text, lo)
    if continuation and not lexer.strings:
        advice = "end the line with an operator or comma, or break it inside parentheses"
        _report(lexer, lo, "a backslash does not continue a line", advice, Edit(lo, continuation.end(), " "))
        return continuation.end()
    in_regex = _REGEX_START.search(lexer.text, max(lo - 80, 0), lo) and _REGEX_REST.match(lexer.text, lo)
    if in_regex and not lexer.strings:
        advice = 'write `Regex.compile("\\\\d+")`, which gives a `Result`; it has `isMatch`, `find` and `replaceAll`'
        _report(lexer, lo, "there are no regular expression literals", advice, section="Regex")
        return in_regex.end()
    advice = 'a lambda is `x => x.name`; a regular expression is a string: `Regex.compile("\\\\d+")`'
    if lexer.strings:
        advice = "`{` starts an interpolation, whose content is code; write `\\{` and `\\}` for literal braces"
    _report(lexer, lo, "a backslash means something only in the text of a string", advice)
    return lo + 1


def _other(lexer: LexerState, lo: int) -> int:
    text = lexer.text
    character = text[lo]
    category = unicodedata.category(character)
    described = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
    end = lo + 1
    if character.isspace() or category == "Cf":
        while end < len(text) and text[end] == character:
            end += 1
        spacing = "\n" if character in "\u2028\u2029\x85" else " " * (end - lo) if character.isspace() else ""
        advice = "replace it with a plain space or line end" if spacing else "delete this invisible character"
        _report(lexer, lo, f"{described} cannot stand in code", advice, Edit(lo, end, spacing))
        return end
    if category.startswith("M"):
        composed = unicodedata.normalize("NFC", text[max(lo - 1, 0) : end])
        edit = Edit(lo - 1, end, composed) if lo and len(composed) == 1 else None
        advice = "names hold no combining marks or variation selectors: use a precomposed letter, or another name"
        _report(lexer, lo, f"{described} cannot be part of a name", advice, edit)
        return name_run_end(text, end)
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    if plain != character and plain.isascii() and plain.strip() and category != "No":
        advice = f"write the plain ASCII `{plain}`" + (", which truncates on ints" if character == "÷" else "")
        _report(
            lexer,
            lo,
            f"`{character}` ({described}) is not Topaz punctuation",
            advice,
            Edit(lo, end, plain),
            is_guess=character == "÷",
        )
    elif character.isprintable():
        _report(
            lexer, lo, f"unexpected character `{character}` ({described})", "it can stand only in a string or comment"
        )
    else:
        _report(lexer, lo, f"unexpected character {described}", "delete it, and save the file as UTF-8 text")
    if not _follows_operand(lexer) and not plain.isascii():
        # Without an operand here, the operator before would carry the statement on to the next line.
        lexer.add("NAME", lo, end)
    return end
