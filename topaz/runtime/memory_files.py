"""The host of `topaz test`: what a program writes lives in memory."""

from __future__ import annotations

import posixpath

from topaz.runtime.files import File, FileError, Files, not_found


class MemoryFiles(Files):
    """A program cannot make a folder, so one exists as soon as a file is written under it.

    A file that was not written is looked for `beneath`, which is only ever read.
    """

    def __init__(self, beneath: Files | None = None) -> None:
        self._contents: dict[str, bytes] = {}
        self._beneath = beneath or Files()
        self.last_missing = ""
        """The last path that could not be opened or read."""

    def open(self, path: str, *, create: bool = False) -> File:
        if not create and posixpath.normpath(path) not in self._contents:
            try:
                self._beneath.open(path)
            except FileError:
                self.last_missing = path
                raise not_found(path) from None
        return File(self, path)

    def read_bytes(self, path: str) -> bytes:
        data = self._contents.get(posixpath.normpath(path))
        try:
            return self._beneath.read_bytes(path) if data is None else data
        except FileError:
            self.last_missing = path
            raise FileError(f"cannot read `{path}`") from None

    def write_bytes(self, path: str, data: bytes) -> None:
        self._contents[posixpath.normpath(path)] = data

    def list_dir(self, path: str) -> list[tuple[str, str, int | None]]:
        folder = posixpath.normpath(path)
        prefix = "" if folder == "." else posixpath.join(folder, "")
        try:
            entries, exists = {entry[0]: entry for entry in self._beneath.list_dir(path)}, True
        except FileError:
            entries, exists = {}, not prefix
        for stored, data in self._contents.items():
            name, slash, _ = stored.removeprefix(prefix).partition("/")
            if stored.startswith(prefix) and name not in ("", ".", ".."):
                entries[name] = (name, "directory", None) if slash else (name, "file", len(data))
        if not (exists or entries):
            raise FileError(f"cannot list `{path}`")
        return list(entries.values())
