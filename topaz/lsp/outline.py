"""The symbols of a document, and those of the workspace."""

import re
from functools import lru_cache

from topaz.compiler.syntax import parse
from topaz.diagnostics import SourceFile
from topaz.diagnostics.wire import lsp_range
from topaz.lsp.positions import EditorSource
from topaz.lsp.question import Question
from topaz.text import Json
from topaz.tools.symbols.outline import Symbol, SymbolKind, flattened, outline

_MOST_WORKSPACE_SYMBOLS = 1000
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
    source, uri = question.source, question.uri(question.path)
    symbols = outline(parse(source).program)
    if question.nests_symbols:
        return [_nested(source, symbol) for symbol in symbols]
    return [_flat(uri, source, symbol, container) for symbol, container in flattened(symbols)]


def workspace_symbols(question: Question) -> list[Json]:
    """Those that have the query's letters in its order, in either case. The closest matches come first."""
    query, project = question.params["query"].strip().casefold(), question.project
    # Each gap stops at the next letter, so a long name cannot make the search try every split.
    letters = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query))

    def rank(name: str) -> tuple[bool, bool, bool]:
        return name != query, not name.startswith(query), query not in name

    found = [
        symbol
        for path, text in project.texts(project.files()).items()
        for symbol in _searchable(question.uri(path), text, question.is_open(path))
        if letters.match(symbol["name"].casefold())
    ]
    return sorted(found, key=lambda symbol: rank(symbol["name"].casefold()))[:_MOST_WORKSPACE_SYMBOLS]


@lru_cache(maxsize=4096)
def _searchable(uri: str, text: str, is_open: bool) -> list[Json]:
    """Kept, because the editor asks again at each letter of the query."""
    source = EditorSource(SourceFile(uri, text), is_open)
    symbols = flattened(outline(parse(source).program))
    return [_flat(uri, source, symbol, container) for symbol, container in symbols if symbol.kind != "impl"]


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
