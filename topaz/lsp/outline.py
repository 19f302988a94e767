"""Document symbols. They need only the syntax tree."""

from collections.abc import Iterator

from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import pattern_names
from topaz.diagnostics import SourceFile
from topaz.diagnostics.wire import lsp_range
from topaz.lsp.project import Question
from topaz.text import Json

# LSP's `SymbolKind`.
_CLASS, _METHOD, _FIELD, _ENUM, _INTERFACE, _FUNCTION, _VARIABLE, _CONSTANT = 5, 6, 8, 10, 11, 12, 13, 14
_OBJECT, _ENUM_MEMBER, _STRUCT = 19, 22, 23


def document_symbols(question: Question) -> list[Json]:
    source = question.source
    symbols = [symbol for item in parse(source).program.items for symbol in _symbols(source, item, _FUNCTION)]
    return symbols if question.nests_symbols else list(_flat(question.project.uri(question.path), symbols, None))


def _symbols(source: SourceFile, node: tree.Node, function_kind: int) -> Iterator[Json]:
    def symbol(name: tree.Ident, kind: int, *parts: tree.Node, inner_kind: int = _METHOD) -> Json:
        return {
            "name": name.text,
            "kind": kind,
            "range": lsp_range(source, node.lo, node.hi),
            "selectionRange": lsp_range(source, name.lo, name.hi),
            "children": [inner for part in parts for inner in _symbols(source, part, inner_kind)],
        }

    match node:
        case tree.FunctionDecl():
            local = (part for part in node.body.statements if isinstance(part, tree.FunctionDecl))
            yield symbol(node.signature.name, function_kind, *local, inner_kind=_FUNCTION)
        case tree.Let():
            yield from (symbol(name, _VARIABLE) for name in pattern_names(node.pattern))
        case tree.Const():
            yield symbol(node.name, _CONSTANT)
        case tree.RecordDecl():
            yield symbol(node.name, _STRUCT, *node.fields)
        case tree.EnumDecl():
            yield symbol(node.name, _ENUM, *node.variants)
        case tree.TypeDecl():
            yield symbol(node.name, _CLASS)
        case tree.ProtocolDecl():
            yield symbol(node.name, _INTERFACE, *node.methods)
        case tree.ImplDecl():
            subject = f"{node.protocol.text}<{node.target.text}>" if node.protocol else node.target.text
            yield symbol(node.target, _OBJECT, *node.methods) | {"name": f"impl {subject}"}
        case tree.FieldDecl():
            yield symbol(node.name, _FIELD)
        case tree.Variant():
            yield symbol(node.name, _ENUM_MEMBER)
        case tree.Signature():
            yield symbol(node.name, _METHOD)


def _flat(uri: str, symbols: list[Json], container: str | None) -> Iterator[Json]:
    for symbol in symbols:
        within = {"containerName": container} if container else {}
        location = {"uri": uri, "range": symbol["range"]}
        yield {"name": symbol["name"], "kind": symbol["kind"], "location": location, **within}
        yield from _flat(uri, symbol["children"], symbol["name"])
