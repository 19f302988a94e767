"""The formatter: indentation, spacing, blank lines and the order of imports. The author's line breaks stay.

It rewrites only the white space between tokens, so nothing can be dropped. Each result is parsed again and compared
with the original's tree before anyone sees it.
"""

from typing import NamedTuple

from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Diagnostic, SourceFile
from topaz.text import byte_order_mark_of, line_end_of
from topaz.tools.formatter.lines import align_comments, break_into_lines, sort_imports
from topaz.tools.formatter.pieces import pieces_of

__all__ = ["Formatted", "format_source"]

_POSITIONAL_FIELDS = ("lo", "hi", "operator_lo", "raw")


class Formatted(NamedTuple):
    """If the source does not parse, `text` is unchanged and `diagnostics` say why."""

    text: str
    diagnostics: tuple[Diagnostic, ...] = ()


def format_source(source: SourceFile) -> Formatted:
    program, diagnostics, *_ = parse(source)
    if diagnostics:
        return Formatted(source.text, diagnostics)
    lines = sort_imports(break_into_lines(source, pieces_of(source, program)), program)
    line_end = line_end_of(source.text)
    text = byte_order_mark_of(source.text) + "".join(row + line_end for row in align_comments(lines))
    if text != source.text:
        again = parse(SourceFile(source.name, text))
        if again.diagnostics or _meaning(again.program) != _meaning(program):
            raise RuntimeError(f"formatting would change the meaning of {source.name}, so it was left alone")
    return Formatted(text)


def _meaning(program: tree.Program) -> list[list[str]]:
    """The tree without its positions. Modules are initialised in an order of their own, so imports have none."""
    items = [[_describe(node) for node in descendants(item)] for item in program.items]
    imports = sum(isinstance(item, tree.Import) for item in program.items)
    return sorted(items[:imports]) + items[imports:]


def _describe(node: tree.Node) -> str:
    fields: tuple[str, ...] = node.__match_args__
    values = (getattr(node, field) for field in fields if field not in _POSITIONAL_FIELDS)
    return repr([type(node).__name__, *map(_without_nodes, values)])


def _without_nodes(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_nodes, value))
    return ... if isinstance(value, tree.Node) else value
