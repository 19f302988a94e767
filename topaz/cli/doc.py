"""`topaz doc`."""

import os
from pathlib import Path

from topaz.cli.arguments import Parser
from topaz.cli.entries import single_entry
from topaz.cli.output import ToolError, json_line, tell
from topaz.cli.run import checked
from topaz.runtime.atomic import write_atomically
from topaz.tools.exports.page import package_page
from topaz.tools.exports.surface import exports_of


def main(words: list[str]) -> int:
    description = "Write a package's exports, with their /// comments, as index.md and exports.json."
    parser = Parser("doc", "--out-dir DIR [flags]", description, ("--out-dir", "--root", "--locked", "--compiler"))
    options = parser.parse(words)
    if not options.out_dir:
        parser.error("`--out-dir DIR` is missing (for the language manual, use `topaz docs`)")
    page = Path(options.out_dir, "index.md")
    if page.exists() and not page.with_name("exports.json").exists():
        raise ToolError(f"`{page}` exists and was not written by `topaz doc`: move it, or choose another `--out-dir`")
    entry = single_entry(None, options)
    analysis = checked(entry)
    if analysis.diagnostics or analysis.facts is None:
        return 1
    assert entry.package
    manifest = entry.package.manifest
    files = {
        "exports.json": json_line(exports_of(analysis.unit, analysis.facts)),
        "index.md": package_page(manifest, analysis.unit, analysis.facts),
    }
    os.makedirs(options.out_dir, exist_ok=True)
    for name, text in files.items():
        write_atomically(Path(options.out_dir, name), text.encode(errors="backslashreplace"))
    tell(f"documented {manifest.name} {manifest.version} in {options.out_dir}")
    return 0
