"""`topaz refactor`."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from topaz.cli import report
from topaz.cli.arguments import Parser, first_operand
from topaz.cli.entries import package_root
from topaz.cli.output import ToolError, tell
from topaz.cli.rewriting import rewrite_all
from topaz.compiler import pipeline
from topaz.compiler.resolve import LoadError
from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code, Diagnostic, SourceFile
from topaz.packages import relative_path
from topaz.packages.package import require_manifest
from topaz.packages.roots import package_around
from topaz.packages.text_files import read_text
from topaz.tools.refactoring.deriving import derive_json
from topaz.tools.refactoring.match_cases import missing_arms
from topaz.tools.refactoring.renaming import Rewrite, rename, require_name
from topaz.tools.refactoring.sorting_imports import sort_imports
from topaz.tools.symbols.occurrences import Occurrence, occurrences
from topaz.tools.symbols.project import Project
from topaz.tools.symbols.reading import Reading, Refusal

_USAGE = """\
usage: topaz refactor rename OLD NEW [FILE[:LINE]]
       topaz refactor organize-imports [FILE]
       topaz refactor add-missing-match-cases [FILE]
       topaz refactor derive-json FILE:LINE

Rewrites source files in place. Without FILE, it is the entry of the package. After a refusal no file has changed."""


class _Subject:
    """The file that a refactoring starts from. It parses."""

    def __init__(self, given: str | None, options: Namespace) -> None:
        if given is None:
            root = package_root(options)
            given = os.path.normpath(os.path.join(root, require_manifest(root).entry))
        self.path = os.path.realpath(given)
        name = given.replace(os.sep, "/")
        self.source = SourceFile(name, read_text(given, name))
        parsed = parse(self.source)
        self.program = parsed.program
        if parsed.diagnostics:
            report.show(parsed.diagnostics)
            raise Refusal(f"`{name}` does not parse, so nothing was changed")
        self.project = Project({}, [os.path.realpath(_folder_to_search(self.path, options))])

    def errors(self, text: str) -> tuple[Diagnostic, ...]:
        """Of the program that the file is the entry of, if it had this text."""
        project = self.project.with_texts({self.path: text})
        loader, _ = project.loader(self.path)
        if project.package_error:
            raise Refusal(project.package_error)
        return pipeline.analyze(loader).diagnostics

    def save_if_it_checks(self, rewrite: Rewrite, change: str) -> None:
        if errors := self.errors(rewrite.text):
            report.show(errors)
            raise Refusal(f"`{self.source.name}` would not check {change}, so nothing was changed")
        _save([rewrite])


def main(words: list[str]) -> int:
    place = first_operand(words)
    if place is None:
        if {"-h", "--help"}.isdisjoint(words):
            raise ToolError(f"`topaz refactor` needs a refactoring\n\n{_USAGE}")
        print(_USAGE)
        return 0
    name, rest = words[place], words[:place] + words[place + 1 :]
    if name not in _REFACTORINGS:
        raise ToolError(f"unknown refactoring `{name}`\n\n{_USAGE}")
    pipeline.allow_deep_trees()
    try:
        tell(_REFACTORINGS[name](rest))
    except Refusal as refusal:
        raise ToolError(str(refusal)) from None
    except LoadError as error:
        raise ToolError("; ".join(filter(None, [error.message, error.help]))) from None
    return 0


def _parser(name: str, synopsis: str, description: str) -> Parser:
    return Parser(f"refactor {name}", f"{synopsis} [flags]", description, ("--root", "--compiler"))


def _rename(words: list[str]) -> str:
    parser = _parser("rename", "OLD NEW [FILE[:LINE]]", "Rename what a file declares, there and in its importers.")
    parser.add_argument("old", metavar="OLD", help="the present name")
    parser.add_argument("new", metavar="NEW", help="the new name")
    parser.add_argument("file", nargs="?", metavar="FILE[:LINE]", help="where it is declared (default: the entry)")
    options = parser.parse(words)
    old, new = options.old, options.new
    require_name(old)
    require_name(new)
    if old == new:
        raise Refusal(f"the old and the new name are both `{old}`: they must differ")
    file, line = _file_and_line(options.file) if options.file else (None, None)
    subject = _Subject(file, options)
    reading = subject.project.reading(subject.path)
    rewrites = rename(subject.project, reading, _only_declaration(reading, subject.source.name, old, line), new)
    if subject.project.package_error:
        raise Refusal(subject.project.package_error)
    _save(rewrites)
    count = sum(len(rewrite.edits) for rewrite in rewrites)
    return f"renamed `{old}` to `{new}`: {count} occurrence(s) in {len(rewrites)} file(s)"


def _only_declaration(reading: Reading, file: str, name: str, line: int | None) -> Occurrence:
    source = reading.entry.source
    named = [found for found in occurrences(reading) if found.node.text == name]
    named = [found for found in named if line in (None, source.line_number(found.node.lo))]
    declaring = [found for found in named if found.spelled and found.spelled.name is found.node]
    # Values go first: a field or a type of the same name does not make a binding ambiguous.
    declaring = [found for found in declaring if _is_value(reading, found)] or declaring
    if len(declaring) == 1:
        return declaring[0]
    where = f"`{file}`" if line is None else f"line {line} of `{file}`"
    if declaring:
        lines = ", ".join(str(source.line_number(found.node.lo)) for found in declaring[:20])
        advice = f", on lines {lines}; choose one with `{file}:LINE`" if line is None else ""
    else:
        home = next((found.declared.module for found in named if found.declared), None)
        advice = f"; it is declared in `{home.source.name}`" if home and home is not reading.entry else ""
    raise Refusal(f"{where} must have exactly one binding called `{name}`, but has {len(declaring)}{advice}")


def _is_value(reading: Reading, found: Occurrence) -> bool:
    return found.node in reading.facts.definitions or isinstance(found.parent, tree.Import | tree.ImportName)


def _organize_imports(words: list[str]) -> str:
    parser = _parser("organize-imports", "[FILE]", "Sort a file's imports, and change nothing else.")
    subject = _subject_from(parser, words)
    edits = sort_imports(subject.source, subject.program)
    if edits:
        _save([Rewrite(subject.path, subject.source, edits)])
    return f"organized imports in 1 file(s), {1 if edits else 0} changed"


def _add_missing_match_cases(words: list[str]) -> str:
    parser = _parser("add-missing-match-cases", "[FILE]", "Add `case V => ()` for each variant that a `match` lacks.")
    subject = _subject_from(parser, words)
    errors, name = subject.errors(subject.source.text), subject.source.name
    if others := [found for found in errors if found.code is not Code.NON_EXHAUSTIVE_MATCH]:
        report.show(others)
        raise Refusal(f"`{name}` has mistakes other than missing cases, so nothing was changed")
    edits = list(missing_arms(subject.project.reading(subject.path)).values())
    if errors and not edits:
        report.show(errors)
        raise Refusal(f"cases are added only to a `match` in `{name}` that is on an enum and whose `}}` starts a line")
    if edits:
        subject.save_if_it_checks(Rewrite(subject.path, subject.source, edits), "with the new cases")
    return f"added missing cases to {len(edits)} match(es) in `{name}`"


def _derive_json(words: list[str]) -> str:
    parser = _parser("derive-json", "FILE:LINE", "Add `derives JSON` to a record or an enum.")
    parser.add_argument("place", metavar="FILE:LINE", help="the line of its name; FILE is relative to --root")
    options = parser.parse(words)
    file, line = _file_and_line(options.place)
    if not line:
        parser.error(f"`{options.place}` is not FILE:LINE, with lines counted from 1")
    subject = _Subject(os.path.join(options.root or "", file), options)
    source = subject.source
    declarations = [node for node in descendants(subject.program) if isinstance(node, tree.RecordDecl | tree.EnumDecl)]
    found = [declaration for declaration in declarations if source.line_number(declaration.name.lo) == line]
    if len(found) != 1:
        raise Refusal(f"{source.name}:{line} must hold the name of exactly one record or enum, but holds {len(found)}")
    edit, name = derive_json(source, found[0]), found[0].name.text
    if edit is None:
        return f"`{name}` already derives JSON"
    subject.save_if_it_checks(Rewrite(subject.path, source, [edit]), "with `derives JSON`")
    return f"`{name}` now derives JSON"


_REFACTORINGS: dict[str, Callable[[list[str]], str]] = {
    "rename": _rename,
    "organize-imports": _organize_imports,
    "add-missing-match-cases": _add_missing_match_cases,
    "derive-json": _derive_json,
}


def _subject_from(parser: Parser, words: list[str]) -> _Subject:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the file to change (default: the package's entry)")
    options = parser.parse(words)
    return _Subject(options.file, options)


def _file_and_line(place: str) -> tuple[str, int | None]:
    file, _, line = place.rpartition(":")
    return (file, int(line)) if file and line.isdecimal() and len(line) < 10 else (place, None)


def _folder_to_search(path: str, options: Namespace) -> str:
    """Where the file's importers may lie, and so the outermost folder that its own imports may start from."""
    folder = os.path.dirname(path)
    working_folder = os.path.realpath(os.curdir)
    unpackaged = working_folder if Path(path).is_relative_to(working_folder) else folder
    return options.root or package_around(folder) or unpackaged


def _save(rewrites: list[Rewrite]) -> None:
    rewrite_all([(one.path, SourceFile(relative_path(one.path), one.source.text), one.text) for one in rewrites])
