"""Saves walking a folder in which nothing has happened, by Linux's inotify.

Each folder is watched before it is listed. The kernel queues an event before the call that caused it returns, so an
empty queue means that the last scan still holds. The libraries that watch on every system hand their events over a
moment later, and a question asked in that moment would miss an edit. Wherever the queue cannot be trusted, every scan
walks.
"""

import ctypes
import os
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress

from topaz.workspace.disk.files import Scan

# From IN_MODIFY to IN_MOVE_SELF in <sys/inotify.h>, less the opening and closing of a file that is only read.
_CHANGES = 0xFCE
# ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlayfs. A network or FUSE disk does not tell what another machine does.
_LOCAL_FILE_SYSTEMS = (0xEF53, 0x58465342, 0x9123683E, 0xF2F52010, 0x2FC12FC1, 0x01021994, 0x794C7630)
# No event tells of a new mount, or of a write through a memory map or through a new hard link outside the folder.
_TRUSTED_SECONDS = 30


class Watch:
    """One thread at a time may use it."""

    def __init__(self, root: str, walk: Callable[..., Scan]) -> None:
        """`walk` is like `Workspace.scan`."""
        self._root, self._walk = root, walk
        self._last = Scan()
        self._trusted_until = -1.0
        self._queue = -1
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue >= 0:
            weakref.finalize(self, os.close, self._queue)

    def scan(self, *, afresh: bool = False) -> Scan:
        """The same object for as long as nothing has happened."""
        if self._queue < 0:
            return self._walk()
        if self._take_events() or afresh or time.monotonic() > self._trusted_until:
            self._trusted_until, watched = -1.0, [self._watch("")]
            self._last = self._walk(entering=lambda folder: watched.append(self._watch(folder)))
            if all(watched) and not (self._last.problems or self._last.has_hard_links):
                self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return self._last

    def _watch(self, folder: str) -> bool:
        location = os.fsencode(os.path.join(self._root, folder))
        status = (ctypes.c_ulong * 32)()  # room for a `struct statfs`, which begins with the kind of file system
        if self._libc.statfs(location, status) or status[0] not in _LOCAL_FILE_SYSTEMS:
            return False
        return bool(self._libc.inotify_add_watch(self._queue, location, _CHANGES) >= 0)

    def _take_events(self) -> bool:
        """Whether there were any. A queue that has overflowed holds one that says so."""
        were_any = False
        with suppress(BlockingIOError):
            while os.read(self._queue, 1 << 16):
                were_any = True
        return were_any
