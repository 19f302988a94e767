"""The host of `topaz test`: files that live in memory and start empty."""

from __future__ import annotations

import posixpath

from topaz.runtime.files import File, FileError, Files, not_found


class MemoryFiles(Files):
    """A program cannot make a folder, so one exists as soon as a file is written under it."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def open(self, path: str, *, create: bool = False) -> File:
        if not create and posixpath.normpath(path) not in self._contents:
            raise not_found(path)
        return File(self, path)

    def read_bytes(self, path: str) -> bytes:
        data = self._contents.get(posixpath.normpath(path))
        if data is None:
            raise FileError(f"cannot read `{path}`")
        return data

    def write_bytes(self, path: str, data: bytes) -> None:
        self._contents[posixpath.normpath(path)] = data

    def list_dir(self, path: str) -> list[tuple[str, str, int | None]]:
        folder = posixpath.normpath(path)
        prefix = "" if folder == "." else posixpath.join(folder, "")
        entries: dict[str, tuple[str, str, int | None]] = {}
        for stored, data in self._contents.items():
            name, slash, _ = stored.removeprefix(prefix).partition("/")
            if stored.startswith(prefix) and name not in ("", ".", ".."):
                entries[name] = (name, "directory", None) if slash else (name, "file", len(data))
        if prefix and not entries:
            raise FileError(f"cannot list `{path}`")
        return list(entries.values())
