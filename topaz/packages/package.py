"""A package with its dependencies mounted, and the loader for its modules."""

import os
import posixpath
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from topaz.compiler.resolve.loader import EXTENSION, LoadError, Segments, locate
from topaz.diagnostics import SourceFile
from topaz.packages import MANIFEST_NAME, PackageError, has_manifest
from topaz.packages.disk_loader import DiskLoader, Folder, Overlay
from topaz.packages.manifest import Dependency, Manifest, read_manifest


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
    manifest = require_manifest(root)
    return Package(root, manifest, mount_dependencies(root, manifest, mount))


def require_manifest(root: str) -> Manifest:
    if not has_manifest(root):
        place = "this folder" if root == os.curdir else f"`{root}`"
        raise PackageError(
            f"there is no {MANIFEST_NAME} in {place}: name a {EXTENSION} file, give a package's folder with `--root`, "
            "or start a package with `topaz init`"
        )
    return read_manifest(root)


def mount(root: str, dependency: Dependency, shown_root: str = "") -> Mount:
    name, key = dependency.name, f"`dependencies.{dependency.name}`"
    if dependency.path is None:
        raise PackageError(f"{key} asks for a registry version, but this toolchain supports only path dependencies")
    folder = os.path.join(root, dependency.path)
    if not has_manifest(folder):
        raise PackageError(f"{key}: there is no {MANIFEST_NAME} in `{dependency.path}`")
    manifest = read_manifest(os.path.relpath(os.path.realpath(folder)))
    if manifest.name != name:
        raise PackageError(f"{key}: the package in `{dependency.path}` is named `{manifest.name}`, not `{name}`")
    for rival, exists in ((f"{name}/", os.path.isdir), (name + EXTENSION, os.path.isfile)):
        if exists(os.path.join(root, rival)):
            raise PackageError(f"{key} conflicts with the package's own `{rival}`: `import {name}` could mean either")
    shown = posixpath.normpath(posixpath.join(shown_root, dependency.path))
    return Mount(dependency, Folder(os.path.realpath(folder), shown), manifest)


def mount_dependencies(
    root: str, manifest: Manifest, mount: Callable[[str, Dependency, str], Mount]
) -> dict[str, Mount]:
    """The root's choice for a name holds everywhere. One folder is mounted once, so that its types stay the same."""
    mounts = {name: mount(root, found, "") for name, found in manifest.dependencies.items()}
    by_folder = {found.folder.real: prefix for prefix, found in mounts.items()}
    pending = deque(mounts.items())
    while pending:
        prefix, outer = pending.popleft()
        for name, dependency in outer.manifest.dependencies.items():
            if name in mounts:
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
