"""One writer at a time in a workspace, among all threads and processes. A process that is killed lets go."""

import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from topaz.workspace.errors import WorkspaceError

PATIENCE_SECONDS = 30.0

_POLL_SECONDS = 0.005


class WriteLock:
    """It locks the root folder itself, which needs no file and also binds those who use another data folder.

    Where a folder cannot be locked (Windows, NFS), SQLite locks `spare_file` instead.
    """

    def __init__(self, root: str, spare_file: str) -> None:
        self._root = root
        self._spare_file = spare_file
        self._threads = threading.RLock()
        self._releases: list[Callable[[], None]] = []

    def __enter__(self) -> None:
        if not self._threads.acquire(timeout=PATIENCE_SECONDS):
            raise _busy()
        try:
            self._releases.append((lambda: None) if self._releases else self._lock_folder() or self._lock_file())
        except BaseException:
            self._threads.release()
            raise

    def __exit__(self, *_: object) -> None:
        try:
            self._releases.pop()()
        finally:
            self._threads.release()

    def _lock_folder(self) -> Callable[[], None] | None:
        if sys.platform == "win32":
            return None
        import fcntl

        try:
            descriptor = os.open(self._root, os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            return None
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_POLL_SECONDS)
            except OSError:
                os.close(descriptor)
                return None
            else:
                return partial(os.close, descriptor)
        os.close(descriptor)
        raise _busy()

    def _lock_file(self) -> Callable[[], None]:
        try:
            os.makedirs(os.path.dirname(self._spare_file), mode=0o700, exist_ok=True)
            db = sqlite3.connect(self._spare_file, timeout=PATIENCE_SECONDS, isolation_level=None)
            db.execute("BEGIN EXCLUSIVE")
        except (sqlite3.Error, OSError) as error:
            raise WorkspaceError("store_error", f"cannot lock {self._spare_file}: {error}") from None
        return db.close


def _busy() -> WorkspaceError:
    return WorkspaceError("store_error", f"another writer has held the workspace for {PATIENCE_SECONDS:g} s; try again")
