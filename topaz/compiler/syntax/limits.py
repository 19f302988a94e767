"""What the parser refuses, so that no later phase has to."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children
from topaz.diagnostics import Code, Diagnostic, SourceFile

# The language asks for at least 150 levels of brackets, and for chains of several thousand operators.
MAX_NESTING = 256
MAX_HEIGHT = 10_000

# A file with more mistakes than this is not Topaz, and reading on would only fill memory.
MAX_MISTAKES = 10_000


class Refusal(Exception):
    """Ends the parse of a whole file."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics = diagnostics


def nested_too_deeply(source: SourceFile, lo: int, hi: int) -> Diagnostic:
    message = f"nesting is too deep: the limit is {MAX_NESTING} levels of brackets"
    advice = "name the inner parts with `let`, or move them into functions"
    return Diagnostic(Code.UNEXPECTED_TOKEN, message, source, lo, hi, help=advice)


def check_height(source: SourceFile, program: tree.Program) -> None:
    # Every level below a statement takes at least a character, so short items need no walk.
    level: list[tree.Node] = [item for item in program.items if item.hi - item.lo > MAX_HEIGHT - 2]
    for _ in range(MAX_HEIGHT):
        if not level:
            return
        level = [child for node in level for child in children(node)]
    if level:
        message = f"this chain is too long: the limit is {MAX_HEIGHT:,} operations nested in one another"
        advice = "split it into several statements with `let`"
        raise Refusal(Diagnostic(Code.UNEXPECTED_TOKEN, message, source, level[0].lo, level[0].hi, help=advice))
