"""`FS` and `File`. What they may reach is up to the host."""

from __future__ import annotations

from topaz.runtime.files import File, FileError
from topaz.runtime.host import Host
from topaz.runtime.library.common import optional
from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, OK, Value, structural_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from topaz.runtime.library.paths import Path

FS = Table("FS")
FILE = Table("File")

_ENTRY = structural_shape("kind", "name", "sizeBytes")


def _attempt(operation: Callable[[], Value]) -> Value:
    try:
        return (OK, operation())
    except FileError as error:
        return (ERR, str(error))


def _text(path: str | Path) -> str:
    return path if isinstance(path, str) else path.text()


@FS.function("readText(path: string | Path) -> Result<string, string>", uses_host=True)
def read_text(host: Host, path: str | Path) -> Value:
    """A whole file as text. It must be UTF-8; line ends and a byte-order mark are kept as they are."""
    return _attempt(lambda: host.files.open(_text(path)).read())


@FS.function("writeText(path: string | Path, text: string) -> Result<(), string>", uses_host=True)
def write_text(host: Host, path: str | Path, text: str) -> Value:
    """Creates a file or replaces its whole content. It makes no folder. A failed write leaves the old file whole."""
    return _attempt(lambda: host.files.open(_text(path), create=True).write(text))


@FS.function("readBytes(path: string | Path) -> Result<Bytes, string>", uses_host=True)
def read_bytes(host: Host, path: str | Path) -> Value:
    """A whole file as bytes."""
    return _attempt(lambda: host.files.read_bytes(_text(path)))


@FS.function("writeBytes(path: string | Path, bytes: Bytes) -> Result<(), string>", uses_host=True)
def write_bytes(host: Host, path: str | Path, data: bytes) -> Value:
    """As `writeText`, for bytes."""
    return _attempt(lambda: host.files.write_bytes(_text(path), data))


@FS.function(
    "list(path: string | Path) -> Result<Array<{ kind: string, name: string, sizeBytes: Option<int> }>, string>",
    uses_host=True,
)
def list_folder(host: Host, path: str | Path) -> Value:
    """A folder's entries, by name. `kind` is `file`, `directory`, `symlink` or `other`; only a file has a size."""
    return _attempt(
        lambda: [(_ENTRY, kind, name, optional(size)) for name, kind, size in sorted(host.files.list_dir(_text(path)))]
    )


@FILE.method("read() -> Result<string, string>")
def read(file: File) -> Value:
    """The whole present content, at every call: there is no cursor."""
    return _attempt(file.read)


@FILE.method("write(s: string) -> Result<(), string>")
def write(file: File, text: str) -> Value:
    """Replaces the whole content. It never appends."""
    return _attempt(lambda: file.write(text))


@FILE.method("close() -> ()")
def close(file: File) -> None:
    """Makes later reads and writes an `Err`. Closing again does nothing. `using` closes at the end of its block."""
    file.close()
