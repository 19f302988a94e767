"""`topaz build` and `topaz emit`."""

import sys
from argparse import Namespace
from pathlib import Path

from topaz.cli.arguments import Parser
from topaz.cli.entries import single_entry
from topaz.cli.output import ToolError, tell
from topaz.cli.run import checked, reads_input
from topaz.tools.artifact import PROGRAM
from topaz.tools.artifact.files import NOTICES, python_files
from topaz.tools.artifact.folder import write_artifact, write_sources

_FLAGS = ("--target", "--out-dir", "--root", "--locked", "--quiet", "--compiler", "--unchecked")


def build(words: list[str]) -> int:
    description = "Write a program as Python files that run on Python 3.11 or newer, without Topaz."
    parser = Parser("build", "[FILE] [--target python] --out-dir DIR [flags]", description, _FLAGS)
    options = _parse(parser, words)
    if not options.out_dir:
        parser.error("`--out-dir DIR` is missing")
    compiled = _compile(options)
    if compiled is None:
        return 1
    entry, files = compiled
    write_artifact(Path(options.out_dir), files | NOTICES, entry)
    tell(f"built {entry} as {Path(options.out_dir, PROGRAM)}")
    return 0


def emit(words: list[str]) -> int:
    description = f"Print a build's {PROGRAM}; with --out-dir, write it and its runtime, with no manifest."
    options = _parse(Parser("emit", "[FILE] [--target python] [flags]", description, _FLAGS), words)
    compiled = _compile(options)
    if compiled is None:
        return 1
    entry, files = compiled
    if not options.out_dir:
        sys.stdout.write(files[PROGRAM])
        return 0
    write_sources(Path(options.out_dir), files)
    tell(f"emitted {entry} as {Path(options.out_dir, PROGRAM)}")
    return 0


def _parse(parser: Parser, words: list[str]) -> Namespace:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the entry (default: the package's)")
    options = parser.parse(words)
    if options.target not in (None, "python"):
        raise ToolError(f"the target `{options.target}` is not part of this toolchain: use `--target python`")
    if options.compiler != "self":
        raise ToolError("the reference engine only runs programs: build with `--compiler self`, the default")
    return options


def _compile(options: Namespace) -> tuple[str, dict[str, str]] | None:
    """The entry's name and the Python files; None, with the reasons shown, if the program has mistakes."""
    entry = single_entry(options.file, options)
    manifest = entry.package.manifest if entry.package else None
    target = options.target or (manifest.target if manifest else "native")
    if target != "python":
        raise ToolError(f"the default target, `{target}`, is not part of this toolchain: add `--target python`")
    if options.verbose:
        tell("compiler selection: self")
    analysis = checked(entry, show_warnings=not options.quiet)
    if analysis.diagnostics or analysis.facts is None:
        return None
    capabilities = (manifest.read, manifest.write) if manifest else None
    files = python_files(analysis.unit, analysis.facts, capabilities, reads_input(analysis))
    return analysis.unit.entry.source.name, files
