"""The texts of a build. They depend on the program and on this toolchain's version, and on nothing else."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from topaz.compiler.checker import Facts
from topaz.compiler.codegen import generate
from topaz.compiler.resolve import Unit
from topaz.installation import LANGUAGE_LINE, VERSION
from topaz.tools.artifact import GENERATED_MARK, PROGRAM, RUNTIME
from topaz.tools.artifact.flat_tree import flatten

Capabilities = tuple[Sequence[str], Sequence[str]]
"""The paths that a package may read, and those that it may write."""

BUNDLED = (
    "text.py",
    "runtime/**/*.py",
    "diagnostics/*.py",
    "cli/__init__.py",
    "cli/hosting.py",
    "cli/output.py",
    "cli/standalone.py",
    "tools/__init__.py",
    "tools/artifact/__init__.py",
    "tools/artifact/flat_tree.py",
)

_HEADER = f"{GENERATED_MARK} {VERSION}. Do not edit.\n"

_PROGRAM = """\
#!/usr/bin/env python3
{header}\
import os
import sys

if sys.version_info < (3, 11):
    sys.exit("this program needs Python 3.11 or newer")

# Spelled so by the floats in the tables below.
inf, nan = float("inf"), float("nan")

ENTRY = {entry}
CAPABILITIES = {capabilities}
READS_INPUT = {reads_input}

# Only to show the line of a fault.
SOURCES = {{
{sources}}}

IMAGE = {{
{image}}}

# The compiled program: a Python syntax tree, one node a row, children first.
CODE = (
{code})

if __name__ == "__main__":
    # `python -I` leaves this folder off the path.
    sys.path.append(os.path.dirname(os.path.realpath(__file__)))
    import topaz_py_rt

    sys.exit(topaz_py_rt.main(ENTRY, CAPABILITIES, READS_INPUT, SOURCES, IMAGE, CODE))
"""

_RUNTIME = '''\
{header}\
"""The Topaz runtime and library: the source of each module, and an importer that loads them as they are needed."""

import sys
from importlib.machinery import ModuleSpec

MODULES = {{
    "topaz": "",
{modules}}}


class _Importer:
    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(MODULES[module.__name__], f"<{{module.__name__}}>", "exec"), vars(module))


def main(*program):
    # Ahead of any Topaz that happens to be installed, which may be of another version.
    sys.meta_path.insert(0, _Importer())
    from topaz.cli.standalone import launch

    return launch(*program)
'''

NOTICES = {
    "NOTICE": (
        f"{RUNTIME} is the runtime of topaz-toolchain {VERSION}, an independent implementation of\n"
        f"STUDIO HAZE's Topaz language, line {LANGUAGE_LINE}. It holds no third-party code.\n"
    ),
    "GENERATED-OUTPUT-NOTICE.txt": (
        f"{PROGRAM} was generated from Topaz source, and holds that source to show the lines of faults.\n"
        "To change the program, edit the source and build again.\n"
    ),
}


def python_files(
    unit: Unit, facts: Facts, capabilities: Capabilities | None, reads_input: bool = True
) -> dict[str, str]:
    """Without capabilities, the program may use any file."""
    code, image = generate(unit, facts)
    own = (module.source for module in unit.modules if not module.is_std)
    program = _PROGRAM.format(
        header=_HEADER,
        entry=ascii(unit.entry.source.name),
        capabilities=ascii(capabilities),
        reads_input=reads_input,
        sources="".join(_text_entry(source.name, source.text) for source in own),
        image="".join(f"    {key!a}: {value!a},\n" for key, value in image.items()),
        code="".join(f"    {row},\n" for row in flatten(code)),
    )
    modules = "".join(_text_entry(name, text) for name, text in sorted(bundled_modules()))
    return {PROGRAM: program, RUNTIME: _RUNTIME.format(header=_HEADER, modules=modules)}


def bundled_modules() -> Iterator[tuple[str, str]]:
    package = Path(__file__).resolve().parents[2]
    for pattern in BUNDLED:
        for path in package.glob(pattern):
            name = ".".join(("topaz", *path.relative_to(package).with_suffix("").parts))
            yield name.removesuffix(".__init__"), path.read_text(encoding="utf-8")


def _text_entry(key: str, text: str) -> str:
    lines = "".join(f"        {line!a}\n" for line in text.splitlines(keepends=True) or [""])
    return f"    {key!a}: (\n{lines}    ),\n"
