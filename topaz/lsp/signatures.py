"""Signature help: the call whose parenthesis is open at the cursor, and the parameter being written."""

import re

from topaz.compiler.syntax import tree
from topaz.lsp.offers import Offer, offer_named
from topaz.lsp.project import Question
from topaz.lsp.unfinished import Open, focus, still_open
from topaz.text import Json

_ARGUMENT_NAME = re.compile(r"\s*([^\s:(\"{]+)\s*:")
_PLACEHOLDER = re.compile(r"(?<!\w)_(?!\w)")


def signature_help(question: Question) -> Json | None:
    text, cursor = question.source.text, question.cursor
    for bracket in reversed(still_open(text, cursor) or []):
        if bracket.opener == "{" and "\n" in text[bracket.lo : cursor]:
            break  # in a lambda's body, the call around it is no help
        found = focus(question, _callee_end(text, bracket.lo)) if bracket.opener == "(" else None
        offer = offer_named(*found) if found else None
        if found and offer and offer.signature():
            is_piped = _is_stage(found.path) and not _PLACEHOLDER.search(text, bracket.lo, cursor)
            return _help(offer, _active_parameter(offer, text[bracket.item : cursor], bracket, is_piped))
    return None


def _callee_end(text: str, parenthesis: int) -> int:
    """Ahead of any type arguments."""
    end, depth = parenthesis, 0
    while end and (depth or text[end - 1] == ">") and text[end - 1] != "\n":
        end -= 1
        depth += (text[end] == ">" and text[end - 1] != "-") - (text[end] == "<")
    return end


def _is_stage(path: list[tree.Node]) -> bool:
    callee = len(path) - (1 if isinstance(path[-1], tree.Name) else 2)
    around = path[callee - 1]
    stage = callee - (isinstance(around, tree.Call) and around.callee is path[callee])
    pipe = path[stage - 1]
    return isinstance(pipe, tree.Pipe) and pipe.stage is path[stage]


def _active_parameter(offer: Offer, argument: str, bracket: Open, is_piped: bool) -> int:
    named = _ARGUMENT_NAME.match(argument)
    if named and offer.function and named[1] in offer.function.names:
        return offer.function.names.index(named[1])
    position = bracket.commas + is_piped
    return (
        min(position, len(offer.parameters()) - 1)
        if offer.type and offer.type.kind == "function" and offer.type.is_variadic
        else position
    )


def _help(offer: Offer, active: int) -> Json:
    """Parameters are given as spans of the label, because two may read the same."""
    spans, start = [], _utf16_length(offer.head())
    for parameter in offer.parameters():
        spans.append({"label": [start, start + _utf16_length(parameter)]})
        start += _utf16_length(f"{parameter}, ")
    signature: Json = {"label": offer.signature(), "parameters": spans}
    if offer.doc:
        signature["documentation"] = {"kind": "markdown", "value": offer.doc}
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": active}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
