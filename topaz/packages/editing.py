"""Writes a package's files. An edit to a manifest keeps the rest of its text, and is parsed before it is saved."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from topaz.installation import LANGUAGE_LINE
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.lock import LOCK_NAME, content_hash, lock_text, toml_string
from topaz.packages.manifest import Dependency, Manifest, is_absolute, is_package_name, parse_manifest
from topaz.packages.package import mount, open_package, require_manifest
from topaz.runtime.atomic import write_atomically

_ENTRY = "src/main.tpz"

_NEW_MANIFEST = f"""\
[package]
name = "{{name}}"
version = "0.1.0"
language = "{LANGUAGE_LINE}"
entry = "{_ENTRY}"

[build]
target = "{{target}}"
deterministic = true

[dependencies]
std = "{LANGUAGE_LINE}"
"""

_NEW_ENTRY = """\
export function main(args: Array<string>, stdin: string) -> Result<int, string> {
    print("Hello from Topaz")
    Ok(0)
}
"""

_DEPENDENCIES_HEADER = re.compile(r"""\ufeff?\s*\[\s*["']?dependencies["']?\s*\]""")


def create_package(root: str, target: str) -> str:
    """Returns the package's name."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", os.path.basename(os.path.abspath(root))) or "package"
    manifest = _NEW_MANIFEST.format(name=name, target=target)
    files = {os.path.join(root, _ENTRY): _NEW_ENTRY, os.path.join(root, MANIFEST_NAME): manifest}
    if present := [os.path.normpath(path) for path in files if os.path.lexists(path)]:
        raise PackageError(f"`{present[-1]}` already exists, so nothing was written")
    for path, text in files.items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, text.encode())
    return name


def add_dependency(root: str, name: str, path: str) -> None:
    manifest = require_manifest(root)
    if name == "std":
        raise PackageError("`std` is built in, so there is no need to add it")
    if not is_package_name(name):
        raise PackageError(f"`{name}` is not a package name: use ASCII letters, digits, `_` and `-`")
    if name in manifest.dependencies:
        raise PackageError(f"`{name}` is already a dependency; `topaz lock --update` refreshes its hash")
    if not path or is_absolute(path):
        raise PackageError(f"`--path` must be relative to the package's folder, not `{path}`")
    path = path.replace("\\", "/")
    digest = content_hash(mount(root, Dependency(name, path, None, None)).folder.real)
    line = f'{name} = {{ path = {toml_string(path)}, hash = "{digest}" }}'
    if not _save_edit(root, manifest, Dependency(name, path, None, digest), _insertions(manifest.text, line)):
        raise PackageError(f"{MANIFEST_NAME} has no plain `[dependencies]` table to extend; add this by hand: {line}")


def refresh_hashes(root: str) -> list[str]:
    """Makes the manifest accept its dependencies as they now are. Returns the names of those that had changed."""
    changed = []
    package = open_package(root)
    for name in package.manifest.dependencies:
        mounted = package.mounts[name]
        old, new = mounted.dependency.hash or "", content_hash(mounted.folder.real)
        if old.lower() != new:
            manifest = require_manifest(root)
            text = manifest.text
            edits = (text[: found.start()] + new + text[found.end() :] for found in re.finditer(re.escape(old), text))
            if not _save_edit(root, manifest, replace(mounted.dependency, hash=new), edits):
                raise PackageError(f"cannot rewrite `dependencies.{name}.hash`; set it by hand to {new}")
            changed.append(name)
    return changed


def write_lock(root: str) -> str:
    """Returns the lock's path."""
    path = os.path.normpath(os.path.join(root, LOCK_NAME))
    write_atomically(path, lock_text(open_package(root)).encode())
    return path


def _save_edit(root: str, manifest: Manifest, dependency: Dependency, candidates: Iterator[str]) -> bool:
    """Saves the first text that differs from the manifest in this dependency alone."""
    wanted = replace(manifest, dependencies=manifest.dependencies | {dependency.name: dependency})
    for text in candidates:
        try:
            is_right = parse_manifest(text) == replace(wanted, text=text)
        except PackageError:
            continue
        if is_right:
            write_atomically(os.path.join(root, MANIFEST_NAME), text.encode())
            return True
    return False


def _insertions(text: str, line: str) -> Iterator[str]:
    """The text with `line` as the last entry of whatever looks like `[dependencies]`, and then in a new table."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = re.findall(r"[^\n]*\n", text if text.endswith("\n") else text + newline)
    for header in (number for number, found in enumerate(lines) if _DEPENDENCIES_HEADER.match(found)):
        last = header
        for number in range(header + 1, len(lines)):
            content = lines[number].strip()
            if content.startswith("["):
                break
            # Comments after the last entry belong to the next table.
            if content and not content.startswith("#"):
                last = number
        yield "".join([*lines[: last + 1], line, newline, *lines[last + 1 :]])
    gap = newline if lines[-1].strip() else ""
    yield "".join([*lines, gap, "[dependencies]", newline, line, newline])
