"""A diagnostic as JSON: the LSP shape of `topaz_check` and editors, and the byte-offset shape of `topaz_run`.

Both carry the same `data`. `entry` is the name of the file that the reader has in front of them: a place in any
other file says which.
"""

from topaz.diagnostics.display import one_for_one, window
from topaz.diagnostics.model import Diagnostic, Fix
from topaz.diagnostics.source import SourceFile
from topaz.text import Json

EXCERPT_CHARACTERS = 200

_ERROR, _WARNING = 1, 2


def lsp_diagnostic(found: Diagnostic, entry: str) -> Json:
    return {
        "range": lsp_range(found.source, found.lo, found.hi),
        "severity": _WARNING if found.is_warning else _ERROR,
        "code": found.code.value,
        "source": "topaz",
        "message": found.message,
        **_file(found.source, entry),
        "data": diagnostic_data(found, entry),
    }


def run_diagnostic(found: Diagnostic, entry: str) -> Json:
    source = found.source
    return {
        "code": found.code.value,
        "message": found.message,
        "range": byte_range(source.byte_offset(found.lo), source.byte_offset(found.hi)),
        **_file(source, entry),
        "data": diagnostic_data(found, entry),
    }


def diagnostic_data(found: Diagnostic, entry: str) -> Json:
    """What we add to the original's shapes. Parts that would be empty are left out."""
    line, column = found.source.line_and_column(found.lo)
    data = {
        "line": line,
        "column": column,
        "excerpt": excerpt(found.source, found.lo, found.hi, found.label),
        "help": found.help,
        "notes": list(found.notes),
        "related": [{"message": label.message, **_place(label.source, label.lo, entry)} for label in found.secondary],
        "section": found.section or found.code.value,
        "fixes": [lsp_fix(found.source, fix) for fix in found.fixes],
        "suggestions": [lsp_fix(found.source, fix) for fix in found.suggestions],
        "profileRule": found.rule,
        "stack": [{"function": call.function, **_place(call.source, call.offset, entry)} for call in found.stack],
    }
    return {name: value for name, value in data.items() if value}


def lsp_range(source: SourceFile, lo: int, hi: int) -> Json:
    return {"start": source.lsp_position(lo), "end": source.lsp_position(hi)}


def byte_range(lo: int, hi: int) -> Json:
    return {"encoding": "source-byte-offset", "lo": lo, "hi": hi}


def lsp_fix(source: SourceFile, fix: Fix) -> Json:
    edits = [{"range": lsp_range(source, edit.lo, edit.hi), "newText": edit.text} for edit in fix.edits]
    return {"title": fix.title, "edits": edits}


def excerpt(source: SourceFile, lo: int, hi: int, label: str = "") -> str:
    """The numbered line, and under it one `^` for each character of the span that is on it."""
    number, column = source.line_and_column(lo)
    line = source.line_text(number)
    start = min(column - 1, len(line))
    skipped, end = window(line, start, EXCERPT_CHARACTERS)
    shown = list(one_for_one(line[skipped:end]))
    if skipped:
        shown[0] = "…"
    if skipped + len(shown) < len(line):
        shown[-1] = "…"
    indent = start - skipped
    marker = " " * indent + "^" * max(1, min(hi - lo, len(shown) - indent))
    return f"{number} | {''.join(shown)}\n{' ' * len(str(number))} | {marker} {label}".rstrip()


def _place(source: SourceFile, offset: int, entry: str) -> Json:
    return {"line": source.line_number(offset), **_file(source, entry)}


def _file(source: SourceFile, entry: str) -> Json:
    return {} if source.name == entry else {"file": source.name}
