"""Puts the helper functions that fixes call into a module: after its imports, and so before any use."""

import re
from collections.abc import Iterable

from topaz.compiler.checker.profiles import forbids_assert
from topaz.compiler.helpers import without_assert
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix, Helper
from topaz.text import byte_order_mark_of

# Comments that a blank line follows speak of the whole file, and stay at its top.
_FILE_HEADER = re.compile(r"(?:[ \t]*//[^\n]*\n)+[ \t]*\r?\n")


def declaring(helpers: Iterable[Helper], text: str, program: tree.Program, profile: str | None) -> Edit | None:
    """The edit that adds those which the module does not hold yet."""
    declared = {item.signature.name.text for item in program.items if isinstance(item, tree.FunctionDecl)}
    missing = {helper.name: helper.text for helper in helpers if helper.name not in declared}
    if not missing:
        return None
    written = "\n\n".join(missing.values())
    if forbids_assert(profile):
        written = without_assert(written)
    if imports := [item for item in program.items if isinstance(item, tree.Import)]:
        end = imports[-1].hi
        line_rest = re.compile(r"[ \t]*;?[ \t]*(//[^\r\n]*)?").match(text, end)
        end = line_rest.end() if line_rest else end
        return Edit(end, end, f"\n\n{written}" + ("" if text[end : end + 1] in "\r\n" else "\n"))
    start = len(byte_order_mark_of(text))
    header = _FILE_HEADER.match(text, start)
    start = header.end() if header else start
    return Edit(start, start, f"{written}\n\n")


def self_contained(fix: Fix, text: str, program: tree.Program, profile: str | None) -> Fix:
    """The fix as an editor can apply it."""
    added = declaring(fix.needs, text, program, profile)
    edits = sorted(fix.edits)
    if added and edits and edits[0].lo == added.lo:
        return Fix(fix.title, (edits[0]._replace(text=added.text + edits[0].text), *edits[1:]))
    return Fix(fix.title, tuple(sorted([added, *edits]) if added else edits))
