"""`topaz fmt`."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import STDIN, folder_files, package_root
from topaz.cli.output import ToolError, tell, write_text
from topaz.cli.rewriting import clear_drafts_beside, rewrite
from topaz.compiler.resolve import LoadError
from topaz.diagnostics import SourceFile
from topaz.packages import relative_path
from topaz.packages.disk_loader import StdinLoader
from topaz.packages.text_files import MAX_SOURCE_BYTES, decode, read_text, source_files
from topaz.tools.formatter import Formatted, format_source


def main(words: list[str]) -> int:
    description = "Format source files in place. If one does not parse, none is written."
    parser = Parser("fmt", "[PATH...] [flags]", description, ("--root", "--check", "--diff", "--compiler"))
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file, a folder, or - for standard input (default: the package)"
    )
    options = parser.parse(words)
    if STDIN in options.paths and len(options.paths) > 1:
        parser.error("`-` cannot be formatted together with other paths")
    files = {os.path.realpath(path): (path, name) for path, name in _files(options)}.values()
    results = [(path, *_format(path, name)) for path, name in files]
    if mistakes := [found for _, _, formatted in results for found in formatted.diagnostics]:
        report.show(mistakes)
        return 1
    changes = [(path, source, new.text) for path, source, new in results if new.text != source.text]
    if options.check or options.diff:
        for _, source, text in changes:
            if options.diff:
                write_text("".join(_diff(source, text)))
            tell(f"formatting differs: {source.name}")
        tell(f"checked {len(results)} file(s), {len(changes)} differs")
        return 1 if changes else 0
    if options.paths == [STDIN]:
        write_text(results[0][2].text)
        return 0
    for path, _ in files:
        clear_drafts_beside(path)
    for path, source, text in changes:
        rewrite(path, source, text)
    tell(f"formatted {len(results)} file(s), {len(changes)} changed")
    return 0


def _files(options: Namespace) -> Iterator[tuple[str, str]]:
    """Each file's path, and its name in messages."""
    if not options.paths:
        from topaz.packages.package import require_manifest

        root = package_root(options)
        require_manifest(root)
        yield from ((path, relative_path(path, root)) for path in source_files(root))
    for given in options.paths:
        if given == STDIN:
            yield given, StdinLoader.NAME
            continue
        name = given.replace("\\", "/")
        path = given if os.path.lexists(given) else name
        if os.path.isdir(path):
            yield from ((file, file.replace(os.sep, "/")) for file in folder_files(path))
        elif path.endswith(".toml"):
            raise ToolError(f"`{name}` is not Topaz source; name its folder to format the package")
        else:
            yield path, name


def _format(path: str, name: str) -> tuple[SourceFile, Formatted]:
    try:
        text = decode(sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1), name) if path == STDIN else read_text(path, name)
    except LoadError as error:
        unread = SourceFile(name, "")
        return unread, Formatted("", (error.at(unread, 0, 0),))
    source = SourceFile(name, text)
    return source, format_source(source)


def _diff(source: SourceFile, text: str) -> Iterator[str]:
    """As `patch` reads it."""
    from difflib import unified_diff

    # `splitlines` would also break at a form feed or U+2028 in a string.
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", version) for version in (source.text, text))
    for line in unified_diff(old, new, source.name, source.name, "original", "formatted"):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
