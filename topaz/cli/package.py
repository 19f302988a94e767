"""`topaz init`, `topaz add`, `topaz lock`, `topaz vendor` and `topaz fetch`."""

import os

from topaz.cli.arguments import Parser
from topaz.cli.entries import package_root
from topaz.cli.output import ToolError, tell
from topaz.packages import editing, vendoring
from topaz.packages.starter import create_package

_TARGETS = ("python", "native")


def init(words: list[str]) -> int:
    parser = Parser(
        "init", "[DIR] [flags]", "Start a package: a manifest, a program and a test.", ["--root", "--target"]
    )
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the same as --root (default: this folder)")
    options = parser.parse(words)
    if options.folder and options.root:
        parser.error("name the folder once: as an argument, or with `--root`")
    if options.target not in (None, *_TARGETS):
        raise ToolError(f"the target `{options.target}` is not part of this toolchain: use {' or '.join(_TARGETS)}")
    root = options.folder or options.root or os.curdir
    name = create_package(root, options.target or _TARGETS[0])
    tell(f"created the package `{name}` in {'this folder' if root == os.curdir else root}")
    return 0


def add(words: list[str]) -> int:
    synopsis = "NAME --path DIR [flags]\n       topaz add NAME@VERSION [flags]"
    parser = Parser("add", synopsis, "Add a dependency on a package in a folder or a registry.", ["--path", "--root"])
    parser.add_argument("name", metavar="NAME", help="the name in the dependency's own manifest")
    options = parser.parse(words)
    name, is_versioned, version = options.name.partition("@")
    if is_versioned and options.path is not None:
        parser.error("a dependency has a version or a `--path`, not both")
    if is_versioned:
        editing.add_versioned_dependency(package_root(options), name, version)
        tell(f"added the dependency `{name}` {version}; `topaz vendor --from DIR` copies it from a registry")
    elif options.path is None:
        parser.error(f"`--path` is missing: it names the dependency's folder. For a registry, write `{name}@VERSION`")
    else:
        editing.add_dependency(package_root(options), name, options.path)
        tell(f"added the dependency `{name}` from {options.path}")
    return 0


def lock(words: list[str]) -> int:
    parser = Parser("lock", "[flags]", "Write topaz.lock, which --locked verifies.", ["--root", "--update"])
    options = parser.parse(words)
    root = package_root(options)
    changed = editing.refresh_hashes(root) if options.update else []
    updated = f"updated the hash of {', '.join(changed)}; " if changed else ""
    tell(f"{updated}wrote {editing.write_lock(root)}")
    return 0


def vendor(words: list[str]) -> int:
    description = "Copy versioned dependencies into vendor/, or without --from verify it; then write topaz.lock."
    return _vendor(Parser("vendor", "[--from DIR] [flags]", description, ["--from", "--root"]), words, "vendored")


def fetch(words: list[str]) -> int:
    description = "Copy versioned dependencies into vendor/, then write topaz.lock."
    return _vendor(Parser("fetch", "--from DIR [flags]", description, ["--from", "--root"]), words, "fetched")


def _vendor(parser: Parser, words: list[str], verb: str) -> int:
    options = parser.parse(words)
    if options.language_version:
        parser.error(f"`{parser.prog}` compiles nothing, so it takes no `--language-version`")
    if options.registry is None and verb == "fetched":
        parser.error("`--from DIR` is missing: it names the registry's folder")
    count, lock_path = vendoring.vendor(package_root(options), options.registry)
    tell(f"{verb} {count} registry package(s); wrote {lock_path}")
    return 0
