"""Document symbols."""

from topaz.compiler.syntax import parse
from topaz.diagnostics import SourceFile
from topaz.diagnostics.wire import lsp_range
from topaz.lsp.project import Question
from topaz.text import Json
from topaz.tools.symbols.outline import Symbol, SymbolKind, flattened, outline

_PROTOCOL_NUMBERS: dict[SymbolKind, int] = {
    "type": 5,
    "method": 6,
    "field": 8,
    "enum": 10,
    "protocol": 11,
    "function": 12,
    "let": 13,
    "const": 14,
    "impl": 19,
    "variant": 22,
    "record": 23,
}


def document_symbols(question: Question) -> list[Json]:
    source, uri = question.source, question.project.uri(question.path)
    symbols = outline(parse(source).program)
    if question.nests_symbols:
        return [_nested(source, symbol) for symbol in symbols]
    return [_flat(uri, source, symbol, container) for symbol, container in flattened(symbols)]


def _nested(source: SourceFile, symbol: Symbol) -> Json:
    return {
        "name": symbol.name,
        "kind": _PROTOCOL_NUMBERS[symbol.kind],
        "range": lsp_range(source, symbol.node.lo, symbol.node.hi),
        "selectionRange": lsp_range(source, symbol.ident.lo, symbol.ident.hi),
        "children": [_nested(source, child) for child in symbol.children],
    }


def _flat(uri: str, source: SourceFile, symbol: Symbol, container: Symbol | None) -> Json:
    location = {"uri": uri, "range": lsp_range(source, symbol.node.lo, symbol.node.hi)}
    within = {"containerName": container.name} if container else {}
    return {"name": symbol.name, "kind": _PROTOCOL_NUMBERS[symbol.kind], "location": location, **within}
