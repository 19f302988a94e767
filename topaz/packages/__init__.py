"""Programs on disk: source files, the loaders that find them, and packages with their manifests and locks."""

import os

MANIFEST_NAME = "topaz.toml"
VENDOR_FOLDER = "vendor"


class PackageError(Exception):
    """A mistake in a manifest, a lock or a dependency. It has no diagnostic code; its text is the whole report."""


def has_manifest(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, MANIFEST_NAME))


def relative_path(path: str, start: str = os.curdir) -> str:
    """With `/` between its parts. On Windows no relative path leads to another drive, so that one is absolute."""
    try:
        found = os.path.relpath(path, start)
    except ValueError:
        found = os.path.abspath(path)
    return found.replace(os.sep, "/")
