"""The steps by which a file is replaced whole: a hidden draft is written and synced, and then takes the file's name."""

import errno
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from topaz.workspace.disk.folders import HAS_DESCRIPTORS, Folder, is_held_open

BINARY: int = getattr(os, "O_BINARY", 0)

_T = TypeVar("_T")
# A virus scanner or a sync client lets go of a file within moments.
_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def patiently(action: Callable[[], _T]) -> _T:
    """Tries again for a while if another program has the file open, which on Windows stops others from using it."""
    for pause in _PAUSES_SECONDS:
        try:
            return action()
        except OSError as error:
            if not is_held_open(error):
                raise
        time.sleep(pause)
    return action()


def draft_name(ticket: str) -> str:
    return f".topaz-{ticket}.tmp"


def write_draft(folder: Folder, draft: str, data: bytes, old: os.stat_result | None, mode: int) -> None:
    remove(folder, draft)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY
    descriptor = os.open(folder.at(draft), flags, mode, dir_fd=folder.descriptor)
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(descriptor, rest) :]
        if old and HAS_DESCRIPTORS:
            # Only root may give a file away, but a member of its group may keep the group.
            for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):
                    os.fchown(descriptor, *owner)
            if os.fstat(descriptor).st_mode != old.st_mode:
                os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def publish(folder: Folder, draft: str, name: str, *, replace: bool) -> None:
    source, target, within = folder.at(draft), folder.at(name), folder.descriptor
    if not replace:
        try:
            # Unlike a rename, a link fails if a file has appeared at the target.
            os.link(source, target, src_dir_fd=within, dst_dir_fd=within, follow_symlinks=not HAS_DESCRIPTORS)
            return
        except OSError as error:
            if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EINVAL):  # FAT has no links
                raise
    os.replace(source, target, src_dir_fd=within, dst_dir_fd=within)


def remove(folder: Folder, name: str) -> None:
    with suppress(OSError):
        os.unlink(folder.at(name), dir_fd=folder.descriptor)
