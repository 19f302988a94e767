"""`topaz check --fix`: mends every file of a program in memory, then saves those that changed."""

import sys

from topaz.cli.entries import Entry
from topaz.cli.output import tell
from topaz.cli.rewriting import rewrite
from topaz.compiler import pipeline
from topaz.packages.disk_loader import StdinLoader
from topaz.text import counted


def repair(entry: Entry, profile: str | None, portable: bool, *, quiet: bool) -> dict[str, str]:
    """Returns the new texts, as an overlay. A program from standard input is written to standard output."""
    loader = entry.loader({})
    fixed = pipeline.fix(loader, profile, portable)
    if isinstance(loader, StdinLoader):
        sys.stdout.flush()
        sys.stdout.buffer.write(fixed.texts[loader.NAME].encode() if fixed.texts else loader.data)
    for name, text in fixed.texts.items():
        if not isinstance(loader, StdinLoader):
            rewrite(loader.paths[name], fixed.originals[name], text)
        if not quiet:
            tell(f"applied {counted(fixed.counts[name], 'fix', 'fixes')} to {name}")
    return {loader.paths[name]: text for name, text in fixed.texts.items()}
