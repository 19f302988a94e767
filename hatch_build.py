"""Puts `grammar/`, `spec/`, `mcp.json` and freshly built parser tables into the wheel, under `topaz/bundled/`."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        # An editable install reads the checkout itself.
        if version == "editable":
            return
        root = Path(self.root)
        tables = runpy.run_path(str(root / "topaz" / "compiler" / "syntax" / "tables.py"))
        grammar_file = root / "grammar" / tables["GRAMMAR_FILE"]
        grammar = grammar_file.read_text(encoding="utf-8")
        saved = Path(self.scratch.name) / tables["TABLES_FILE"]
        tables["save_tables"](grammar, tables["build_tables"](grammar), saved)
        bundled = build_data["force_include"]
        bundled[str(saved)] = f"topaz/bundled/grammar/{saved.name}"
        for path in (grammar_file, root / "spec", root / "mcp.json"):
            bundled[str(path)] = f"topaz/bundled/{path.relative_to(root).as_posix()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
