"""Imports run one way: from the shells, through the pipeline and its phases, to the runtime."""

import ast
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest
from support import REPOSITORY

# Within each package, a part may import only from the rows above its own, and from itself.
LAYERS = {
    "topaz": [
        {"installation", "text", "runtime"},
        {"diagnostics"},
        {"compiler"},
        {"packages"},
        {"sandbox", "manual"},
        {"tools"},
        {"server", "api", "lsp"},
        {"workspace"},
        {"cli"},
        {"__main__"},
    ],
    "topaz.compiler": [
        {"syntax", "helpers", "registry", "tiers"},
        {"resolve"},
        {"checker"},
        {"advice"},
        {"lints", "instruments"},
        {"diagnosis"},
        {"mending"},
        {"codegen", "evaluator", "native"},  # one row, so that no back end can borrow from another
        {"launch"},
        {"pipeline"},
        {"many_files"},
    ],
    "topaz.workspace": [
        {"errors"},
        {"disk"},
        {"policy", "marker", "store", "formats"},
        {"identity"},
        {"place"},
        {"review", "creation", "tool_sets"},
        {"project", "gateway", "notes"},
        {"language", "vault"},
        {"serving"},
    ],
}

# Their texts come from a loader, and what they find goes back as values.
PURE_PARTS = [
    "diagnostics",
    "tools.formatter",
    "tools.exports",
    "compiler.pipeline",
    "compiler.many_files",
    "compiler.mending",
]
PURE_PARTS += [f"compiler.{phase}" for phase in ("resolve", "checker", "advice", "lints", "codegen", "evaluator")]
PURE_PARTS += ["compiler.instruments"]
INPUT_OUTPUT_MODULES = {"os", "io", "pathlib", "shutil", "socket", "subprocess", "tempfile"}

MODULES = {
    ".".join(path.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__"): path
    for path in [*REPOSITORY.glob("topaz/**/*.py"), *REPOSITORY.glob("fuzz/**/*.py")]
}


@cache
def imports_of(module):
    """The modules that it imports, wherever in the file the import stands."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in named}
    return found


def imports_within(package):
    inside = [module for module in MODULES if f"{module}.".startswith(f"{package}.")]
    assert inside, f"there is no {package}"
    return [(module, imported) for module in inside for imported in sorted(imports_of(module))]


def part_of(package, module):
    return module.removeprefix(f"{package}.").split(".")[0] if module.startswith(f"{package}.") else None


@pytest.mark.parametrize("package", LAYERS)
def test_a_part_imports_only_from_lower_layers(package):
    levels = {part: level for level, parts in enumerate(LAYERS[package]) for part in parts}
    assert {part_of(package, module) for module in MODULES} - {None} <= levels.keys(), "give each part a row in LAYERS"
    upward = []
    for module, imported in imports_within(package):
        user, used = part_of(package, module), part_of(package, imported)
        if user and used and user != used and levels[used] >= levels[user]:
            upward.append((module, imported))
    assert upward == []


def test_no_import_goes_round_in_a_circle():
    graph = {module: imports_of(module) & MODULES.keys() for module in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == MODULES.keys()


def test_the_runtime_needs_only_python():
    """A worker starts without `site`, so it could not find anything else."""
    allowed = {*sys.stdlib_module_names, "topaz"}
    assert [pair for pair in imports_within("topaz.runtime") if pair[1].split(".")[0] not in allowed] == []


@pytest.mark.parametrize("part", PURE_PARTS)
def test_the_core_does_no_input_or_output(part):
    assert [pair for pair in imports_within(f"topaz.{part}") if pair[1].split(".")[0] in INPUT_OUTPUT_MODULES] == []
