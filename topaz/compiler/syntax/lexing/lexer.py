"""Characters to tokens, with exact spans and the comments kept aside.

A string is a run of tokens, with ordinary tokens inside its interpolations; a stack of open strings stands in for
recursion. The lexer never stops at a mistake, and always leaves strings and interpolations balanced.
"""

import re
from typing import NamedTuple

from topaz.compiler.syntax.lexing.state import LexerState, OpenString
from topaz.compiler.syntax.limits import MAX_NESTING, Refusal, nested_too_deeply
from topaz.compiler.syntax.names import name_end, name_run_end
from topaz.compiler.syntax.tokens import CLOSER_OF, CLOSERS, KEYWORDS, STRING_TAGS, Token
from topaz.diagnostics import Diagnostic, SourceFile
from topaz.text import BYTE_ORDER_MARK

_CODE = re.compile(
    r"""(?:[ \t]|\r(?!\n))*+(?:
        ([A-Za-z_][A-Za-z0-9_]*+)(?![^\x00-\x7f]|")
      | ([()\[\],:;~]|=[=>]?|->|\*\*|[-+*%<!]=?|/(?![/*])=?|\.\.[.<]?|\.|\?\?=?|\?\.?|>[>=]?|&&|\|[>|]?)
      | (\r?\n)
      | ([{}])
      | ([0-9]+(?:\.[0-9]+|ms|s|m)?)
      | (//[^\n]*?(?=\r?\n|\Z)|/\*.*?\*/)
      | (.|\Z)
    )""",
    re.VERBOSE | re.DOTALL,
)
_WORD, _PUNCTUATION, _NEWLINE, _BRACE, _NUMBER, _COMMENT = range(1, 7)
_WORD_KINDS = {word: word for word in (*KEYWORDS, "_")}

_LINE_TEXT = re.compile(r'(?:[^"\\{}\r\n]++|\\[ntr\\"{}]|\r(?!\n))*+')
_TRIPLE_TEXT = re.compile(r'(?:[^"\\{]++|\\[ntr\\"{}]|"(?!""))*+')


class Lexed(NamedTuple):
    """`tokens` ends with `EOF`. Between tokens and comments there is only white space, or what `diagnostics` names."""

    tokens: list[Token]
    comments: list[Token]
    diagnostics: list[Diagnostic]


def lex(source: SourceFile) -> Lexed:
    lexer = Lexer(source)
    try:
        lexer.run()
    except Refusal as refusal:
        lexer.diagnostics += refusal.diagnostics
        lexer.tokens = [Token("EOF", "", len(source.text), len(source.text))]
    if lexer.diagnostics:
        from topaz.compiler.syntax.lexing.literal_braces import with_braces_escaped

        lexer.diagnostics = with_braces_escaped(source, lexer.diagnostics)
    return Lexed(lexer.tokens, lexer.comments, lexer.diagnostics)


class Lexer(LexerState):
    def run(self) -> None:
        position: int | None = 1 if self.text.startswith(BYTE_ORDER_MARK) else 0
        while position is not None:
            position = self._code(position)

    def _code(self, start: int) -> int | None:
        """Reads on until a string or the like has been read. Gives where that ended, or None at the end."""
        append, word_kind = self.tokens.append, _WORD_KINDS.get
        for found in _CODE.finditer(self.text, start):
            group = found.lastindex or 0
            lo, hi = found.span(group)
            if group <= _PUNCTUATION or (group == _BRACE and not self.strings):
                spelling = found[group]
                kind = word_kind(spelling, "NAME") if group == _WORD else spelling
                append(Token(kind, spelling, lo, hi, self.line_break))
                self.line_break = -1
            elif group == _NEWLINE:
                if self.strings:
                    self._end_line_strings(lo)
                if self.line_break < 0:
                    self.line_break = lo
            elif group == _BRACE:
                return self._brace_in_string(lo)
            elif group == _NUMBER:
                if (end := self._number(lo, hi)) < hi:
                    return end
            elif group == _COMMENT:
                self.comments.append(Token("COMMENT", found[group], lo, hi, self.line_break))
            elif lo < hi:
                return self._uncommon(lo)
            else:
                if self.strings:
                    self._unterminated(0, lo)
                self.add("EOF", lo, lo)
                break
        return None

    def _number(self, lo: int, hi: int) -> int:
        digits = self.text[lo:hi].rstrip("ms")
        if lo + len(digits) < hi and name_run_end(self.text, hi) == hi:
            return self.add("DURATION", lo, hi)
        return self.add("FLOAT" if "." in digits else "INT", lo, lo + len(digits))

    def _brace_in_string(self, lo: int) -> int:
        brace, string = self.text[lo], self.strings[-1]
        if brace == "}" and not string.braces:
            return self._string_text(self.add("INTERP_CLOSE", lo, lo + 1))
        string.braces += 1 if brace == "{" else -1
        return self.add(brace, lo, lo + 1)

    def _uncommon(self, lo: int) -> int:
        """Strings, labels, names beyond ASCII, and what starts no token."""
        text = self.text
        end = name_end(text, lo)
        kind = _WORD_KINDS.get(text[lo:end], "NAME")
        if kind == "NAME" and text.startswith('"', end):
            return self._open_string(lo, end)
        if end > lo:
            return self.add(kind, lo, end)
        if text[lo] == "'" and self.tokens and self.tokens[-1].text in ("loop", "break", "continue"):
            end = name_end(text, lo + 1)
            if end > lo + 1 and not text.startswith("'", end):
                return self.add("LABEL", lo, end)
        from topaz.compiler.syntax.lexing.stray_characters import pass_stray

        return pass_stray(self, lo)

    def _open_string(self, lo: int, quote_lo: int) -> int:
        quote = '"""' if self.text.startswith('"""', quote_lo) else '"'
        if len(self.strings) > MAX_NESTING:
            raise Refusal(nested_too_deeply(self.source, lo, quote_lo + len(quote)))
        if lo < quote_lo and self.text[lo:quote_lo] not in STRING_TAGS:
            from topaz.compiler.syntax.lexing.foreign_strings import pass_unknown_tag

            if end := pass_unknown_tag(self, lo, quote_lo):
                return end
        self.strings.append(OpenString(len(self.tokens), quote))
        return self._string_text(self.add("STR_OPEN", lo, quote_lo + len(quote)))

    def _string_text(self, start: int) -> int:
        """Reads on to an interpolation or to the end of the innermost string."""
        text, quote = self.text, self.strings[-1].quote
        plain = _LINE_TEXT if quote == '"' else _TRIPLE_TEXT
        position = start
        while True:
            run = plain.match(text, position)
            assert run
            position = run.end()
            stop = text[position : position + 1]
            if stop not in ("\\", "}"):
                break
            from topaz.compiler.syntax.lexing.bad_strings import pass_bad_text

            position = pass_bad_text(self, position)
        if position > start:
            if quote != '"' and len(self.strings) > 1:
                newline = text.find("\n", start, position)
                if newline >= 0 and self._end_line_strings(newline):
                    return newline
            self.add("STR_TEXT", start, position)
        if stop == "{":
            return self.add("INTERP_OPEN", position, position + 1)
        if stop == '"':
            self.strings.pop()
            return self.add("STR_CLOSE", position, position + len(quote))
        if stop:
            self._end_line_strings(position)
        return position

    def _end_line_strings(self, line_end: int) -> bool:
        for depth, string in enumerate(self.strings):
            if string.quote == '"':
                self._unterminated(depth, line_end)
                return True
        return False

    def _unterminated(self, depth: int, end: int) -> None:
        from topaz.compiler.syntax.lexing.bad_strings import report_unterminated

        index = self.strings[depth].index
        report_unterminated(self, self.strings[depth], end)
        self.abandon_string(depth, end)
        # The string has swallowed the rest of its line, so the brackets opened before it there are closed for it.
        inner = 0
        while self.tokens[index].line_break < 0 and index > 0:
            index -= 1
            kind = self.tokens[index].kind
            if kind in CLOSERS:
                inner += 1
            elif kind in CLOSER_OF and inner:
                inner -= 1
            elif kind == "INTERP_OPEN":
                break
            elif kind in CLOSER_OF and (kind != "{" or self.text.endswith("}", 0, end)):
                self.add(CLOSER_OF[kind], end, end)
