"""`topaz explain`: what a diagnostic code means, with a failing and a corrected example."""

import re
import sys
from textwrap import indent

from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, json_line
from topaz.diagnostics.codes import Code
from topaz.manual.explanations import Explanation, by_code


def main(words: list[str]) -> int:
    parser = Parser("explain", "CODE [--json]", "Explain a diagnostic code.", ["--json"])
    parser.add_argument("code", metavar="CODE", help="`TPZ` and four digits, such as TPZ5003")
    options = parser.parse(words)
    explanation = _find(options.code)
    sys.stdout.write(json_line(_as_object(explanation)) if options.json else _as_text(explanation))
    return 0


def _find(written: str) -> Explanation:
    code = written.upper()
    if not re.fullmatch("TPZ[0-9]{4}", code):
        raise ToolError(f"`{written}` is not a diagnostic code: write `TPZ` and four digits, such as TPZ5003")
    if code not in by_code():
        raise ToolError(f"unknown diagnostic code `{code}`; `topaz docs diagnostics` says where the codes are listed")
    return by_code()[Code(code)]


def _as_object(entry: Explanation) -> dict[str, object]:
    return {
        "code": entry.code.value,
        "phase": entry.code.phase,
        "machine": {"kind": entry.code.kind},
        "title": entry.title,
        "summary": entry.summary,
        "why": entry.why,
        "examples": {"bad": entry.bad, "good": entry.good} if entry.bad else None,
        "fixits": list(entry.fixits),
    }


def _as_text(entry: Explanation) -> str:
    parts = [f"{entry.heading}\nphase: {entry.code.phase}\nmachine.kind: {entry.code.kind}"]
    parts += [entry.summary, f"why: {entry.why}"]
    if entry.bad:
        parts += [f"bad:\n{indent(entry.bad.rstrip(), '    ')}", f"good:\n{indent(entry.good.rstrip(), '    ')}"]
    advice = [*entry.fixits, f'For the rule, run `topaz docs "{entry.see}"`.']
    parts.append("fix-it:\n" + "\n".join(f"  - {line}" for line in advice))
    return "\n\n".join(parts) + "\n"
