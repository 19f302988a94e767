"""A package with its dependencies mounted, and the loader for its modules."""

import os
import posixpath
from dataclasses import dataclass, replace
from functools import partial

from topaz.diagnostics import SourceFile
from topaz.packages import MANIFEST_NAME, PackageError, has_manifest
from topaz.packages.disk_loader import DiskLoader, Folder, Overlay
from topaz.packages.manifest import Dependency, Manifest, read_manifest
from topaz.resolve.loader import EXTENSION, LoadError, Segments, locate


@dataclass(frozen=True, slots=True)
class Mount:
    dependency: Dependency
    folder: Folder
    manifest: Manifest

    @property
    def exported_file(self) -> Segments:
        return tuple(self.manifest.exported_module.split("/"))


@dataclass(frozen=True, slots=True)
class Package:
    root: str
    manifest: Manifest
    mounts: dict[str, Mount]


def open_package(root: str) -> Package:
    manifest = require_manifest(root)
    return Package(root, manifest, {name: mount(root, found) for name, found in manifest.dependencies.items()})


def require_manifest(root: str) -> Manifest:
    if not has_manifest(root):
        place = "this folder" if root == os.curdir else f"`{root}`"
        raise PackageError(
            f"there is no {MANIFEST_NAME} in {place}: name a {EXTENSION} file, give a package's folder with `--root`, "
            "or start a package with `topaz init`"
        )
    return read_manifest(root)


def mount(root: str, dependency: Dependency) -> Mount:
    name, field = dependency.name, f"`dependencies.{dependency.name}`"
    if dependency.path is None:
        raise PackageError(f"{field} asks for a registry version, but this toolchain supports only path dependencies")
    folder = os.path.join(root, dependency.path)
    if not has_manifest(folder):
        raise PackageError(f"{field}: there is no {MANIFEST_NAME} in `{dependency.path}`")
    manifest = read_manifest(os.path.relpath(os.path.realpath(folder)))
    if manifest.name != name:
        raise PackageError(f"{field}: the package in `{dependency.path}` is named `{manifest.name}`, not `{name}`")
    for rival, exists in ((f"{name}/", os.path.isdir), (name + EXTENSION, os.path.isfile)):
        if exists(os.path.join(root, rival)):
            raise PackageError(f"{field} conflicts with the package's own `{rival}`: `import {name}` could mean either")
    return Mount(dependency, Folder(os.path.realpath(folder), dependency.path), manifest)


class PackageLoader(DiskLoader):
    """`entry` is relative to the package's folder, and defaults to the manifest's.

    Files are named relative to that folder too, after `shown_root`.
    """

    def __init__(
        self, package: Package, entry: str | None = None, overlay: Overlay | None = None, shown_root: str = ""
    ) -> None:
        root = os.path.realpath(package.root)
        super().__init__(os.path.join(root, entry or package.manifest.entry), root, overlay, shown_root)
        self._mounts = {
            name: replace(found, folder=Folder(found.folder.real, posixpath.join(shown_root, found.folder.shown)))
            for name, found in package.mounts.items()
        }

    def qualify(self, path: Segments, importer: str) -> Segments:
        """A dependency's own files come first for its imports, so it means the same here as it does alone."""
        name = importer.partition(".")[0]
        if name not in self._mounts or path[0] in ("std", "topaz", *self._mounts):
            return path
        try:
            file = locate(path, partial(self.listing, self._mounts[name].folder))
        except LoadError:
            return path
        return (name,) if file == self._mounts[name].exported_file else (name, *path)

    def read_module(self, path: Segments) -> SourceFile:
        mounted = self._mounts.get(path[0])
        if mounted is None:
            return super().read_module(path)
        if len(path) == 1:
            return self.read_file(mounted.folder, mounted.exported_file, path[0])
        return self.read_from(mounted.folder, path[1:], ".".join(path))
