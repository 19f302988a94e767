"""`Path`: normalised relative text with `/` separators. It never consults the disk."""

from __future__ import annotations

from topaz.runtime.library.declare import Table
from topaz.runtime.library.keyed import Keyed
from topaz.runtime.values import ERR, NONE, OK, SOME, Value

PATH = Table("Path")


class Path(Keyed):
    __slots__ = ()
    type_name = "Path"


def _normalised(member: str, text: str) -> Value:
    if not text:
        return (ERR, f"Path.{member}: empty path")
    if "\0" in text:
        return (ERR, f"Path.{member}: path contains NUL")
    text = text.replace("\\", "/")
    if text[0] == "/" or (text[0].isascii() and text[1:2] == ":"):
        return (ERR, f"Path.{member}: absolute paths are not allowed")
    segments: list[str] = []
    for segment in text.split("/"):
        if segment == "..":
            if not segments:
                return (ERR, f"Path.{member}: path escapes the project root")
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return (OK, Path("/".join(segments) or "."))


@PATH.function("from(text: string) -> Result<Path, string>")
def from_text(text: str) -> Value:
    """A relative path, normalised. `Err` if it is empty or absolute, or if `..` leads above its start."""
    return _normalised("from", text)


@PATH.function("cwdRelative(text: string) -> Result<Path, string>")
def cwd_relative(text: str) -> Value:
    """The same value as `Path.from`; only the prefix of an `Err` differs."""
    return _normalised("cwdRelative", text)


@PATH.function("project(text: string) -> Result<Path, string>")
def project(text: str) -> Value:
    """The same value as `Path.from`; only the prefix of an `Err` differs."""
    return _normalised("project", text)


@PATH.method("join(child: string) -> Result<Path, string>")
def join(path: Path, child: str) -> Value:
    """This path, a `/` and `child`, normalised. A leading `/` in `child` does not replace the path."""
    return _normalised("join", child if path.key == "." else f"{path.key}/{child}")


@PATH.method("parent() -> Option<Path>")
def parent(path: Path) -> Value:
    """The path without its last segment. `None` for `.` and for a single segment."""
    folder = path.key.rpartition("/")[0]
    return (SOME, Path(folder)) if folder else NONE


@PATH.method("fileName() -> Option<string>")
def file_name(path: Path) -> Value:
    """The last segment. `None` for `.`."""
    return NONE if path.key == "." else (SOME, path.key.rpartition("/")[2])


@PATH.method("extension() -> Option<string>")
def extension(path: Path) -> Value:
    """What follows the file name's last dot. `None` if there is no dot or either side is empty, as in `.env`."""
    stem, _, suffix = path.key.rpartition("/")[2].rpartition(".")
    return (SOME, suffix) if stem and suffix else NONE


@PATH.method("withExtension(ext: string) -> Result<Path, string>")
def with_extension(path: Path, ext: str) -> Value:
    """The file name cut at its last dot, then `.ext` unless `ext` is empty. `Err` if `ext` holds a separator."""
    if ext in (".", "..") or any(character in ext for character in "/\\\0"):
        return (ERR, "Path.withExtension: invalid extension")
    if path.key == ".":
        return (OK, path)
    folder, slash, name = path.key.rpartition("/")
    suffix = ext.lstrip(".")
    return (OK, Path(folder + slash + name.rsplit(".", 1)[0] + (f".{suffix}" if suffix else "")))


@PATH.method("normalize() -> Path")
def normalize(path: Path) -> Path:
    """The path itself: it was normalised when it was made."""
    return path


@PATH.method("toString() -> string")
def to_string(path: Path) -> str:
    """The path as text, with `/` separators."""
    return path.text()
