"""`topaz parse` and `topaz dump-ast`: one file's syntax, with no imports followed."""

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import lone_entry
from topaz.cli.output import complain, say
from topaz.compiler import syntax
from topaz.compiler.resolve import LoadError
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children
from topaz.diagnostics import SourceFile
from topaz.text import counted


def parse(words: list[str]) -> int:
    parsed = _parsed_file(Parser("parse", "FILE", "Check one file's syntax.", ["--compiler"]), words)
    if parsed:
        say(f"{parsed[0]}: parse-ok")
    return 0 if parsed else 1


def dump_ast(words: list[str]) -> int:
    description = "Print one file's syntax tree. The layout may change between releases."
    parsed = _parsed_file(Parser("dump-ast", "FILE", description, ["--compiler"]), words)
    if not parsed:
        return 1
    _, source, program = parsed
    pending: list[tuple[int, tree.Node]] = [(0, program)]
    while pending:
        depth, node = pending.pop()
        line, column = source.line_and_column(node.lo)
        names: tuple[str, ...] = node.__match_args__
        fields = ((name, getattr(node, name)) for name in names[2:])
        details = "".join(f" {name}={value!r}" for name, value in fields if _is_plain(value))
        say(f"{'  ' * depth}{type(node).__name__} {line}:{column}{details}")
        pending += ((depth + 1, child) for child in reversed(children(node)))
    return 0


def _is_plain(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, str | int | float)


def _parsed_file(parser: Parser, words: list[str]) -> tuple[str, SourceFile, tree.Program] | None:
    """None, with the reasons shown, if the file does not parse."""
    parser.add_argument("file", metavar="FILE", help="a file, or - for standard input")
    options = parser.parse(words)
    entry = lone_entry(options.file, options)
    loader = entry.loader({})
    try:
        source = loader.read_entry()
    except LoadError as error:
        diagnostics = [error.at(SourceFile(loader.entry_name, ""), 0, 0)]
    else:
        parsed = syntax.parse(source)
        diagnostics = list(parsed.diagnostics)
        if not diagnostics:
            return entry.label, source, parsed.program
    report.show(diagnostics)
    complain(f"{entry.label}: {counted(len(diagnostics), 'diagnostic')}")
    return None
