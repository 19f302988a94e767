"""Reads a user's file as UTF-8 exactly as it was saved, or says what it is instead."""

import errno
import os
import stat
from collections.abc import Iterator

from topaz.compiler.resolve.loader import EXTENSION, LoadError
from topaz.diagnostics import Code
from topaz.packages import VENDOR_FOLDER, has_manifest
from topaz.text import why_not_utf8

MAX_SOURCE_BYTES = 4 * 1024 * 1024

TOOL_FOLDERS = frozenset({".git", ".topaz", "target", "node_modules"})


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
            return _within_limit(file.read(MAX_SOURCE_BYTES + 1), name)
    except (FileNotFoundError, NotADirectoryError):
        cause = "it is a broken symbolic link" if os.path.islink(path) else "there is no such file"
        advice = f"did you mean `{name}{EXTENSION}`?" if os.path.isfile(path + EXTENSION) else ""
        raise LoadError(Code.MODULE_NOT_FOUND, f"cannot read `{name}`: {cause}", advice) from None
    except OSError as error:
        if error.errno == errno.EINVAL and ("*" in path or "?" in path):  # on Windows no file can have such a name
            raise LoadError(Code.MODULE_NOT_FOUND, f"cannot read `{name}`: there is no such file") from None
        raise LoadError(Code.UNREADABLE_SOURCE, f"cannot read `{name}`: {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    try:
        text = _within_limit(data, name).decode("utf-8")
    except UnicodeDecodeError as error:
        message = f"`{name}` is not UTF-8: {why_not_utf8(error)}"
        raise LoadError(Code.UNREADABLE_SOURCE, message, "save the file as UTF-8") from None
    # A lone CR ends no line, so the first comment would swallow the rest of the file without a word.
    if ends_lines_with_cr(text) and ends_lines_with_cr(text.partition("//")[2]):
        message = f"`{name}` ends its lines with CR alone, as classic Mac OS did"
        raise LoadError(Code.UNREADABLE_SOURCE, message, "save the file with LF or CRLF line ends")
    return text


def ends_lines_with_cr(text: str) -> bool:
    return "\n" not in text and "\r" in text.rstrip()


def source_files(folder: str, *, other_packages: bool = True) -> Iterator[str]:
    """Every source under a folder, in name order, less symbolic links, hidden folders and the folders of tools."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            is_skipped = entry.name in TOOL_FOLDERS or entry.name == VENDOR_FOLDER or entry.name.startswith(".")
            if not is_skipped and (other_packages or not has_manifest(entry.path)):
                yield from source_files(entry.path, other_packages=other_packages)
        # macOS leaves a binary `._name` beside each file on foreign disks and in archives.
        elif entry.name.endswith(EXTENSION) and not entry.name.startswith("._") and not entry.is_symlink():
            yield entry.path


def _within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_SOURCE_BYTES:
        message = f"`{name}` is too large: a file may hold at most 4 MiB ({MAX_SOURCE_BYTES} bytes)"
        raise LoadError(Code.UNREADABLE_SOURCE, message, "split it into modules, or read its data at run time")
    return data
