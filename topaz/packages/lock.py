"""Content hashes and `topaz.lock`. Both layouts are the original toolchain's, byte for byte."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from topaz.compiler.resolve.loader import EXTENSION, LoadError
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.manifest import Dependency, Manifest, parse_toml, read_package_file
from topaz.packages.package import Package, mount, mount_dependencies, open_package, require_manifest
from topaz.packages.text_files import TOOL_FOLDERS, read_bytes

LOCK_NAME = "topaz.lock"

_Row = dict[str, Any]


def content_hash(folder: str) -> str:
    return hash_of(hashed_files(folder))


def hashed_files(folder: str) -> dict[str, bytes]:
    """The top manifest and every source, by `/`-separated path."""
    files = {}
    for relative in [MANIFEST_NAME, *_hashed_sources(folder, "")]:
        path = os.path.join(folder, relative)
        _refuse_link(path)
        try:
            files[relative] = read_bytes(path, path)
        except LoadError as error:
            raise PackageError(error.message) from None
    return files


def hash_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256(b"topaz-package-content-v1\n")
    for relative in sorted(files, key=os.fsencode):
        digest.update(b"%s\0%d\n%s\n" % (os.fsencode(relative), len(files[relative]), files[relative]))
    return f"sha256:{digest.hexdigest()}"


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def lock_text(package: Package) -> str:
    _verify_paths(package)
    rows = _rows(package.manifest, lambda found: content_hash(mount(package.root, found).folder.real))
    tables = ("".join(f"{key} = {toml_string(value)}\n" for key, value in row.items()) for row in rows)
    return "\n".join(f"[[package]]\n{table}" for table in tables)


def open_locked(root: str, *, verify_paths: bool = True) -> Package:
    """The package with all its dependencies, once the lock is found to match the manifest and their content."""
    manifest = require_manifest(root)
    path = os.path.normpath(os.path.join(root, LOCK_NAME))
    if not os.path.lexists(path):
        raise PackageError(f"`--locked` needs {path}, which does not exist; run `topaz lock`")
    rows = _read_rows(path)
    hashes = {str(row.get("name")): str(row.get("hash")) for row in rows if row.get("source") != "root"}
    if problem := _lock_problem(rows, _rows(manifest, lambda found: hashes.get(found.name, ""))):
        raise PackageError(f"{path} {problem}; run `topaz lock`")
    package = Package(root, manifest, mount_dependencies(root, manifest, mount))
    for name, mounted in package.mounts.items():
        if mounted.dependency.version and (actual := content_hash(mounted.folder.real)) != hashes[name].lower():
            raise PackageError(
                f"the content of `{mounted.folder.shown}` has the hash {actual}, but {LOCK_NAME} has {hashes[name]}; "
                "`topaz vendor --from DIR` copies the package again"
            )
    if verify_paths:
        _verify_paths(package)
    return package


def open_for_editing(root: str) -> Package:
    """Vendored packages need a valid lock. Path dependencies do not: they may be what is being edited."""
    package = open_package(root)
    return open_locked(root, verify_paths=False) if package.manifest.versioned else package


def _read_rows(path: str) -> list[_Row]:
    lock = parse_toml(read_package_file(path), path)
    rows = lock.get("package")
    if lock.keys() != {"package"} or not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise PackageError(f"{path} is malformed: it must hold only `[[package]]` tables; run `topaz lock`")
    return rows


def _rows(manifest: Manifest, unstated_hash: Callable[[Dependency], str]) -> list[_Row]:
    """`unstated_hash` is asked about a versioned dependency to which the manifest gives no hash."""
    digest = f"sha256:{hashlib.sha256(manifest.text.encode()).hexdigest()}"
    rows = [{"name": manifest.name, "version": manifest.version, "source": "root", "manifest_hash": digest}]
    for name, found in sorted(manifest.dependencies.items()):
        origin = {"version": found.version, "source": "registry"} if found.version else {"path": found.folder}
        rows.append({"name": name, **origin, "hash": found.hash or unstated_hash(found)})
    return rows


def _lock_problem(rows: list[_Row], expected: list[_Row]) -> str | None:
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


def _verify_paths(package: Package) -> None:
    """An indirect dependency needs no row: its hash is in a manifest that a direct one's hash covers."""
    for prefix, mounted in package.mounts.items():
        dependency = mounted.dependency
        if dependency.path and (actual := content_hash(mounted.folder.real)) != (dependency.hash or "").lower():
            dependant = prefix.rpartition("/")[0]
            place = f" in `{package.mounts[dependant].folder.shown}`" if dependant else ""
            raise PackageError(
                f"the content of `{mounted.folder.shown}` no longer matches `dependencies.{dependency.name}.hash`: "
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
