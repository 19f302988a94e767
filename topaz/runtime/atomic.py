"""Replacing a file's content so that a failure leaves the old content whole."""

from __future__ import annotations

import errno
import os
import stat

# `/dev/stdout` can lead to a regular file that a shell holds open, and which must stay that same file.
_DEVICE_FOLDERS = ("/dev/std", "/dev/fd/", "/proc/")

DRAFT_NAME = r"\.topaz-[0-9a-f]{16}\.tmp"


def write_atomically(path: str | os.PathLike[str], data: bytes, *, keep_hard_links: bool = True) -> None:
    """Creates or replaces a file, through any symbolic link, keeping its permissions. Raises `OSError`.

    To keep a file's hard links it must be written in place, where a kill can tear it.
    """
    path = os.fspath(path)
    try:
        # Opening it asks the system whether this file may be written, which a rename in its folder would not.
        descriptor = os.open(path, os.O_WRONLY | getattr(os, "O_BINARY", 0))
    except FileNotFoundError:
        if not path or not os.path.isdir(os.path.dirname(path) or "."):
            raise
        _replace(os.path.realpath(path), data, None)
        return
    try:
        old = os.fstat(descriptor)
        if not stat.S_ISREG(old.st_mode):
            _write_all(descriptor, data)
            return
        if (keep_hard_links and old.st_nlink > 1) or path.startswith(_DEVICE_FOLDERS):
            _overwrite(descriptor, data, old.st_size)
            return
    finally:
        os.close(descriptor)
    try:
        _replace(os.path.realpath(path), data, old)
    except OSError as error:
        # A writable file may sit in a folder that is not, belong to someone else, or be a mount point.
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
            raise
        with open(path, "r+b", buffering=0) as file:
            _overwrite(file.fileno(), data, old.st_size)


def _replace(target: str, data: bytes, old: os.stat_result | None) -> None:
    draft = os.path.join(os.path.dirname(target), f".topaz-{os.urandom(8).hex()}.tmp")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    try:
        try:
            _write_all(descriptor, data)
            if old:
                _inherit_access(descriptor, old)
                os.fsync(descriptor)
        finally:
            os.close(descriptor)
        os.replace(draft, target)
    except BaseException as error:
        if os.path.lexists(draft):
            os.unlink(draft)
        elif isinstance(error, FileNotFoundError):
            return _replace(target, data, old)  # another command took the draft for a stray, and cleared it
        raise


def _inherit_access(descriptor: int, old: os.stat_result) -> None:
    new = os.fstat(descriptor)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        os.fchown(descriptor, old.st_uid, old.st_gid)
    if new.st_mode != old.st_mode:
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _overwrite(descriptor: int, data: bytes, old_size: int) -> None:
    """For a file that cannot be swapped. It grows first, so that a full disk shows before any old byte is lost."""
    try:
        os.lseek(descriptor, old_size, os.SEEK_SET)
        _write_all(descriptor, data[old_size:])
    except BaseException:
        os.ftruncate(descriptor, old_size)
        raise
    os.lseek(descriptor, 0, os.SEEK_SET)
    _write_all(descriptor, data[:old_size])
    os.ftruncate(descriptor, len(data))


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
