"""Where the tools put what is not yet ready to replace a user's files, and how a killed run's leavings are cleared."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from topaz.runtime.atomic import DRAFT_NAME

_STAGING_NAME = r"\.topaz-[0-9a-f]{16}\.staging"


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """An error names this file. By itself it would name a draft, or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextmanager
def staging_folder(parent: str) -> Iterator[str]:
    """An empty folder on the same file system as `parent`, so that a rename out of it is atomic."""
    import shutil

    clear_drafts(parent)
    for stray in _matching(parent, _STAGING_NAME):
        shutil.rmtree(stray, ignore_errors=True)
    staging = os.path.join(parent, f".topaz-{os.urandom(8).hex()}.staging")
    with naming(parent):
        os.mkdir(staging)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def clear_drafts(folder: str) -> None:
    """Removes the drafts of `write_atomically`. A writer that is still alive makes its draft again."""
    for draft in _matching(folder, DRAFT_NAME):
        with suppress(OSError):
            os.unlink(draft)


def _matching(folder: str, pattern: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if re.fullmatch(pattern, name)]
    except OSError:
        return []
