"""The part of the `topaz_symbols` tool that runs in a checker process: see `Sandbox.consult`."""

from topaz.compiler.resolve import Loader, LoadError
from topaz.compiler.syntax import parse, tree
from topaz.diagnostics import SourceFile
from topaz.text import Json
from topaz.tools.exports.comments import documentation
from topaz.tools.symbols.occurrences import occurrences
from topaz.tools.symbols.outline import Symbol, flattened, outline
from topaz.tools.symbols.reading import Refusal, read

_LONGEST_LINE = 200
_LONGEST_DECLARATION = 1500


def answer(loader: Loader, question: Json) -> tuple[Json, bytes]:
    """The entry's outline, or with a `name`, its declarations and uses of that name.

    A declaration is known across files by its `key`: its file and the offset of its name.
    """
    try:
        return _about_name(loader, question["name"]) if "name" in question else _outline(loader), b""
    except (LoadError, Refusal) as error:
        return {"symbols": [], "uses": [], "problem": str(error)}, b""


def _outline(loader: Loader) -> Json:
    source = loader.read_entry()
    parsed = parse(source)
    symbols = [
        _row(source, symbol, container, is_whole=False) for symbol, container in flattened(outline(parsed.program))
    ]
    return {"symbols": symbols, "uses": [], "problem": _problem(not parsed.diagnostics)}


def _about_name(loader: Loader, name: str) -> Json:
    reading = read(loader, {})
    source = reading.entry.source
    symbols = []
    for symbol, container in flattened(outline(reading.entry.program)):
        if symbol.name == name:
            binding = reading.facts.definitions.get(symbol.ident)
            inferred = {"type": str(binding.type)} if binding else {}
            key = {"key": [source.name, symbol.ident.lo]}
            symbols.append(_row(source, symbol, container, is_whole=True) | inferred | key)
    uses: dict[int, Json] = {}
    for node, _, declared, _ in occurrences(reading):
        if (declared.name.text if declared else node.text) == name and not (declared and declared.name is node):
            line, column = source.line_and_column(node.lo)
            text = _clipped(source.line_text(line).strip(), _LONGEST_LINE)
            target = declared and [declared.module.source.name, declared.name.lo]
            uses[node.lo] = {"file": source.name, "line": line, "column": column, "text": text, "key": target}
    return {"symbols": symbols, "uses": [uses[lo] for lo in sorted(uses)], "problem": _problem(reading.parses)}


def _problem(parses: bool) -> str:
    return "" if parses else "it has syntax errors, so some of it was not read"


def _row(source: SourceFile, symbol: Symbol, container: Symbol | None, *, is_whole: bool) -> Json:
    node = symbol.node
    text = source.text[node.lo : node.body.lo if isinstance(node, tree.FunctionDecl) else node.hi]
    # In an outline, the members have rows of their own, and only a function's head may take several lines.
    if is_whole:
        text = _clipped(text.replace("\r\n", "\n").strip(), _LONGEST_DECLARATION)
    else:
        head = text if isinstance(node, tree.FunctionDecl | tree.Signature) else text.partition("\n")[0]
        text = _clipped(" ".join(head.split()).removesuffix(" {"), _LONGEST_LINE)
    remarks = documentation(source, node.lo)
    optional = {
        # A method belongs to its type, whichever `impl` holds it.
        "container": container and container.ident.text,
        "documentation": _clipped(remarks, _LONGEST_DECLARATION)
        if is_whole
        else remarks.partition("\n")[0][:_LONGEST_LINE],
    }
    return {
        "name": symbol.name,
        "kind": symbol.kind,
        "file": source.name,
        "line": source.line_number(symbol.ident.lo),
        "end_line": source.line_number(max(node.hi - 1, node.lo)),
        "declaration": text,
        **{name: value for name, value in optional.items() if value},
    }


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "..."
