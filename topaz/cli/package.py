"""`topaz init`, `topaz add` and `topaz lock`."""

import os

from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, tell
from topaz.packages import editing

_TARGETS = ("native", "python")


def init(words: list[str]) -> int:
    parser = Parser("init", "[DIR] [flags]", "Start a package: topaz.toml and src/main.tpz.", ["--root", "--target"])
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the same as --root (default: this folder)")
    options = parser.parse(words)
    if options.folder and options.root:
        parser.error("name the folder once: as an argument, or with `--root`")
    if options.target not in (None, *_TARGETS):
        raise ToolError(f"the target `{options.target}` is not part of this toolchain: use {' or '.join(_TARGETS)}")
    root = options.folder or options.root or os.curdir
    name = editing.create_package(root, options.target or _TARGETS[0])
    tell(f"created the package `{name}` in {'this folder' if root == os.curdir else root}")
    return 0


def add(words: list[str]) -> int:
    parser = Parser("add", "NAME --path DIR [flags]", "Add a dependency on a local package.", ["--path", "--root"])
    parser.add_argument("name", metavar="NAME", help="the name in the dependency's own manifest")
    options = parser.parse(words)
    if "@" in options.name:
        raise ToolError("versioned dependencies are not part of this toolchain: use `topaz add NAME --path DIR`")
    if options.path is None:
        parser.error("`--path` is missing: it names the dependency's folder")
    editing.add_dependency(options.root or os.curdir, options.name, options.path)
    tell(f"added the dependency `{options.name}` from {options.path}")
    return 0


def lock(words: list[str]) -> int:
    options = Parser("lock", "[flags]", "Write topaz.lock, which --locked verifies.", ["--root", "--update"]).parse(
        words
    )
    root = options.root or os.curdir
    changed = editing.refresh_hashes(root) if options.update else []
    updated = f"updated the hash of {', '.join(changed)}; " if changed else ""
    tell(f"{updated}wrote {editing.write_lock(root)}")
    return 0
