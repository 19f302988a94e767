"""Hosts with real files: all of them, or those that a package's manifest grants."""

from __future__ import annotations

import errno
import os

from topaz.runtime.atomic import write_atomically
from topaz.runtime.files import File, FileError, Files, not_found

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    StrPath = str | os.PathLike[str]


class DiskFiles(Files):
    """Unrestricted. A relative path starts at the working directory."""

    def open(self, path: str, *, create: bool = False) -> File:
        _require_present(path, path, create)
        return File(self, path)

    def read_bytes(self, path: str) -> bytes:
        return self.load(path)

    def write_bytes(self, path: str, data: bytes) -> None:
        self.store(path, data)

    def list_dir(self, path: str) -> list[tuple[str, str, int | None]]:
        return _entries(path, path)

    def load(self, target: str) -> bytes:
        try:
            with open(target, "rb") as file:
                return file.read()
        except (OSError, ValueError) as error:
            raise _system_failure(error) from None

    def store(self, target: str, data: bytes) -> None:
        try:
            write_atomically(target, data)
        except (OSError, ValueError) as error:
            raise _system_failure(error) from None


class PackageFiles(DiskFiles):
    """Only what lies under a `read` or `write` root, both as the path is spelled and where it really leads."""

    def __init__(self, root: StrPath, read: Iterable[StrPath], write: Iterable[StrPath]) -> None:
        self._root = os.path.abspath(root)
        self._read_roots = [self._joined(path) for path in read]
        self._write_roots = [self._joined(path) for path in write]

    def open(self, path: str, *, create: bool = False) -> File:
        file = self._authorize(path)
        _require_present(file.target, path, create)
        return file

    def read_bytes(self, path: str) -> bytes:
        return self.load(self._target(path, "read"))

    def write_bytes(self, path: str, data: bytes) -> None:
        self.store(self._target(path, "write"), data)

    def list_dir(self, path: str) -> list[tuple[str, str, int | None]]:
        return _entries(self._target(path, "list"), path)

    def _joined(self, path: StrPath) -> str:
        return os.path.abspath(os.path.join(self._root, path))

    def _target(self, path: str, operation: str) -> str:
        file = self._authorize(path)
        if not (file.writable if operation == "write" else file.readable):
            raise _not_permitted(operation, path)
        return file.target

    def _authorize(self, path: str) -> File:
        spelled = self._joined(path)
        kinds = (self._read_roots, self._write_roots)
        matched = [roots if _is_under(spelled, roots) else [] for roots in kinds]
        # Some Python versions cut a path at a NUL when they normalise it.
        if "\0" in path or not any(matched):
            raise _not_permitted("open", path)
        try:
            real = os.path.realpath(spelled)
        except (OSError, ValueError) as error:
            raise _system_failure(error) from None
        readable, writable = (_is_under(real, self._real_roots(roots)) for roots in matched)
        if not readable and not writable:
            raise FileError(f"cannot open `{path}`: resolves outside package fs capabilities")
        return File(self, real, readable, writable)

    def _real_roots(self, roots: list[str]) -> list[str]:
        package = [os.path.realpath(self._root)]
        return [real for real in map(os.path.realpath, roots) if _is_under(real, package)]


def _is_under(path: str, roots: list[str]) -> bool:
    return any(path == root or path.startswith(os.path.join(root, "")) for root in roots)


def _require_present(target: str, path: str, create: bool) -> None:
    try:
        os.stat(target)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        if not (create and target and os.path.isdir(os.path.dirname(target) or ".")):
            raise not_found(path) from None
    except OSError as error:
        raise _system_failure(error) from None


def _entries(target: str, path: str) -> list[tuple[str, str, int | None]]:
    try:
        with os.scandir(target) as found:
            return [(_unicode_name(entry, path), *_kind_and_size(entry)) for entry in found]
    except (OSError, ValueError) as error:
        raise _system_failure(error) from None


def _unicode_name(entry: os.DirEntry[str], path: str) -> str:
    try:
        return os.fsencode(entry.name).decode()
    except UnicodeError:
        raise FileError(f"cannot list `{path}`: directory entry name is not valid Unicode") from None


def _kind_and_size(entry: os.DirEntry[str]) -> tuple[str, int | None]:
    if entry.is_symlink():
        return "symlink", None
    if entry.is_file():
        return "file", entry.stat().st_size
    return "directory" if entry.is_dir() else "other", None


def _not_permitted(operation: str, path: str) -> FileError:
    return FileError(f"cannot {operation} `{path}`: not permitted by package fs capabilities")


def _system_failure(error: OSError | ValueError) -> FileError:
    """Python raises `ValueError` for a path that it cannot pass to the system, such as one with a NUL."""
    number = (error.errno if isinstance(error, OSError) else None) or errno.EINVAL
    return FileError(f"{os.strerror(number)} (os error {number})")
