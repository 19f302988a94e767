"""A file's declarations, nested as they are written. They need only the syntax tree."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import pattern_names

SymbolKind = Literal[
    "function", "method", "let", "const", "record", "enum", "type", "protocol", "impl", "field", "variant"
]


class Symbol(NamedTuple):
    name: str
    kind: SymbolKind
    node: tree.Node
    """The whole declaration."""
    ident: tree.Ident
    children: tuple["Symbol", ...] = ()


def outline(program: tree.Program) -> list[Symbol]:
    return list(_symbols_of_all(program.items))


def flattened(symbols: Iterable[Symbol], container: Symbol | None = None) -> Iterator[tuple[Symbol, Symbol | None]]:
    """Every symbol at any depth, with the one that holds it."""
    for symbol in symbols:
        yield symbol, container
        yield from flattened(symbol.children, symbol)


def _symbols_of_all(nodes: Iterable[tree.Node]) -> tuple[Symbol, ...]:
    return tuple(symbol for node in nodes for symbol in _symbols(node))


def _symbols(node: tree.Node) -> Iterator[Symbol]:
    def symbol(name: tree.Ident, kind: SymbolKind, parts: Iterable[tree.Node] = ()) -> Symbol:
        return Symbol(name.text, kind, node, name, _symbols_of_all(parts))

    match node:
        case tree.FunctionDecl():
            local_functions = [part for part in node.body.statements if isinstance(part, tree.FunctionDecl)]
            yield symbol(node.signature.name, "function", local_functions)
        case tree.Let():
            yield from (symbol(name, "let") for name in pattern_names(node.pattern))
        case tree.Const():
            yield symbol(node.name, "const")
        case tree.RecordDecl():
            yield symbol(node.name, "record", node.fields)
        case tree.EnumDecl():
            yield symbol(node.name, "enum", node.variants)
        case tree.TypeDecl():
            yield symbol(node.name, "type")
        case tree.ProtocolDecl():
            yield symbol(node.name, "protocol", node.methods)
        case tree.ImplDecl():
            subject = f"{node.protocol.text}<{node.target.text}>" if node.protocol else node.target.text
            methods = tuple(method._replace(kind="method") for method in _symbols_of_all(node.methods))
            yield Symbol(f"impl {subject}", "impl", node, node.target, methods)
        case tree.FieldDecl():
            yield symbol(node.name, "field")
        case tree.Variant():
            yield symbol(node.name, "variant")
        case tree.Signature():
            yield symbol(node.name, "method")
