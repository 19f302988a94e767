"""Walks down from a workspace's root one open folder at a time, so that no symbolic link is ever followed.

Checking a path and then using it leaves a moment in which a link can be swapped in. Here each step opens one name
inside a folder that is already open, and refuses links as it does so. Windows has no such calls: there each step is
checked just before it is taken.
"""

import errno
import os
import stat
from contextlib import suppress
from typing import NamedTuple

from topaz.workspace.disk.paths import nfc
from topaz.workspace.errors import WorkspaceError

HAS_DESCRIPTORS = os.open in os.supports_dir_fd and os.scandir in os.supports_fd
NO_FOLLOW: int = getattr(os, "O_NOFOLLOW", 0)

_FOLDER_FLAGS = os.O_RDONLY | NO_FOLLOW | getattr(os, "O_DIRECTORY", 0)
_JUNCTION = 0xA0000003


class Folder(NamedTuple):
    """Give `at(name)` and `descriptor`, as `dir_fd`, to a function of `os`."""

    descriptor: int | None
    location: str

    @staticmethod
    def open(location: str) -> "Folder":
        return Folder(None, "").enter(location)

    def at(self, name: str) -> str:
        return os.path.join(self.location, name) if self.descriptor is None else name

    def status(self, name: str) -> os.stat_result:
        return os.stat(self.at(name), dir_fd=self.descriptor, follow_symlinks=False)

    def own_status(self) -> os.stat_result:
        return os.stat(self.location if self.descriptor is None else self.descriptor)

    def entries(self) -> list[os.DirEntry[str]]:
        with os.scandir(self.location if self.descriptor is None else self.descriptor) as listing:
            return list(listing)

    def spelling(self, name: str) -> str:
        """How the disk spells a name that is in NFC. One that is absent comes back as it is."""
        try:
            self.status(name)
        except FileNotFoundError:
            if not name.isascii():
                return min((entry.name for entry in self.entries() if nfc(entry.name) == name), default=name)
        return name

    def real_name(self, name: str) -> str | None:
        """The name, in NFC, under which the folder lists what `name` opens. None if it opens nothing."""
        try:
            status = self.status(self.spelling(name))
        except FileNotFoundError:
            return None
        if os.name != "nt" and not os.path.lexists(os.path.join(self.location, name.swapcase())):
            return name  # this file system tells cases apart, so the folder need not be listed
        listed = {nfc(entry.name): entry.name for entry in self.entries()}
        if name in listed:
            return name
        # Hard links share an inode, so a name that differs only in case is asked first.
        for real in sorted(listed, key=lambda real: real.casefold() != name.casefold()):
            with suppress(OSError):
                if os.path.samestat(self.status(listed[real]), status):
                    return real
        return None

    def enter(self, name: str) -> "Folder":
        """The caller closes it. A link raises `OSError` with `ELOOP`."""
        location = os.path.join(self.location, name)
        if not HAS_DESCRIPTORS:
            if not stat.S_ISDIR(self.refuse_link(name).st_mode):
                raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
            return Folder(None, location)
        try:
            return Folder(os.open(self.at(name), _FOLDER_FLAGS, dir_fd=self.descriptor), location)
        except NotADirectoryError:
            self.refuse_link(name)  # Linux says the same of a link as of a file
            raise

    def refuse_link(self, name: str) -> os.stat_result:
        status = self.status(name)
        if is_link(status):
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
        return status

    def sync(self) -> None:
        """Makes a rename in it last through a power cut, on the file systems that can."""
        if self.descriptor is not None:
            with suppress(OSError):
                os.fsync(self.descriptor)

    def close(self) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_held_open(error: OSError) -> bool:
    """Windows says no more than "access denied" of a file that another program has open."""
    return os.name == "nt" and isinstance(error, PermissionError)


def linked(path: str) -> WorkspaceError:
    return WorkspaceError("symlink", f"{path!r} is a symbolic link or lies behind one, and links are not followed")


def explain(error: OSError, path: str, action: str = "read") -> WorkspaceError:
    if error.errno in (errno.ELOOP, errno.EMLINK):
        return linked(path)
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return WorkspaceError("not_found", f"there is no file {path!r}")
    if error.errno == errno.EEXIST:
        return WorkspaceError("already_exists", f"{path!r} already exists")
    if error.errno == errno.ENAMETOOLONG:
        return WorkspaceError("invalid_path", f"a name in {path[:220]!r} is too long for this file system")
    cause = "another program has it open, or it is read-only; close it there and try again"
    cause = cause if is_held_open(error) and action != "list" else error.strerror or str(error)
    return WorkspaceError("io_error", f"cannot {action} {path!r}: {cause}")
