"""Reads a Topaz program from a workspace. This runs in a checker process, never in the server's or in a worker.

It reads through the file layer and obeys the scope, so an import can reach no more than a tool could.
"""

import os
import posixpath
from contextlib import suppress
from dataclasses import replace

from topaz.compiler.resolve.loader import LoadError, Segments, identity_of
from topaz.diagnostics import Code, SourceFile
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.disk_loader import Folder
from topaz.packages.manifest import Dependency, Manifest, is_absolute, parse_manifest
from topaz.packages.package import Mount, PackageLoader, mismatch, mount_dependencies
from topaz.packages.roots import likeliest_root
from topaz.packages.text_files import MAX_SOURCE_BYTES, decode
from topaz.sandbox.sources import Project
from topaz.workspace.disk.files import Files
from topaz.workspace.disk.paths import folders_around, nfc
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.policy import Policy


def loader(project: Project) -> "WorkspaceLoader":
    return WorkspaceLoader(project)


class WorkspaceLoader(PackageLoader):
    """The module root is the nearest package around the entry, or else the workspace, unless the entry's imports are
    found from a folder inside it.

    A file's name is its path in the workspace, and the texts of `project.overlay` stand in for files by that name.
    """

    def __init__(self, project: Project) -> None:
        self._files = Files(project.settings["root"])
        self._policy = Policy("read", tuple(project.settings["directories"]))
        self._unreachable: dict[str, str] = {}
        self._mounts = {}
        self._listings = {}
        self._own_files = set()
        root = self._module_root(project)
        beside = {posixpath.join(root, name): text for name, text in project.settings.get("beside", {}).items()}
        self._overlay = beside | dict(project.overlay)
        self.root = self._folder(root, root)
        self.entry_name = project.entry
        self._entry_segments = tuple(project.entry.removeprefix(root and root + "/").split("/"))
        self.entry_identity = identity_of(self._entry_segments)

    def _module_root(self, project: Project) -> str:
        around = list(folders_around(project.entry))
        package = next(filter(self._has_manifest, around), None)
        if package is not None or project.settings.get("beside"):
            return package or ""

        def holds(root: str, file: str) -> bool:
            path = posixpath.join(root, file)
            return path in project.overlay or (self._policy.covers(path) and self._exists(path))

        self._overlay = project.overlay
        with suppress(LoadError):
            return likeliest_root(self._text(project.entry), ["", *around[:-1]], holds)
        return ""

    def read_entry(self) -> SourceFile:
        if self._has_manifest(self.root.shown) and self._policy.covers(posixpath.join(self.root.shown, MANIFEST_NAME)):
            try:
                self._mounts = mount_dependencies(self.root.real, self._manifest(self.root.shown), self._mount)
            except (PackageError, WorkspaceError) as error:
                raise LoadError(Code.UNREADABLE_SOURCE, f"cannot use the package's manifest: {error}") from None
        return self.read_file(self.root, self._entry_segments, self.entry_identity)

    def read_module(self, path: Segments) -> SourceFile:
        mounted = self._mounts.get(path[0])
        if mounted is None:
            return self.read_from(self.root, path, ".".join(path))
        if problem := self._unreachable.get(mounted.folder.real):
            raise LoadError(Code.MODULE_NOT_FOUND, f"cannot use the dependency `{mounted.dependency.name}`: {problem}")
        return super().read_module(path)

    def listing(self, folder: Folder, segments: Segments, want_folders: bool) -> frozenset[str]:
        key = "/".join(filter(None, (self._path_of(folder.real), *segments))), want_folders
        if key not in self._listings:
            self._listings[key] = frozenset(self._list(*key))
        return self._listings[key]

    def _list(self, path: str, want_folders: bool) -> set[str]:
        prefix = path and path + "/"
        unsaved = (name.removeprefix(prefix).split("/") for name in self._overlay if name.startswith(prefix))
        names = {rest[0] for rest in unsaved if (len(rest) > 1) == want_folders}
        reachable = self._policy.leads_into_scope if want_folders else self._policy.covers
        with suppress(OSError, WorkspaceError), self._files.folder(path) as opened:
            for entry in opened.entries():
                name = nfc(entry.name)
                # A link is listed so that reading it can say why it is refused.
                fits = entry.is_symlink() or entry.is_dir(follow_symlinks=False) == want_folders
                if fits and not name.startswith(".") and reachable(prefix + name):
                    names.add(name)
        return names

    def _read(self, folder: Folder, segments: Segments, identity: str, name: str) -> SourceFile:
        if folder is self.root:
            self._own_files.add(name)
        return SourceFile(name, self._text(name))

    def _text(self, name: str) -> str:
        if name in self._overlay:
            return self._overlay[name]
        try:
            return decode(self._files.read(self._policy.admit(name), MAX_SOURCE_BYTES).data, name)
        except WorkspaceError as error:
            outside = error.code in ("symlink", "out_of_scope", "invalid_path")
            raise LoadError(Code.OUTSIDE_ROOT if outside else Code.UNREADABLE_SOURCE, error.message) from None

    def _mount(self, root: str, dependency: Dependency, shown_root: str) -> Mount:
        """One that is out of reach is an error only for a program that imports it."""
        relative = dependency.folder
        path = posixpath.normpath(posixpath.join(self._path_of(root), relative))
        folder = self._folder(path, posixpath.normpath(posixpath.join(shown_root, relative)))
        try:
            if is_absolute(relative) or path.split("/")[0] == "..":
                raise PackageError("it is not a folder inside the workspace")
            manifest = self._manifest("" if path == "." else path)
            if problem := mismatch(dependency, manifest):
                raise PackageError(f"the package in `{relative}` {problem}")
        except (PackageError, WorkspaceError) as error:
            folder = Folder(f"unreachable {len(self._unreachable)}", folder.shown)
            self._unreachable[folder.real] = str(error)
            manifest = replace(self._manifest(self.root.shown), dependencies={})
        return Mount(dependency, folder, manifest)

    def _manifest(self, folder: str) -> Manifest:
        path = self._policy.admit(posixpath.join(folder, MANIFEST_NAME))
        return parse_manifest(self._files.read(path).text, path)

    def _has_manifest(self, folder: str) -> bool:
        return self._exists(posixpath.join(folder, MANIFEST_NAME))

    def _exists(self, path: str) -> bool:
        with suppress(WorkspaceError):
            return self._files.stamp(path) is not None
        return False

    def _folder(self, path: str, shown: str) -> Folder:
        return Folder(os.path.normpath(os.path.join(self._files.root, path)), shown)

    def _path_of(self, location: str) -> str:
        path = os.path.relpath(location, self._files.root).replace(os.sep, "/")
        return "" if path == "." else path
