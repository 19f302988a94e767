"""Adds an arm for each variant that a `match` on an enum lacks."""

from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, SourceFile
from topaz.tools.formatter.lines import INDENT
from topaz.tools.symbols.reading import Reading


def missing_arms(reading: Reading) -> dict[tree.Match, Edit]:
    """For each such `match` whose `}` starts its own line.

    An Option or a Result is left out: an arm that does nothing would hide the failure that the user has to handle.
    """
    edits = {}
    for problem in reading.problems:
        match, source = problem.node, problem.module.source
        is_incomplete = problem.code is Code.NON_EXHAUSTIVE_MATCH and problem.module is reading.entry
        if is_incomplete and isinstance(match, tree.Match) and problem.found and nominal_of(problem.found, "enum"):
            closer = match.hi - 1
            outer = _indent_before(source, closer)
            if outer is not None:
                first_arm = _indent_before(source, match.arms[0].lo) if match.arms else None
                indent = outer + INDENT if first_arm is None else first_arm
                arms = "".join(f"{indent}case {pattern} => ()\n" for pattern in problem.names)
                edits[match] = Edit(closer - len(outer), closer - len(outer), arms)
    return edits


def _indent_before(source: SourceFile, offset: int) -> str | None:
    """None if something else stands before it on its line."""
    before = source.text[source.line_start(source.line_number(offset)) : offset]
    return None if before.strip(" \t") else before
