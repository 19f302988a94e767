"""`topaz doc`."""

from topaz.cli.arguments import Parser
from topaz.cli.entries import single_entry
from topaz.cli.output import json_line, tell
from topaz.cli.run import checked
from topaz.text import well_formed
from topaz.tools.artifact.folder import write_outputs
from topaz.tools.exports.page import package_page
from topaz.tools.exports.surface import exports_of


def main(words: list[str]) -> int:
    description = "Write a package's exports, with their /// comments, as index.md and exports.json."
    parser = Parser("doc", "--out-dir DIR [flags]", description, ("--out-dir", "--root", "--locked", "--compiler"))
    options = parser.parse(words)
    if not options.out_dir:
        parser.error("`--out-dir DIR` is missing (for the language manual, use `topaz docs`)")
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
    write_outputs(options.out_dir, {name: well_formed(text) for name, text in files.items()}, "doc")
    tell(f"documented {manifest.name} {manifest.version} in {options.out_dir}")
    return 0
