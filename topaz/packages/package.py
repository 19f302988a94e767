"""A package with its dependencies mounted, and the loader for its modules."""

import os
import posixpath
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from topaz.compiler.resolve.loader import EXTENSION, LoadError, Segments, locate
from topaz.diagnostics import SourceFile
from topaz.packages import MANIFEST_NAME, PackageError, has_manifest, relative_path
from topaz.packages.disk_loader import DiskLoader, Folder, Overlay
from topaz.packages.manifest import Dependency, Manifest, read_manifest
from topaz.packages.text_files import read_bytes


@dataclass(frozen=True, slots=True)
class Mount:
    dependency: Dependency
    folder: Folder
    """Shown relative to the root package."""
    manifest: Manifest
    prefixes: dict[str, str] = field(default_factory=dict)
    """Where each of its own dependencies is mounted."""

    @property
    def exported_file(self) -> Segments:
        return tuple(self.manifest.exported_module.split("/"))


@dataclass(frozen=True, slots=True)
class Package:
    root: str
    manifest: Manifest
    mounts: dict[str, Mount]
    """By the first segment of their modules' identities.

    That is the name of a direct dependency. A dependency's dependency gets `outer/inner`, which no import can spell.
    """


def open_package(root: str) -> Package:
    """With its path dependencies alone. Versioned ones are mounted by `lock.open_locked`, which verifies them."""
    manifest = require_manifest(root)
    return Package(root, manifest, mount_dependencies(root, manifest, mount, versioned=False))


def require_manifest(root: str) -> Manifest:
    if not has_manifest(root):
        place = "this folder or above it" if root == os.curdir else f"`{root}`"
        raise PackageError(
            f"there is no {MANIFEST_NAME} in {place}: name a {EXTENSION} file, give a package's folder with `--root`, "
            "or start a package with `topaz init`"
        )
    return read_manifest(root)


def is_entry_of(root: str, file: str) -> bool:
    """`file` is relative to the package's folder."""
    try:
        entry = os.path.join(root, read_manifest(root).entry)
    except PackageError:
        # A mistake in the manifest must not free the entry from its capabilities, so any mention of the file counts.
        with suppress(LoadError):
            return os.fsencode(os.path.basename(file)) in read_bytes(os.path.join(root, MANIFEST_NAME), MANIFEST_NAME)
        return False
    return os.path.exists(entry) and os.path.samefile(entry, os.path.join(root, file))


def mount(root: str, dependency: Dependency, shown_root: str = "") -> Mount:
    name, key = dependency.name, f"`dependencies.{dependency.name}`"
    folder = os.path.join(root, dependency.folder)
    if not has_manifest(folder):
        advice = "; `topaz vendor --from DIR` copies it there" if dependency.version else ""
        raise PackageError(f"{key}: there is no {MANIFEST_NAME} in `{dependency.folder}`{advice}")
    manifest = dependency_manifest(dependency, relative_path(os.path.realpath(folder)), dependency.folder)
    for rival, exists in ((f"{name}/", os.path.isdir), (name + EXTENSION, os.path.isfile)):
        if exists(os.path.join(root, rival)):
            raise PackageError(f"{key} conflicts with the package's own `{rival}`: `import {name}` could mean either")
    shown = posixpath.normpath(posixpath.join(shown_root, dependency.folder))
    return Mount(dependency, Folder(os.path.realpath(folder), shown), manifest)


def dependency_manifest(dependency: Dependency, folder: str, shown: str) -> Manifest:
    manifest = read_manifest(folder)
    if problem := mismatch(dependency, manifest):
        raise PackageError(f"`dependencies.{dependency.name}`: the package in `{shown}` {problem}")
    return manifest


def mismatch(dependency: Dependency, manifest: Manifest) -> str | None:
    if manifest.name != dependency.name:
        return f"is named `{manifest.name}`, not `{dependency.name}`"
    if dependency.version not in (None, manifest.version):
        return f"has the version {manifest.version}, not {dependency.version}"
    return None


def mount_dependencies(
    root: str, manifest: Manifest, mount: Callable[[str, Dependency, str], Mount], *, versioned: bool = True
) -> dict[str, Mount]:
    """The root's choice for a name holds everywhere. One folder is mounted once, so that its types stay the same.

    Only path dependencies of path dependencies are followed. For any other, the root must name the package itself.
    """
    mounts = {name: mount(root, found, "") for name, found in manifest.dependencies.items() if versioned or found.path}
    by_folder = {found.folder.real: prefix for prefix, found in mounts.items()}
    pending = deque(mounts.items())
    while pending:
        prefix, outer = pending.popleft()
        for name, dependency in outer.manifest.dependencies.items():
            if name in manifest.dependencies or dependency.version or outer.dependency.version:
                continue
            try:
                inner = mount(outer.folder.real, dependency, outer.folder.shown)
            except PackageError as error:
                raise PackageError(f"in the dependency `{outer.folder.shown}`: {error}") from None
            if inner.folder.real == os.path.realpath(root):
                raise PackageError(f"the dependency `{outer.folder.shown}` depends on this package in turn")
            outer.prefixes[name] = inner_prefix = by_folder.setdefault(inner.folder.real, f"{prefix}/{name}")
            if inner_prefix not in mounts:
                mounts[inner_prefix] = inner
                pending.append((inner_prefix, inner))
    return mounts


class PackageLoader(DiskLoader):
    """`entry` is relative to the package's folder, and defaults to the manifest's.

    Files are named relative to that folder too, after `shown_root`.
    """

    def __init__(
        self, package: Package, entry: str | None = None, overlay: Overlay | None = None, shown_root: str = ""
    ) -> None:
        root = os.path.realpath(package.root)
        super().__init__(os.path.join(root, entry or package.manifest.entry), root, overlay, shown_root)
        self._mounts = package.mounts
        self.dependencies = tuple(package.manifest.dependencies)

    def qualify(self, path: Segments, importer: str) -> Segments:
        """A dependency's own files and dependencies come first for its imports, so it means what it does alone."""
        prefix = importer.partition(".")[0]
        mounted = self._mounts.get(prefix)
        if mounted is None or path[0] in ("std", "topaz"):
            return path
        if path[0] in mounted.prefixes:
            return (mounted.prefixes[path[0]], *path[1:])
        try:
            file = locate(path, partial(self.listing, mounted.folder))
        except LoadError:
            return path
        return (prefix,) if file == mounted.exported_file else (prefix, *path)

    def read_module(self, path: Segments) -> SourceFile:
        mounted = self._mounts.get(path[0])
        if mounted is None:
            return super().read_module(path)
        folder = Folder(mounted.folder.real, posixpath.join(self.root.shown, mounted.folder.shown))
        if len(path) == 1:
            return self.read_file(folder, mounted.exported_file, path[0])
        return self.read_from(folder, path[1:], ".".join(path))
