"""Writes a package's files. An edit to a manifest keeps the rest of its text, and is parsed before it is saved."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.drafts import clear_drafts, naming
from topaz.packages.lock import LOCK_NAME, content_hash, lock_text, toml_string
from topaz.packages.manifest import Dependency, Manifest, is_absolute, is_package_name, is_version, parse_manifest
from topaz.packages.package import mount, open_package, require_manifest
from topaz.runtime.atomic import write_atomically
from topaz.text import line_end_of

_DEPENDENCIES_HEADER = re.compile(r"""\ufeff?\s*\[\s*["']?dependencies["']?\s*\]""")


def add_dependency(root: str, name: str, path: str) -> None:
    manifest = _manifest_without(root, name)
    if not path or is_absolute(path):
        raise PackageError(f"`--path` must be relative to the package's folder, not `{path}`")
    path = path.replace("\\", "/")
    digest = content_hash(mount(root, Dependency(name, path, None, None)).folder.real)
    line = f'{name} = {{ path = {toml_string(path)}, hash = "{digest}" }}'
    _append(root, manifest, Dependency(name, path, None, digest), line)


def add_versioned_dependency(root: str, name: str, version: str) -> None:
    manifest = _manifest_without(root, name)
    if not is_version(version):
        raise PackageError(f"`{version}` is not a version: write one such as `{name}@1.2.0`")
    _append(root, manifest, Dependency(name, None, version, None), f'{name} = "{version}"')


def _manifest_without(root: str, name: str) -> Manifest:
    manifest = require_manifest(root)
    if name == "std":
        raise PackageError("`std` is built in, so there is no need to add it")
    if not is_package_name(name):
        raise PackageError(f"`{name}` is not a package name: use ASCII letters, digits, `_` and `-`")
    if name in manifest.dependencies:
        advice = "; `topaz lock --update` refreshes its hash" if manifest.dependencies[name].path else ""
        raise PackageError(f"`{name}` is already a dependency{advice}")
    return manifest


def _append(root: str, manifest: Manifest, dependency: Dependency, line: str) -> None:
    if not _save_edit(root, manifest, dependency, _insertions(manifest.text, line)):
        raise PackageError(f"{MANIFEST_NAME} has no plain `[dependencies]` table to extend; add this by hand: {line}")


def refresh_hashes(root: str) -> list[str]:
    """Makes the manifest accept its path dependencies as they now are. Returns the names of those that changed."""
    changed = []
    package = open_package(root)
    for name in sorted(package.manifest.dependencies.keys() & package.mounts.keys()):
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
    return _save(root, LOCK_NAME, lock_text(open_package(root)))


def _save(root: str, file: str, text: str) -> str:
    path = os.path.normpath(os.path.join(root, file))
    clear_drafts(root)
    with naming(path):
        write_atomically(path, text.encode())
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
            _save(root, MANIFEST_NAME, text)
            return True
    return False


def _insertions(text: str, line: str) -> Iterator[str]:
    """The text with `line` as the last entry of whatever looks like `[dependencies]`, and then in a new table."""
    newline = line_end_of(text)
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
