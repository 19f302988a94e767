"""Copies versioned dependencies from a registry, which is only a folder, into a package's `vendor/`.

All or nothing: every package is read and verified before anything is written, the copies are made in a staging folder,
and the renames that put them in place are undone if one of them, or the lock, fails.
"""

import os
from collections.abc import Mapping
from contextlib import ExitStack

from topaz.packages import VENDOR_FOLDER, PackageError, has_manifest
from topaz.packages.drafts import naming, staging_folder
from topaz.packages.editing import write_lock
from topaz.packages.lock import LOCK_NAME, hash_of, hashed_files
from topaz.packages.manifest import Dependency
from topaz.packages.package import dependency_manifest, require_manifest

_Files = Mapping[str, bytes]


def vendor(root: str, registry: str | None) -> tuple[int, str]:
    """Returns the number of packages and the lock's path. With no registry, `vendor/` is only verified."""
    wanted = require_manifest(root).versioned
    if registry is not None and not os.path.isdir(registry):
        raise PackageError(f"the registry `{registry}` is not a folder")
    _refuse_odd_destinations(root, wanted)
    admitted = {found.folder: _admit(root, registry, found) for found in wanted}
    if registry is None or not admitted:
        return len(wanted), write_lock(root)
    with staging_folder(root) as staging, ExitStack() as undo:
        for number, (folder, files) in enumerate(admitted.items()):
            _copy(files, os.path.join(staging, f"new{number}"), os.path.join(root, folder))
        for number, folder in enumerate(admitted):
            destination = os.path.normpath(os.path.join(root, folder))
            with naming(destination):
                _make_folder(os.path.dirname(destination), undo)
                if os.path.lexists(destination):
                    _rename(destination, os.path.join(staging, f"old{number}"), undo)
                _rename(os.path.join(staging, f"new{number}"), destination, undo)
        lock = write_lock(root)
        undo.pop_all()
    return len(wanted), lock


def _refuse_odd_destinations(root: str, wanted: list[Dependency]) -> None:
    folders = [name for found in wanted for name in (VENDOR_FOLDER, os.path.dirname(found.folder), found.folder)]
    for name in (*folders, LOCK_NAME):
        path = os.path.normpath(os.path.join(root, name))
        is_right_kind, kind = (os.path.isfile, "regular file") if name == LOCK_NAME else (os.path.isdir, "folder")
        if os.path.islink(path):
            raise PackageError(f"`{path}` is a symbolic link, so nothing was written")
        if os.path.lexists(path) and not is_right_kind(path):
            raise PackageError(f"`{path}` is not a {kind}, so nothing was written")


def _admit(root: str, registry: str | None, dependency: Dependency) -> _Files:
    shelf = os.path.join(root, VENDOR_FOLDER) if registry is None else registry
    folder = os.path.normpath(os.path.join(shelf, dependency.name, dependency.version or ""))
    subject = f"`{dependency.name}` {dependency.version}"
    if not has_manifest(folder):
        advice = "; `topaz vendor --from DIR` copies it from a registry" if registry is None else ""
        raise PackageError(f"cannot find {subject}: there is no package in `{folder}`{advice}")
    if os.path.islink(folder):
        raise PackageError(f"`{folder}` is a symbolic link, which a dependency may not be")
    files = hashed_files(folder)
    dependency_manifest(dependency, folder, folder)
    if odd := next((name for name in files if not _is_utf8(name)), None):
        raise PackageError(f"`{os.path.join(folder, odd)}` has a name that is not UTF-8")
    if dependency.hash and dependency.hash.lower() != (actual := hash_of(files)):
        raise PackageError(
            f"the content of {subject} in `{folder}` has the hash {actual}, "
            f"but `dependencies.{dependency.name}.hash` is {dependency.hash}"
        )
    return files


def _is_utf8(name: str) -> bool:
    return os.fsencode(name).decode(errors="ignore").encode() == os.fsencode(name)


def _copy(files: _Files, draft: str, destination: str) -> None:
    for name, data in files.items():
        path = os.path.join(draft, name)
        with naming(os.path.normpath(os.path.join(destination, name))):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)


def _make_folder(path: str, undo: ExitStack) -> None:
    if path and not os.path.isdir(path):
        _make_folder(os.path.dirname(path), undo)
        os.mkdir(path)
        undo.callback(os.rmdir, path)


def _rename(old: str, new: str, undo: ExitStack) -> None:
    os.rename(old, new)
    undo.callback(os.rename, new, old)
