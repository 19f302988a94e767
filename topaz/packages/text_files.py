"""Reads a user's file as UTF-8 exactly as it was saved, or says what it is instead."""

import codecs
import os
import stat
from collections.abc import Iterator

from topaz.compiler.resolve.loader import EXTENSION, LoadError
from topaz.diagnostics import Code

MAX_FILE_BYTES = 4 * 1024 * 1024

TOOL_FOLDERS = frozenset({".git", ".topaz", "target", "node_modules"})

# UTF-32LE comes first because its mark begins with that of UTF-16LE.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32LE",
    codecs.BOM_UTF32_BE: "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
}
_SAVE_AS_UTF8 = "save the file as UTF-8"


def read_text(path: str, name: str) -> str:
    """`name` is what messages call the file."""
    return decode(read_bytes(path, name), name)


def read_bytes(path: str, name: str) -> bytes:
    try:
        # Asked before opening, because opening a named pipe waits for a writer.
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            raise LoadError(Code.UNREADABLE_SOURCE, f"cannot read `{name}`: it is a folder, not a file")
        if not stat.S_ISREG(mode):
            message = f"cannot read `{name}`: it is a pipe, socket or device, not a regular file"
            raise LoadError(Code.UNREADABLE_SOURCE, message, "to read a program from standard input, name it `-`")
        with open(path, "rb") as file:
            return _within_limit(file.read(MAX_FILE_BYTES + 1), name)
    except (FileNotFoundError, NotADirectoryError):
        cause = "it is a broken symbolic link" if os.path.islink(path) else "there is no such file"
        advice = f"did you mean `{name}{EXTENSION}`?" if os.path.isfile(path + EXTENSION) else ""
        raise LoadError(Code.MODULE_NOT_FOUND, f"cannot read `{name}`: {cause}", advice) from None
    except OSError as error:
        raise LoadError(Code.UNREADABLE_SOURCE, f"cannot read `{name}`: {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    if encoding := _wide_encoding(_within_limit(data, name)):
        raise LoadError(Code.UNREADABLE_SOURCE, f"`{name}` is encoded as {encoding}, not UTF-8", _SAVE_AS_UTF8)
    # A lone CR ends no line, so the first comment would swallow the rest of the file without a word.
    if b"\n" not in data and b"\r" in data.partition(b"//")[2].rstrip():
        message = f"`{name}` ends its lines with CR alone, as classic Mac OS did"
        raise LoadError(Code.UNREADABLE_SOURCE, message, "save the file with LF or CRLF line ends")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if b"\0" in data:
            cause = "binary data"
        elif data[error.start + 1 : error.start + 2].isascii():
            cause = "a legacy code page such as Windows-1252 or Latin-1"
        else:
            cause = "a legacy code page such as CP949, Shift JIS, GBK, Windows-1251 or Windows-1252"
        message = f"`{name}` is not UTF-8: byte 0x{data[error.start]:02X} on line {line} looks like {cause}"
        raise LoadError(Code.UNREADABLE_SOURCE, message, _SAVE_AS_UTF8) from None


def source_files(folder: str) -> Iterator[str]:
    """Every source under a folder, in name order, less symbolic links, hidden folders and the folders of tools."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name not in TOOL_FOLDERS and entry.name != "vendor" and not entry.name.startswith("."):
                yield from source_files(entry.path)
        # macOS leaves a binary `._name` beside each file on foreign disks and in archives.
        elif entry.name.endswith(EXTENSION) and not entry.name.startswith("._") and not entry.is_symlink():
            yield entry.path


def _within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        message = f"`{name}` is too large: a file may hold at most 4 MiB ({MAX_FILE_BYTES} bytes)"
        raise LoadError(Code.UNREADABLE_SOURCE, message, "split it into modules, or read its data at run time")
    return data


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # With no mark, ASCII text in a wide encoding is valid UTF-8, but has a NUL as every other byte.
    even, odd = data[0:512:2], data[1:512:2]
    zero_even, zero_odd = (len(half) > 1 and half.count(0) * 3 >= len(half) for half in (even, odd))
    if zero_even and zero_odd:
        return "UTF-32" if data.strip(b"\0") and len(data) % 4 == 0 and data[1:3] == b"\0\0" else None
    return "UTF-16LE" if zero_odd else "UTF-16BE" if zero_even else None
