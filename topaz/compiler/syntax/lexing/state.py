"""What the lexer has read so far. The modules that recover from a bad character or string change it too."""

from topaz.compiler.syntax.limits import MAX_MISTAKES, Refusal
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Fix, SourceFile

# How far a rule looks along the text, so that a file of nothing but mistakes still takes linear time.
REACH = 4000


class OpenString:
    """A string whose closing quote is still to come. `index` is that of its `STR_OPEN`."""

    __slots__ = ("braces", "index", "quote")

    def __init__(self, index: int, quote: str) -> None:
        self.index = index
        self.quote = quote
        self.braces = 0


class LexerState:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.text = source.text
        self.tokens: list[Token] = []
        self.comments: list[Token] = []
        self.diagnostics: list[Diagnostic] = []
        self.strings: list[OpenString] = []
        self.line_break = -1
        # Bad escapes before this offset are covered by a diagnostic already given.
        self.escapes_reported = 0

    def add(self, kind: str, lo: int, hi: int) -> int:
        self.tokens.append(Token(kind, self.text[lo:hi], lo, hi, self.line_break))
        self.line_break = -1
        return hi

    def mistake(
        self,
        code: Code,
        lo: int,
        hi: int,
        message: str,
        advice: str,
        section: str = "",
        fix: Fix | None = None,
        is_guess: bool = False,
    ) -> None:
        offered = (fix,) if fix else ()
        fixes, suggestions = ((), offered) if is_guess else (offered, ())
        self.diagnostics.append(
            Diagnostic(
                code, message, self.source, lo, hi, help=advice, fixes=fixes, suggestions=suggestions, section=section
            )
        )
        if len(self.diagnostics) >= MAX_MISTAKES:
            raise Refusal

    def abandon_string(self, depth: int, end: int) -> None:
        """Ends the open strings from `depth` inwards at `end`, as one string with nothing in it."""
        del self.tokens[self.strings[depth].index + 1 :]
        del self.strings[depth:]
        self.line_break = -1
        self.add("STR_CLOSE", end, end)
