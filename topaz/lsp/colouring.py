"""Semantic tokens. The lexer says what is a keyword, a string or a name, and the checker what each name stands for."""

from collections.abc import Iterator
from typing import NamedTuple

from topaz.compiler.checker.facts import Construction, LibraryMember, Place
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, Binding
from topaz.compiler.resolve import Module
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.colours import Colour, colours
from topaz.compiler.syntax.walk import descendants
from topaz.lsp import TOKEN_MODIFIERS, TOKEN_TYPES
from topaz.lsp.positions import LINE_END, EditorSource
from topaz.lsp.question import Question
from topaz.runtime import library
from topaz.text import Json, utf16_length
from topaz.tools.symbols.occurrences import WHOLE_MODULE, Occurrence, occurrences
from topaz.tools.symbols.outline import SymbolKind, flattened, outline
from topaz.tools.symbols.reading import Reading

_BY_COLOUR: dict[Colour, str] = {
    "keyword": "keyword",
    "constant": "keyword",
    "comment": "comment",
    "string": "string",
    "number": "number",
}
_BY_SYMBOL: dict[SymbolKind, str] = {
    "record": "struct",
    "enum": "enum",
    "type": "type",
    "protocol": "interface",
    "field": "property",
    "variant": "enumMember",
    "method": "method",
}
_BUILT_IN_VARIANTS = ("Some", "None", "Ok", "Err")


class _Style(NamedTuple):
    type: str
    modifiers: tuple[str, ...] = ()


def semantic_tokens(question: Question) -> Json:
    names = _Names(question.project.reading(question.path)).styles()
    tokens = []
    for lo, hi, colour in colours(question.source):
        if colour in _BY_COLOUR:
            tokens.append((lo, hi, _Style(_BY_COLOUR[colour])))
        elif colour == "name" and lo in names:
            tokens.append((lo, hi, names[lo]))
    return {"data": list(_encoded(question.source, tokens))}


def _encoded(source: EditorSource, tokens: list[tuple[int, int, _Style]]) -> Iterator[int]:
    """Five numbers for each, with its place relative to the one before. No token may span lines."""
    last_line = last_start = 0
    for lo, hi, style in tokens:
        modifiers = sum(1 << TOKEN_MODIFIERS.index(modifier) for modifier in style.modifiers)
        breaks = list(LINE_END.finditer(source.text, lo, hi))
        starts, ends = [lo, *(found.end() for found in breaks)], [*(found.start() for found in breaks), hi]
        for start, end in zip(starts, ends, strict=True):
            if start < end:
                line, line_start = source.line_at(start)
                gap = utf16_length(source.text[max(last_start, line_start) : start])
                length = utf16_length(source.text[start:end])
                yield from (line - last_line, gap, length, TOKEN_TYPES.index(style.type), modifiers)
                last_line, last_start = line, start


class _Names:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._declared_types: dict[Module, dict[tree.Ident, str]] = {}
        calls = (node for node in descendants(reading.entry.program) if isinstance(node, tree.Call))
        self._callees = {call.callee for call in calls}

    def styles(self) -> dict[int, _Style]:
        """By where each name starts."""
        found = {}
        for occurrence in occurrences(self._reading):
            style = self._declared(occurrence.declared) if occurrence.declared else self._undeclared(occurrence)
            if style and occurrence.declares:
                style = _Style(style.type, (*style.modifiers, "declaration"))
            if style:
                found[occurrence.node.lo] = style
        return found

    def _declared(self, place: Place) -> _Style:
        module, name = place
        origin = ("defaultLibrary",) if module.is_std else ()
        if name is WHOLE_MODULE:
            return _Style("namespace", origin)
        if module not in self._declared_types:
            symbols = (symbol for symbol, _ in flattened(outline(module.program)) if symbol.kind in _BY_SYMBOL)
            self._declared_types[module] = {symbol.ident: _BY_SYMBOL[symbol.kind] for symbol in symbols}
        if name in self._declared_types[module]:
            return _Style(self._declared_types[module][name], origin)
        if binding := self._reading.facts.definitions.get(name):
            return _binding_style(binding, origin)
        return _Style("typeParameter")

    def _undeclared(self, occurrence: Occurrence) -> _Style | None:
        """What is built in, and the fields of anonymous records. A name that means nothing gets no colour."""
        name, parent, facts = occurrence.node, occurrence.parent, self._reading.facts
        built_in = ("defaultLibrary",)
        if isinstance(parent, tree.Member) and name is parent.name:
            plan = facts.members.get(parent)
            if isinstance(plan, Construction):
                return _Style("enumMember", built_in)
            if parent in self._callees:
                return _Style("method")
            return _Style("property", built_in if isinstance(plan, LibraryMember) else ())
        if isinstance(parent, tree.FieldValue | tree.FieldType | tree.FieldPattern) and name is parent.name:
            return _Style("property")
        if isinstance(parent, tree.NamedType):
            return _Style("type", built_in)
        if name.text in _BUILT_IN_VARIANTS:
            return _Style("enumMember", built_in)
        if name in facts.built_ins:
            return _Style("function", built_in)
        if name.text in library.TABLE_NAMES and isinstance(parent, tree.Member):
            return _Style("namespace", built_in)
        return _Style("interface", built_in) if name.text in BUILT_IN_PROTOCOLS else None


def _binding_style(binding: Binding, origin: tuple[str, ...]) -> _Style:
    if binding.kind in ("function", "parameter"):
        return _Style(binding.kind, origin)
    return _Style("variable", origin if binding.kind == "mut" else (*origin, "readonly"))
