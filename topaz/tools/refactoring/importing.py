"""Finds the modules of a project that export an unknown name, and the edit that brings it in from each."""

import os
from collections.abc import Iterator
from pathlib import Path

from topaz.compiler.resolve.loader import identity_of
from topaz.compiler.syntax import parse, tree
from topaz.diagnostics import Edit, Fix, SourceFile
from topaz.diagnostics.edits import apply_edits
from topaz.packages.disk_loader import DiskLoader
from topaz.text import byte_order_mark_of
from topaz.tools.symbols.occurrences import occurrence_of, occurrences
from topaz.tools.symbols.outline import outline
from topaz.tools.symbols.project import Project
from topaz.tools.symbols.reading import Reading, path_to_name

# Each costs a check of the program.
_MOST_CANDIDATES = 8


def ways_to_import(project: Project, path: str, offset: int) -> list[Fix]:
    """For the name at the offset. Each is tried, so none closes a cycle or imports a script."""
    reading = project.reading(path)
    nodes = path_to_name(reading.entry.program, offset)
    if not nodes or not os.path.isabs(path):
        return []
    name, parent, declared, _ = occurrence_of(reading, nodes[-1])
    stands_alone = isinstance(name, tree.Name) or isinstance(parent, tree.NamedType | tree.RecordPattern)
    if declared or not stands_alone or name in reading.facts.built_ins:
        return []
    candidates = list(_candidates(project, reading, name))[:_MOST_CANDIDATES]
    return [fix for fix in candidates if _works(project, reading, name.text, fix)]


def _candidates(project: Project, reading: Reading, name: tree.Name | tree.Ident) -> Iterator[Fix]:
    for path, text in project.texts(project.neighbours(reading.own_path)).items():
        is_called_so = Path(path).stem == name.text
        is_exporter = name.text in text and "export" in text and _exports(text, name.text)
        module = _import_path(reading, path) if is_called_so or is_exporter else None
        if module and is_exporter:
            yield _selecting(reading, module, name)
        elif module:
            yield Fix(f"import `{module}`", (_new_import(reading, module, f"import {module}"),))


def _exports(text: str, name: str) -> bool:
    symbols = outline(parse(SourceFile("", text)).program)
    return any(one.name == name and isinstance(one.node, tree.Exportable) and one.node.exported for one in symbols)


def _import_path(reading: Reading, path: str) -> str | None:
    """How the reading's file would spell the module, if it can."""
    assert isinstance(reading.loader, DiskLoader)
    if path == reading.own_path or not os.path.isabs(path):
        return None
    # Outside a package, a file's first import is what settles its root, so a folder further out may do.
    root = Path(reading.loader.root.real)
    shared = next((folder for folder in (root, *root.parents) if Path(path).is_relative_to(folder)), None)
    return identity_of(Path(path).relative_to(shared).parts) if shared else None


def _selecting(reading: Reading, module: str, name: tree.Name | tree.Ident) -> Fix:
    """A module may be imported only once, so an import that is there has to serve."""
    title = f"import `{name.text}` from `{module}`"
    item = next((item for item in _imports(reading) if _written_path(item) == module), None)
    if item is None:
        return Fix(title, (_new_import(reading, module, f"import {module} {{ {name.text} }}"),))
    if item.names:
        end = item.names[-1].hi
        return Fix(title, (Edit(end, end, f", {name.text}"),))
    namespace = (item.alias or item.path[-1]).text
    return Fix(f"write `{namespace}.{name.text}`", (Edit(name.lo, name.lo, f"{namespace}."),))


def _new_import(reading: Reading, module: str, statement: str) -> Edit:
    """On a line of its own: in order among the imports, or else at the top, under any opening comment."""
    source, imports = reading.entry.source, _imports(reading)
    if later := next((item for item in imports if _written_path(item) > module), None):
        start = source.line_start(source.line_number(later.lo))
        return Edit(start, start, f"{statement}\n")
    if imports:
        line = source.line_number(imports[-1].hi)
        end = source.line_start(line) + len(source.line_text(line))
        # Code or a block comment after the last import could reach past the end of its line.
        rest = source.text[imports[-1].hi : end].strip()
        end = end if not rest or rest.startswith("//") else imports[-1].hi
        return Edit(end, end, f"\n{statement}")
    start = _after_opening_comment(source)
    return Edit(start, start, f"{statement}\n\n")


def _after_opening_comment(source: SourceFile) -> int:
    """Comments that touch the first declaration belong to it, so only those before a blank line count."""
    start = len(byte_order_mark_of(source.text))
    for number in range(1, len(source.line_starts)):
        line = source.line_text(number).strip()
        if not line:
            start = source.line_start(number + 1)
        elif not line.startswith("//"):
            break
    return start


def _works(project: Project, before: Reading, name: str, fix: Fix) -> bool:
    path = before.own_path
    after = project.with_texts({path: apply_edits(before.entry.source.text, fix.edits)}).reading(path)
    return len(after.unit.diagnostics) <= len(before.unit.diagnostics) and _unknown(after, name) < _unknown(
        before, name
    )


def _unknown(reading: Reading, name: str) -> int:
    return sum(found.node.text == name and found.declared is None for found in occurrences(reading))


def _imports(reading: Reading) -> list[tree.Import]:
    return [item for item in reading.entry.program.items if isinstance(item, tree.Import)]


def _written_path(item: tree.Import) -> str:
    return ".".join(segment.text for segment in item.path)
