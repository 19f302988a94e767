"""A host's authority over files. `disk` and `memory_files` have the hosts that grant some."""

from __future__ import annotations

from topaz.runtime.values import Opaque


class FileError(Exception):
    """A failed operation. Its text is the program's `Err` payload."""


class File(Opaque):
    """An open file has no cursor: each operation takes the whole content, from or to a `target` of its host."""

    __slots__ = ("closed", "files", "readable", "target", "writable")
    type_name = "File"

    def __init__(self, files: Files, target: str, readable: bool = True, writable: bool = True) -> None:
        self.files = files
        self.target = target
        self.readable = readable
        self.writable = writable
        self.closed = False

    def render(self) -> str:
        return "<file>"

    def read(self) -> str:
        self._require(self.readable, "readable")
        try:
            return self.files.load(self.target).decode()
        except UnicodeDecodeError:
            raise FileError("stream did not contain valid UTF-8") from None

    def write(self, text: str) -> None:
        self._require(self.writable, "writable")
        self.files.store(self.target, text.encode(errors="surrogatepass"))

    def close(self) -> None:
        self.closed = True

    def _require(self, granted: bool, right: str) -> None:
        if self.closed:
            raise FileError("file is closed")
        if not granted:
            raise FileError(f"file is not {right} by package fs capabilities")


class Files:
    """The no-capability host, and the interface of the others. A `path` is as the program gave it."""

    def open(self, path: str, *, create: bool = False) -> File:
        """With `create`, the file need not exist yet, but its folder must. It is made by the first write."""
        raise _denied("open")

    def read_bytes(self, path: str) -> bytes:
        raise _denied("read_bytes")

    def write_bytes(self, path: str, data: bytes) -> None:
        raise _denied("write_bytes")

    def list_dir(self, path: str) -> list[tuple[str, str, int | None]]:
        """The name, kind and, for a file, size of each entry, in any order."""
        raise _denied("list_dir")

    def load(self, target: str) -> bytes:
        """The content of a file that `open` has already allowed."""
        return self.read_bytes(target)

    def store(self, target: str, data: bytes) -> None:
        self.write_bytes(target, data)


def not_found(path: str) -> FileError:
    return FileError(f"cannot open `{path}`: not found")


def _denied(operation: str) -> FileError:
    return FileError(f"no-capability host denies `{operation}`")
