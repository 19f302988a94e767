"""Programs on disk: source files, the loaders that find them, and packages with their manifests and locks."""

import os

MANIFEST_NAME = "topaz.toml"


class PackageError(Exception):
    """A mistake in a manifest, a lock or a dependency. It has no diagnostic code; its text is the whole report."""


def has_manifest(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, MANIFEST_NAME))
