"""Signature help: the call whose parenthesis is open at the cursor, and the parameter being written."""

import re

from topaz.compiler.syntax import tree
from topaz.lsp.offers import Offer, offer_named
from topaz.lsp.question import Question
from topaz.lsp.unfinished import Open, focus, still_open
from topaz.text import Json, utf16_length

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
    """Where the callee's name ends: in `parseAs<Array<int>>(`, at the first `<`."""
    end, depth = parenthesis, 0
    while end and (depth or text[end - 1] == ">") and text[end - 1] != "\n":
        end -= 1
        if text[end] == "<":
            depth -= 1
        elif text[end] == ">" and text[end - 1] != "-":
            depth += 1
    return end


def _is_stage(path: list[tree.Node]) -> bool:
    """Whether the path leads to the `f` of `x |> f(`, `x |> module.f(` or, with the call unfinished, `x |> f`."""
    *outer, stage = path if isinstance(path[-1], tree.Name) else path[:-1]
    if isinstance(outer[-1], tree.Call) and outer[-1].callee is stage:
        stage = outer.pop()
    return isinstance(outer[-1], tree.Pipe) and outer[-1].stage is stage


def _active_parameter(offer: Offer, argument: str, bracket: Open, is_piped: bool) -> int:
    named = _ARGUMENT_NAME.match(argument)
    if named and offer.function and named[1] in offer.function.names:
        return offer.function.names.index(named[1])
    position = bracket.commas + is_piped
    if offer.type and offer.type.kind == "function" and offer.type.is_variadic:
        return min(position, len(offer.parameters()) - 1)
    return position


def _help(offer: Offer, active: int) -> Json:
    """Parameters are given as spans of the label, because two may read the same."""
    spans, start = [], utf16_length(offer.head())
    for parameter in offer.parameters():
        spans.append({"label": [start, start + utf16_length(parameter)]})
        start += utf16_length(f"{parameter}, ")
    signature: Json = {"label": offer.signature(), "parameters": spans}
    if offer.doc:
        signature["documentation"] = {"kind": "markdown", "value": offer.doc}
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": active}
