"""Hover: `name: Type` for a value, the declaration for a type, and the documentation of either."""

import re

from topaz.compiler.checker.facts import Place
from topaz.compiler.syntax import tree
from topaz.lsp.offers import Kind, Offer, binding_offer, offer_named
from topaz.lsp.question import Question
from topaz.lsp.unfinished import focus
from topaz.text import Json
from topaz.tools.exports.comments import documentation
from topaz.tools.symbols.occurrences import WHOLE_MODULE, occurrence_of
from topaz.tools.symbols.reading import Reading, path_to_name

_MOST_LINES = 30


def hover(question: Question) -> Json | None:
    found = focus(question, question.cursor)
    if found is None:
        return None
    occurrence = occurrence_of(found.reading, found.path[-1])
    name, offer = occurrence.node, offer_named(*found)
    if offer and offer.type and offer.kind is not Kind.CLASS:
        blocks = _value(offer)
    elif occurrence.declared:
        blocks = _declaration(found.reading, name.text, occurrence.declared)
    else:
        return None
    contents = {"kind": "markdown", "value": "\n\n".join(filter(None, blocks))}
    return {"contents": contents, "range": question.source.range(name.lo, name.hi)}


def _value(offer: Offer) -> list[str]:
    signature = offer.signature() if offer.function and offer.function.names else ""
    return [_code(f"{offer.name}: {offer.type}"), signature and _code(f"function {signature}"), offer.doc]


def _declaration(reading: Reading, spelling: str, place: Place) -> list[str]:
    if place.name is WHOLE_MODULE:
        return [_code(f"import {place.module.identity}")]
    if binding := reading.facts.definitions.get(place.name):
        return _value(binding_offer(reading, spelling, binding))
    *_, outer, declarer, _ = [place.module.program, *path_to_name(place.module.program, place.name.lo)]
    source = place.module.source
    is_whole = isinstance(declarer, tree.TypeDecl | tree.ProtocolDecl) and declarer.name is place.name
    if not is_whole and not isinstance(declarer, tree.FieldDecl | tree.Variant | tree.Signature | tree.TypeParameter):
        return [_code(spelling)]
    first, *rest = source.text[declarer.lo : declarer.hi].replace("\r\n", "\n").split("\n")
    indent = source.text[source.line_start(source.line_number(declarer.lo)) : declarer.lo]
    lines = [first, *(line.removeprefix(indent) for line in rest)]
    shown = lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 2], "    // ...", lines[-1]]
    start = outer.lo if isinstance(outer, tree.FunctionDecl) and isinstance(declarer, tree.Signature) else declarer.lo
    return [_code("\n".join(shown)), documentation(source, start)]


def _code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}topaz\n{text}\n{fence}"
