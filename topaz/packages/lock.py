"""Content hashes and `topaz.lock`. Both layouts are the original toolchain's, byte for byte."""

import hashlib
import json
import os
from collections.abc import Iterator
from typing import Any

from topaz.compiler.resolve.loader import EXTENSION, LoadError
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.manifest import parse_toml, read_package_file
from topaz.packages.package import Package
from topaz.packages.text_files import TOOL_FOLDERS, read_bytes

LOCK_NAME = "topaz.lock"

_Row = dict[str, Any]


def content_hash(folder: str) -> str:
    digest = hashlib.sha256(b"topaz-package-content-v1\n")
    for relative in sorted([MANIFEST_NAME, *_hashed_sources(folder, "")], key=os.fsencode):
        path = os.path.join(folder, relative)
        _refuse_link(path)
        try:
            data = read_bytes(path, path)
        except LoadError as error:
            raise PackageError(error.message) from None
        digest.update(b"%s\0%d\n%s\n" % (os.fsencode(relative), len(data), data))
    return f"sha256:{digest.hexdigest()}"


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def lock_text(package: Package) -> str:
    _verify_contents(package)
    tables = ("".join(f"{key} = {toml_string(value)}\n" for key, value in row.items()) for row in _rows(package))
    return "\n".join(f"[[package]]\n{table}" for table in tables)


def verify_lock(package: Package) -> None:
    path = os.path.normpath(os.path.join(package.root, LOCK_NAME))
    if not os.path.lexists(path):
        raise PackageError(f"`--locked` needs {path}, which does not exist; run `topaz lock`")
    if problem := _lock_problem(parse_toml(read_package_file(path), path), _rows(package)):
        raise PackageError(f"{path} {problem}; run `topaz lock`")
    _verify_contents(package)


def _rows(package: Package) -> list[_Row]:
    manifest = package.manifest
    digest = f"sha256:{hashlib.sha256(manifest.text.encode()).hexdigest()}"
    root = {"name": manifest.name, "version": manifest.version, "source": "root", "manifest_hash": digest}
    dependencies = (manifest.dependencies[name] for name in sorted(manifest.dependencies))
    return [root, *({"name": found.name, "path": found.path, "hash": found.hash} for found in dependencies)]


def _lock_problem(lock: dict[str, Any], expected: list[_Row]) -> str | None:
    rows = lock.get("package")
    if lock.keys() != {"package"} or not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return "is malformed: it must hold only `[[package]]` tables"
    for wanted in expected:
        is_root = wanted is expected[0]
        subject = "the root package" if is_root else f"the dependency `{wanted['name']}`"
        found = [row for row in rows if (row.get("source") == "root") == is_root]
        found = found if is_root else [row for row in found if row.get("name") == wanted["name"]]
        if len(found) != 1:
            return f"must have one row for {subject}, but has {len(found)}"
        for key in wanted | found[0]:
            if key not in wanted:
                return f"has the unknown key `{key}` for {subject}"
            if found[0].get(key) != wanted[key]:
                return f"is stale: the `{key}` of {subject} does not match {MANIFEST_NAME}"
    extra = [row.get("name") for row in rows if row not in expected]
    return f"has a row for `{extra[0]}`, which is not a dependency" if extra else None


def _verify_contents(package: Package) -> None:
    """An indirect dependency needs no row: its hash is in a manifest that a direct one's hash covers."""
    for prefix, mount in package.mounts.items():
        dependency, actual = mount.dependency, content_hash(mount.folder.real)
        if actual != (dependency.hash or "").lower():
            dependant = prefix.rpartition("/")[0]
            place = f" in `{package.mounts[dependant].folder.shown}`" if dependant else ""
            raise PackageError(
                f"the content of `{mount.folder.shown}` no longer matches `dependencies.{dependency.name}.hash`: "
                f"its hash is now {actual}; `topaz lock --update`{place} accepts the change"
            )


def _hashed_sources(root: str, prefix: str) -> Iterator[str]:
    with os.scandir(os.path.join(root, prefix)) as listing:
        entries = [entry for entry in listing if entry.name not in TOOL_FOLDERS]
    for entry in entries:
        _refuse_link(entry.path)
        if entry.is_dir():
            yield from _hashed_sources(root, f"{prefix}{entry.name}/")
        elif entry.name.endswith(EXTENSION):
            yield prefix + entry.name


def _refuse_link(path: str) -> None:
    if os.path.islink(path):
        raise PackageError(f"`{path}` is a symbolic link, which a dependency may not hold")
