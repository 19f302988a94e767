"""Findings as code hosts read them: a SARIF 2.1.0 log, and the workflow commands of GitHub Actions.

A host matches a finding to a file by its path from the top of the repository, wherever the command was started.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from topaz.cli.report import Located
from topaz.diagnostics import Diagnostic, Fix, SourceFile
from topaz.diagnostics.display import visible_lines
from topaz.installation import VERSION
from topaz.packages import relative_path
from topaz.text import Json, line_end_of, well_formed, with_line_end

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _level(found: Diagnostic) -> str:
    return "warning" if found.is_warning else "error"


def _text(found: Diagnostic) -> str:
    notes = [f"note: {note}" for note in found.notes if note != found.help]
    return "\n".join([found.message, *notes, *([f"help: {found.help}"] if found.help else [])])


def _path(finding: Located, source: SourceFile, top: str) -> str:
    path = finding.paths.get(source.name, source.name)
    return well_formed(relative_path(path, top) if os.path.isabs(path) else path)


def _repository_top() -> str:
    """The working directory, if no repository is around it."""
    here = Path.cwd().resolve()
    return str(next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here))


def github_commands(findings: Sequence[Located]) -> Iterator[str]:
    top = _repository_top()
    for finding in findings:
        found = finding.diagnostic
        (line, column), (end_line, end_column) = map(found.source.line_and_column, (found.lo, found.hi))
        properties = {"file": _path(finding, found.source, top), "line": line, "endLine": end_line}
        if line == end_line:  # GitHub takes columns only within one line
            properties |= {"col": column, "endColumn": end_column}
        properties["title"] = f"{found.code} {found.rule}".strip()
        written = (f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
        yield f"::{_level(found)} {','.join(written)}::{_escaped(_text(found))}\n"


def _escaped(text: str, separators: str = "") -> str:
    """A line break would end the command, and let the rest of a user's text pass for another."""
    return visible_lines(text).translate({ord(special): f"%{ord(special):02X}" for special in "%\r\n" + separators})


def sarif_log(findings: Sequence[Located]) -> Json:
    from topaz.manual.explanations import by_code

    top = _repository_top()
    codes = sorted({finding.diagnostic.code for finding in findings})
    rules = [
        {
            "id": code,
            "shortDescription": {"text": by_code()[code].title},
            "fullDescription": {"text": by_code()[code].summary},
            "help": {"text": f"{by_code()[code].why}\n\n`topaz explain {code}` gives an example."},
            "defaultConfiguration": {"level": "warning" if code.is_warning else "error"},
        }
        for code in codes
    ]
    run = {
        "tool": {"driver": {"name": "topaz", "version": VERSION, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, codes.index(finding.diagnostic.code), top) for finding in findings],
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Located, rule_index: int, top: str) -> Json:
    def artifact(source: SourceFile) -> Json:
        path = _path(finding, source, top)
        return {"uri": Path(path).as_uri() if os.path.isabs(path) else quote(path)}

    def location(source: SourceFile, lo: int, hi: int) -> Json:
        return {"physicalLocation": {"artifactLocation": artifact(source), "region": _region(source, lo, hi)}}

    def change(source: SourceFile, fix: Fix) -> Json:
        line_end = line_end_of(source.text)
        replacements = [
            {"deletedRegion": _region(source, lo, hi), "insertedContent": {"text": with_line_end(text, line_end)}}
            for lo, hi, text in sorted(fix.edits)
        ]
        changes = [{"artifactLocation": artifact(source), "replacements": replacements}]
        return {"description": _message(fix.title), "artifactChanges": changes}

    found = finding.diagnostic
    extras = {
        "relatedLocations": [
            {"id": number, **location(label.source, label.lo, label.hi), "message": _message(label.message)}
            for number, label in enumerate(found.secondary)
        ],
        "fixes": [change(found.source, fix) for fix in found.fixes[:1] if fix.edits],
        "properties": found.rule and {"profileRule": found.rule},
    }
    return {
        "ruleId": found.code,
        "ruleIndex": rule_index,
        "level": _level(found),
        "message": _message(_text(found)),
        "locations": [location(found.source, found.lo, found.hi)],
        **{key: value for key, value in extras.items() if value},
    }


def _message(text: str) -> Json:
    return {"text": well_formed(text)}


def _region(source: SourceFile, lo: int, hi: int) -> Json:
    (line, column), (end_line, end_column) = source.line_and_column(lo), source.line_and_column(hi)
    return {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}
