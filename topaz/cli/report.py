"""Writes diagnostics to standard error, for people or as lines of JSON."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from topaz.cli.output import json_line, wants_colour, write_error
from topaz.diagnostics import Diagnostic, SourceFile
from topaz.diagnostics.terminal import render
from topaz.diagnostics.wire import diagnostic_data
from topaz.text import Json


class Located(NamedTuple):
    diagnostic: Diagnostic
    paths: dict[str, str]
    """The real path of each source that it may point into, by name."""


def show(diagnostics: Iterable[Diagnostic], profile: str | None = None) -> None:
    heading, colour = f"profile[{profile}]\n" if profile else "", wants_colour(sys.stderr)
    write_error("".join(heading + render(found, colour=colour) for found in diagnostics))


def show_json(diagnostics: Iterable[Diagnostic], profile: str | None) -> None:
    rows = (_envelope(found, profile) if profile else _diagnostic(found) for found in diagnostics)
    write_error("".join(map(json_line, rows)))


def _diagnostic(found: Diagnostic) -> Json:
    return {
        "code": found.code,
        "severity": "warning" if found.is_warning else "error",
        "message": found.message,
        "primary": _place(found.source, found.lo, found.hi) | {"message": found.label},
        "secondary": [
            _place(other.source, other.lo, other.hi) | {"message": other.message} for other in found.secondary
        ],
        # The original's shape has no other place for advice, and its readers show the notes.
        "notes": list(dict.fromkeys(filter(None, [*found.notes, found.help]))),
        "data": diagnostic_data(found, found.source.name),
    }


def _envelope(found: Diagnostic, profile: str) -> Json:
    return {
        "schema": "topaz.profile-diagnostic/v1",
        "profile": profile,
        "rule": found.rule or None,
        "diagnostic": _diagnostic(found),
        "fix": _respelling(found),
    }


def _respelling(found: Diagnostic) -> Json | None:
    """The first fix or guess, if all it does is to put one name in place of another."""
    offered = found.fixes or found.suggestions
    if not offered or len(offered[0].edits) != 1:
        return None
    title, edit = offered[0].title, offered[0].edits[0]
    if not (edit.text.isidentifier() and found.source.text[edit.lo : edit.hi].isidentifier()):
        return None
    replacement = _place(found.source, edit.lo, edit.hi) | {"replacement": edit.text}
    applicability = "machine-applicable" if found.fixes else "maybe-incorrect"
    return {"applicability": applicability, "description": title, "edit": replacement}


def _place(source: SourceFile, lo: int, hi: int) -> Json:
    (line, column), (end_line, end_column) = source.line_and_column(lo), source.line_and_column(hi)
    return {
        "file": source.name,
        "line": line,
        "col": column,
        "endLine": end_line,
        "endCol": end_column,
        "lo": source.byte_offset(lo),
        "hi": source.byte_offset(hi),
    }
