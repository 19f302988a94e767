"""`topaz check --fix`: mends every file of a program in memory, then saves those that changed."""

import sys
from functools import partial

from topaz.cli.entries import Entry, analyze
from topaz.cli.output import tell
from topaz.cli.rewriting import rewrite
from topaz.diagnostics import Diagnostic, SourceFile
from topaz.diagnostics.edits import MAX_ROUNDS, fix_source
from topaz.packages.disk_loader import DiskLoader, StdinLoader
from topaz.text import counted


def repair(entry: Entry, profile: str | None, *, quiet: bool) -> dict[str, str]:
    """Returns the new texts, as an overlay. A program from standard input is written to standard output."""
    texts: dict[str, str] = {}
    originals: dict[str, SourceFile] = {}
    counts: dict[str, int] = {}

    def diagnose(path: str, name: str, text: str) -> list[Diagnostic]:
        found = analyze(entry.loader(texts | {path: text}), profile).diagnostics
        return [diagnostic for diagnostic in found if diagnostic.source.name == name]

    # A syntax error in one file hides the type errors of all, so a file may need another turn after the others.
    for _ in range(MAX_ROUNDS):
        loader = entry.loader(dict(texts))
        before = dict(texts)
        for path, source in _fixable_files(loader, profile).items():
            text, count = fix_source(source.text, partial(diagnose, path, source.name))
            if text != source.text:
                originals.setdefault(path, source)
                texts[path] = text
                counts[path] = counts.get(path, 0) + count
        if texts == before:
            break

    if isinstance(loader, StdinLoader):
        sys.stdout.flush()
        sys.stdout.buffer.write(texts[loader.NAME].encode() if texts else loader.data)
    for path, source in originals.items():
        if not isinstance(loader, StdinLoader):
            rewrite(path, source, texts[path])
        if not quiet:
            tell(f"applied {counted(counts[path], 'fix', 'fixes')} to {source.name}")
    return texts


def _fixable_files(loader: DiskLoader, profile: str | None) -> dict[str, SourceFile]:
    sources = {found.source.name: found.source for found in analyze(loader, profile).diagnostics if found.fixes}
    return {loader.paths[name]: source for name, source in sources.items() if loader.may_rewrite(name)}
