"""Imports run one way: from the shells, through the pipeline and its phases, to the runtime."""

import ast
import sys

import pytest
from support import REPOSITORY

# A part may import only from the rows above its own, and from itself.
LAYERS = [
    {"version", "resources"},
    {"runtime", "diagnostics", "identity"},
    {"syntax", "faults", "fixing"},
    {"resolve", "formatter"},
    {"checker", "packages"},
    {"advice"},
    {"lints"},
    {"codegen", "evaluator"},  # one row, so that neither engine can borrow from the other
    {"launch"},
    {"pipeline", "artifact", "exports"},
    {"sandbox", "manual"},
    {"server", "api", "lsp"},
    {"workspace"},
    {"cli"},
    {"__init__", "__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}

# Their texts come from a loader, and what they find goes back as values.
PURE_PARTS = {"diagnostics", "resolve", "checker", "advice", "lints", "codegen", "evaluator", "pipeline", "fixing"}
PURE_PARTS |= {"faults", "formatter", "exports"}
INPUT_OUTPUT_MODULES = {"os", "io", "pathlib", "shutil", "socket", "subprocess", "tempfile"}


def imports_of(part):
    """(file, imported module) for each import, wherever in the file it stands."""
    package = REPOSITORY / "topaz"
    for path in [*package.glob(f"{part}.py"), *package.glob(f"{part}/**/*.py")]:
        file = path.relative_to(REPOSITORY).as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


PARTS = sorted({path.relative_to(REPOSITORY).parts[1].removesuffix(".py") for path in REPOSITORY.glob("topaz/**/*.py")})


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_from_lower_layers(part):
    assert part in LEVELS, f"give `{part}` a row in LAYERS"
    lower = {other for other, level in LEVELS.items() if level < LEVELS[part]}
    own = [(file, module, module.split(".")[1]) for file, module in imports_of(part) if module.startswith("topaz.")]
    assert [(file, module) for file, module, used in own if used != part and used not in lower] == []


def test_the_runtime_needs_only_python():
    """A worker starts without `site`, so it could not find anything else."""
    allowed = {*sys.stdlib_module_names, "topaz"}
    assert [(file, module) for file, module in imports_of("runtime") if module.split(".")[0] not in allowed] == []


@pytest.mark.parametrize("part", sorted(PURE_PARTS & set(PARTS)))
def test_the_core_does_no_input_or_output(part):
    assert [(file, module) for file, module in imports_of(part) if module.split(".")[0] in INPUT_OUTPUT_MODULES] == []
